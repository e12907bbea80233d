"""Noticing where one shot ends and the next begins."""

from collections import deque
from statistics import median

import cv2
import numpy as np

_LEAST_CHANGE = 14.0  # levels
_MOST_GAIN = 2.5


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
        change = _change(thumbnail, previous, 0.5)
        usual = median(self._changes) if self._changes else 0.0
        self._changes.append(change)
        if change <= max(_LEAST_CHANGE, 3.5 * usual):
            return False
        # A flash, a flickering lamp or a step in exposure only scales the picture.
        gain = np.median((thumbnail + 1.0) / (previous + 1.0))
        relit = cv2.convertScaleAbs(previous, alpha=float(np.clip(gain, 1 / _MOST_GAIN, _MOST_GAIN)))
        return _change(thumbnail, relit, 0.75) > _LEAST_CHANGE


def _change(one: np.ndarray, other: np.ndarray, quantile: float) -> float:
    """The difference, in levels, that this share of two RGB pictures' pixels stay within."""
    changes = np.sort(cv2.absdiff(one, other).max(axis=-1), axis=None)
    return float(changes[int(quantile * len(changes))])
