"""MPII Cooking Activities (Rohrbach et al. 2012): the continuous set for training, and the other for testing."""

import re
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from unposed.errors import UnposedError
from unposed.sources.image_sets import MOST_MOTION, ToPoints, from_matlab, image_clip, motion, read_variable
from unposed.sources.labelled_clips import LabelledClip, neighbours
from unposed.video.decode import read_image

HOW_TO_GET = (
    "From datasets.d2.mpi-inf.mpg.de/MPIICookingActivities, unpack poseChallengeContinuous-1.0.zip into a folder "
    "`continuous` and poseChallenge-1.1.zip into a folder `challenge` beside it, and set datasets.mpii in "
    "conf/base/globals.yml to the folder that holds both."
)
MISLABELLED = (range(487, 1094), range(1148, 1187))
# The sequences that the thesis scores, by first and last image.
TEST_SEQUENCES = (
    *((6, 58), (59, 92), (93, 163), (164, 191), (192, 314), (321, 347), (349, 377), (378, 522)),
    *((526, 606), (608, 762), (763, 846), (858, 987), (990, 1005), (1021, 1041), (1043, 1068)),
)
_ARM_ROWS = [3, 2, 5, 4, 7, 6]
_CUT_RADIANS = 0.2
_FRAMES_APART = 3
_TRAINING_SHARE = 0.8


def read_training(root: Path, to_points: ToPoints) -> tuple[list[LabelledClip], list[LabelledClip]]:
    """A clip for each scene; the last fifth of all pairs is for validation."""
    found = _index(root / "continuous" / "data")
    kept = [entry for number, entry in found.items() if not any(number in span for span in MISLABELLED)]
    images, xy = [image for image, _ in kept], np.array([_joints(label) for _, label in kept])
    colours = np.array([_histogram(image) for image in images])
    angles = np.arccos(np.minimum((colours[1:] * colours[:-1]).sum(axis=1), 1))
    starts = 1 + np.flatnonzero((angles > _CUT_RADIANS) | (np.diff([_numbers(image)[0] for image in images]) != 1))
    scenes = []
    for number, rows in enumerate(np.split(np.arange(len(images)), starts)):
        pairs = neighbours(len(rows), _FRAMES_APART)
        pairs = pairs[motion(*to_points(xy[rows])[pairs.T]) <= MOST_MOTION]
        scenes.append(image_clip(f"scene{number:03d}", [images[row] for row in rows], xy[rows], pairs))
    before = np.cumsum([0, *(len(scene.pairs) for scene in scenes)])
    splits = list(zip(scenes, np.maximum(round(_TRAINING_SHARE * before[-1]) - before, 0), strict=False))
    return (
        [replace(scene, pairs=scene.pairs[:split]) for scene, split in splits],
        [replace(scene, pairs=scene.pairs[split:]) for scene, split in splits],
    )


def read_test(root: Path) -> list[LabelledClip]:
    found = _index(root / "challenge" / "data" / "train_data")
    clips = []
    for number, (first, last) in enumerate(TEST_SEQUENCES):
        if entries := [found[index] for index in range(first, last + 1) if index in found]:
            xy = np.array([_joints(label) for _, label in entries])
            clips.append(image_clip(f"seq{number:02d}", [image for image, _ in entries], xy, neighbours(len(xy))))
    return clips


def _index(folder: Path) -> dict[int, tuple[Path, Path]]:
    """(image, label file) by the last number in their names, in the order of that number."""
    images = {_numbers(path)[-1]: path for path in folder.glob("images/img_*.jpg")}
    labels = {_numbers(path)[-1]: path for path in folder.glob("gt_poses/*[0-9].mat")}
    if not (both := images.keys() & labels.keys()):
        raise UnposedError(f"{folder} has no images with labels. {HOW_TO_GET}")
    return {number: (images[number], labels[number]) for number in sorted(both)}


def _numbers(path: Path) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d+", path.stem)]


def _joints(path: Path) -> np.ndarray:
    return from_matlab(read_variable(path, "pose", HOW_TO_GET)[_ARM_ROWS])


def _histogram(path: Path) -> np.ndarray:
    """32 bins for each channel, as one unit vector."""
    picture = read_image(path)
    counts = np.concatenate([cv2.calcHist([picture], [channel], None, [32], [0, 256]).ravel() for channel in range(3)])
    return counts.astype(float) / np.linalg.norm(counts)
