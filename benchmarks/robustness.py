"""The starter's PDJ when real footage is turned, shaken or badly lit, and when generated people cross.

Each folder is one set, as for accuracy.py. The starts of a few of its test clips are used.
"""

import argparse
import logging
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from common import show

import unposed
from unposed.evaluation import metrics
from unposed.models import Model
from unposed.poses import Poses, arrange
from unposed.sources.labels import for_clips, read_labels
from unposed.template.figures.animation import Animation, Scene
from unposed.video.clips import find_clips
from unposed.video.decode import open_footage

_CLIPS, _FRAMES, _LONGEST_SIDE = 3, 100, 960
_CROSSINGS = 60
_TREMBLE_HERTZ = np.array([1.1, 2.3, 3.1, 4.7, 7.3])

# From seconds to the picture's turn in degrees, its shift as a share of the frame, and its gain.
Change = Callable[[float], tuple[float, float, float]]
CHANGES: dict[str, Change] = {
    "unchanged": lambda time: (0, 0, 1),
    "tilted by 45 degrees": lambda time: (45, 0, 1),
    "sideways": lambda time: (90, 0, 1),
    "upside down": lambda time: (180, 0, 1),
    "spinning once a second": lambda time: (360 * time, 0, 1),
    "shaken": lambda time: (0, 0.01 * np.sin(2 * np.pi * _TREMBLE_HERTZ * time) @ _TREMBLE_HERTZ**-0.5, 1),
    "flickering": lambda time: (0, 0, 0.9 + 0.3 * np.sin(1000 * time**2)),
}


def predict_changed(model: Model, clip: Path, change: Change) -> Poses:
    """Poses in the pixels of the unchanged clip."""
    frames = list(open_footage(clip).frames(_LONGEST_SIDE, only=range(_FRAMES)))
    size = np.array(frames[0].rgb.shape[1::-1])
    side = int(np.hypot(*size))
    pictures, inverses = [], []
    for frame in frames:
        degrees, shift, gain = change(frame.time)
        matrix: np.ndarray = cv2.getRotationMatrix2D((size / 2).tolist(), degrees, 1)
        matrix[:, 2] += (side - size) / 2 + shift * size
        moved = cv2.warpAffine(frame.rgb, matrix, (side, side), borderValue=cv2.mean(frames[0].rgb))
        pictures.append(cv2.convertScaleAbs(moved, alpha=gain))
        inverses.append(cv2.invertAffineTransform(matrix).T)
    poses = unposed.predict(pictures, model, fps=(len(frames) - 1) / frames[-1].time)
    xy = np.dstack([poses.xy, np.ones(poses.xy.shape[:2])]) @ np.array(inverses)
    return replace(poses, xy=frames[0].to_full(xy), size=frames[0].size)


def changed_pdj(model: Model, footage_set: Path, change: Change) -> float | None:
    clips = find_clips([footage_set / "test"])[0]
    found = {clip.name: predict_changed(model, clip.path, change) for clip in clips[:: -(-len(clips) // _CLIPS)]}
    labels = for_clips(read_labels(footage_set / "labels.csv"), found)
    labels = labels.select(labels.frames < _FRAMES)
    xy = np.array([found[clip].xy[frame] for clip, frame in zip(labels.clips, labels.frames, strict=True)])
    return metrics.pdj(metrics.errors(arrange(xy, model.skeleton.joints, labels.joints), labels.xy), labels.boxes)


def keeps_its_subject(model: Model, seed: int) -> bool:
    """Whether the track ends on a generated figure, standing or walking, that another has walked in front of."""
    walking = Scene(60, (480, 270), 20, 0.6, (0.3, 0.5), (0.7, 0.5), (60, 60), "walking", seed)
    subject = Animation(walking if seed % 2 else replace(walking, start=(0.5, 0.5), end=None, posture="standing"))
    passing = Animation(
        replace(walking, height=0.66, start=(0.85, 0.52), end=(0.15, 0.52), yaw=(-70, -70), seed=seed + 1000)
    )
    pictures = [passing.paint(frame, subject.paint(frame)) for frame in range(walking.frames)]
    pelvis = subject.poses.joint("pelvis")
    poses = unposed.predict(pictures, model, fps=walking.fps, person_at=tuple(pelvis[0]))
    return bool(np.linalg.norm(poses.joint("pelvis")[-4] - pelvis[-4]) < 20)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, nargs="*")
    sets, model = parser.parse_args().sets, unposed.load_model()
    logging.disable(logging.WARNING)  # each crossing would say that several people are in view
    show(
        {name: {folder.name: changed_pdj(model, folder, change) for folder in sets} for name, change in CHANGES.items()}
    )
    kept = sum(keeps_its_subject(model, seed) for seed in range(_CROSSINGS))
    print(f"The subject is kept in {kept} of {_CROSSINGS} generated crossings.")


if __name__ == "__main__":
    main()
