"""Carrying joints from one stored crop to another along optical flow."""

import cv2
import numpy as np

from unposed.video.crops import to_crop, to_frame
from unposed.video.store import FrameStore

_ROUND_TRIP = 1.0  # crop pixels by which a point may miss its start when it is carried back


def carry(store: FrameStore, source: int, target: int, joints: np.ndarray) -> np.ndarray:
    """Where ``joints`` (joints, 2) of one crop have gone in another, or NaN where the flow is unsure."""
    carried = np.full(joints.shape, np.nan)
    known = np.flatnonzero(np.isfinite(joints[:, 0]))
    if len(known) == 0:
        return carried
    squares, size = store["square"], store.size
    # Redraw the source as if it had been cut from the target's square, so that only true motion remains.
    origin, unit = to_crop(to_frame(np.array([[0.0, 0], [1, 1]]), squares[source], size), squares[target], size)
    zoom = (unit - origin)[0]
    before, after = (cv2.cvtColor(store.picture(index), cv2.COLOR_RGB2GRAY) for index in (source, target))
    before = cv2.warpAffine(
        before, np.column_stack([zoom * np.eye(2), origin]), (size, size), borderMode=cv2.BORDER_REPLICATE
    )

    def follow(first: np.ndarray, second: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        moved, found, _ = cv2.calcOpticalFlowPyrLK(first, second, points, points.copy(), winSize=(11, 11), maxLevel=2)
        return moved, found.ravel() > 0

    start = (joints[known] * zoom + origin).astype(np.float32)
    there, found = follow(before, after, start)
    back, returned = follow(after, before, there)
    sure = found & returned & (np.linalg.norm(back - start, axis=1) < _ROUND_TRIP)
    carried[known[sure]] = there[sure]
    return carried
