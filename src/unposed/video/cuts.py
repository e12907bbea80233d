"""Noticing where one shot ends and the next begins."""

from collections import deque
from statistics import median

import cv2
import numpy as np


class CutDetector:
    """A cut changes much of the picture at once, and far more than the frames before it did."""

    def __init__(self) -> None:
        self._previous: np.ndarray | None = None
        self._changes: deque[float] = deque(maxlen=5)

    def starts_shot(self, rgb: np.ndarray) -> bool:
        """Call with each frame in turn. The first frame is not a cut."""
        sampled = cv2.resize(rgb, (96, 96), interpolation=cv2.INTER_NEAREST)
        thumbnail = cv2.resize(sampled, (16, 16), interpolation=cv2.INTER_AREA)
        previous, self._previous = self._previous, thumbnail
        if previous is None:
            return False
        # The median ignores a person who moves before a still background.
        changes = np.sort(cv2.absdiff(thumbnail, previous).max(axis=-1), axis=None)
        change = float(changes[len(changes) // 2])
        usual = median(self._changes) if self._changes else 0.0
        self._changes.append(change)
        return change > max(14.0, 3.5 * usual)
