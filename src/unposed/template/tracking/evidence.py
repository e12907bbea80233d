"""Telling a body from an object that looks a little like one.

A clear body scores near 1. A hard one, and a bottle or a coat, score alike, so they are told apart by
size and by movement.
"""

import numpy as np

from unposed.template.tracking.sighting import Sighting
from unposed.video.frames import Frame

CLEAR = 0.96  # a score that objects do not reach
_SHARES, _BARS = (0.12, 0.6), (0.93, 0.72)
_SMALLEST_SQUARE = 40  # pixels
_STIR_SECONDS, _STIR_LEVELS = 0.4, 14


def bar(sighting: Sighting, frame: Frame) -> float:
    """The score that a sighting needs. A frame has many more small squares than large, so more chance likenesses."""
    side = sighting.next_square[2]
    share = side / max(frame.rgb.shape[:2])
    return float(np.interp(np.log(share), np.log(_SHARES), _BARS)) if side >= _SMALLEST_SQUARE else np.inf


class Stirring:
    """Notices whether the pixels under the joints have changed lately. Call it with each sighting in turn."""

    def __init__(self) -> None:
        self._earlier: list[Frame] = []

    def __call__(self, frame: Frame, sighting: Sighting) -> bool:
        if not self._earlier or frame.time - self._earlier[-1].time > _STIR_SECONDS:
            self._earlier = [*self._earlier[-1:], frame]
        x, y = np.clip(sighting.reading.xy, 0, np.array(frame.rgb.shape[1::-1]) - 1).astype(int).T
        change = np.abs(frame.rgb[y, x].astype(int) - self._earlier[0].rgb[y, x]).max(axis=1)
        return bool((change > _STIR_LEVELS).mean() > 0.2)


def convincing(scores: np.ndarray, bars: np.ndarray, stirred: np.ndarray, clip_length: int) -> bool:
    """Whether a stretch of track, with these values for each frame, was a body."""
    least = min(3, clip_length)
    clear = (scores >= CLEAR).sum() >= max(least, 0.05 * len(scores))
    return bool(clear or ((scores >= bars).sum() >= max(least, 0.3 * len(scores)) and stirred.mean() > 0.5))
