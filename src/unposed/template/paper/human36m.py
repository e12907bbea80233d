"""Human3.6M as the paper uses it: which takes, how they are cropped, and which crops share a background."""

import logging
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from unposed.errors import UnposedError
from unposed.sources.human36m import JOINTS, Take, find_takes
from unposed.template.paper.cropping import BLACK, snap
from unposed.template.paper.parts import CANVAS
from unposed.template.tracked_crops import cut_frames
from unposed.video.crops import to_crop
from unposed.video.decode import VideoFile
from unposed.video.store import ClipCrops, Crop, StorePlan

log = logging.getLogger(__name__)

SUBJECTS = {"train": (1, 5, 6, 7, 8), "test": (9, 11)}
ACTIONS = (
    "Directions",
    "Discussion",
    "Greeting",
    "Photo",
    "Posing",
    "Purchases",
    "Waiting",
    "Walking",
    "WalkDog",
    "WalkTogether",
)
_CELL = 170


def paper_takes(root: Path, split: str, all_takes: bool = False) -> list[Take]:
    """The authors' filter passes only takes named exactly as an action; ``all_takes`` lifts that."""
    takes = [
        take for take in find_takes(root, SUBJECTS[split]) if (take.action if all_takes else take.title) in ACTIONS
    ]
    if not takes:
        raise UnposedError(f"{root}: holds none of the paper's {split} takes (subjects {SUBJECTS[split]})")
    return takes


def plan_store(takes: list[Take]) -> StorePlan:
    """Every frame, with its labels and its box in crop pixels. The labels are for scoring alone."""
    if unboxed := sum(take.box_file is None for take in takes):
        log.warning(
            "%d takes have no box file (download 'Segments BBoxes MAT'), so boxes are drawn round their joints. "
            "PDJ will not be comparable with the paper's.",
            unboxed,
        )
    return StorePlan(
        CANVAS, tuple(JOINTS), [ClipCrops(take.name, take.signature(), partial(_crops, take)) for take in takes]
    )


def _crops(take: Take) -> Iterator[Crop]:
    xy, boxes = take.labels()
    frames = np.flatnonzero(np.isfinite(boxes).all(axis=1))
    cells, squares = snap(boxes[frames], _CELL)
    joints = to_crop(xy[frames], squares, CANVAS)
    boxes = to_crop(boxes[frames].reshape(-1, 2, 2), squares, CANVAS).reshape(-1, 4)
    # One number for each (subject, camera, snapped box), the same in every action.
    groups = (take.subject * 10**8 + take.camera) * 32**4 + (cells + 8) @ 32 ** np.arange(4)
    for row, (frame, picture) in enumerate(cut_frames(VideoFile(take.video), frames, squares, CANVAS, BLACK)):
        yield Crop(
            picture, frame.index, frame.time, groups[row], squares[row], joints[row], np.ones(len(JOINTS)), boxes[row]
        )
