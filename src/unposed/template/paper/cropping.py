"""The paper's crops: boxes snapped to a grid, so that many frames share one background."""

from collections.abc import Mapping

import numpy as np

from unposed.poses import Poses, bounds, extent
from unposed.template.tracked_crops import crops_of, frames_with_subject
from unposed.video.clips import Clip
from unposed.video.store import StorePlan

BLACK = 0
_SIDE_PER_CELL = 200 / 170
_CELLS_PER_BODY = 4.0
_BEYOND_JOINTS = 0.07  # of the body's extent: head, hands and feet


def snap(boxes: np.ndarray, cell: float) -> tuple[np.ndarray, np.ndarray]:
    """Boxes (frames, 4) snapped outward, in whole cells; and their squares (frames, 3), sized by height alone."""
    cells = np.hstack([np.floor(boxes[:, :2] / cell), np.ceil(boxes[:, 2:] / cell)]).astype(np.int64)
    side = _SIDE_PER_CELL * np.maximum(cells[:, 3] - cells[:, 1], 1)
    return cells, cell * np.column_stack([(cells[:, :2] + cells[:, 2:]) / 2, side])


def tracked_squares(poses: Poses, frames: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Squares (frames, 3) for these tracked frames, on a grid that suits the person's size, and their groups."""
    body = max(float(np.median(extent(poses.xy[frames]))), 16)
    low, high = bounds(poses.xy[frames])
    cells, squares = snap(
        np.hstack([low - _BEYOND_JOINTS * body, high + _BEYOND_JOINTS * body]), body / _CELLS_PER_BODY
    )
    _, groups = np.unique(np.column_stack([poses.shots[frames], cells]), axis=0, return_inverse=True)
    return squares, groups


def plan_crops(clips: list[Clip], tracks: Mapping[str, Poses], side: int) -> StorePlan:
    """Every frame in which the tracker saw somebody. No group spans two clips or a cut."""
    planned, taken = [], 0
    for clip, poses, frames in frames_with_subject(clips, tracks):
        squares, groups = tracked_squares(poses, frames)
        planned.append(crops_of(clip, poses, frames, squares, groups + taken, side, BLACK))
        taken += groups.max() + 1
    return StorePlan(side, poses.skeleton.joints, planned)
