"""Telling a body from an object that looks a little like one.

A clear body scores near 1. A hard one, and a bottle or a coat, score alike, so they are told apart by
size and by movement.
"""

import numpy as np

from unposed.template.tracking.sighting import Sighting
from unposed.video.frames import Frame

# A frame has many more small squares than large, and so more chance likenesses. These are the scores
# needed by a square whose side is at most, and at least, these shares of the frame's.
_SHARES = (0.18, 0.6)
_PLAUSIBLE = (0.9, 0.65)
_CLEAR = (0.985, 0.86)
_TURNED_STRICTNESS = 0.5  # of the way from those to 1, since few people lie and many things do
_SMALLEST_SQUARE = 40  # pixels
_CLEAR_SECONDS, _LASTING_SECONDS = 0.3, 0.8
_STIR_SECONDS, _STIR_LEVELS = 0.4, 14

VERDICTS = ("clear", "plausible", "stirred", "large")


def plausible(sighting: Sighting, frame: Frame, slack: float = 0.0) -> bool:
    """Whether this is worth following."""
    return _passes(sighting, frame, _PLAUSIBLE, slack)


def clear(sighting: Sighting, frame: Frame) -> bool:
    """Whether this scores higher than objects do."""
    return _passes(sighting, frame, _CLEAR, 0.0)


def judge(sighting: Sighting, frame: Frame, stirred: bool) -> tuple[bool, ...]:
    """The ``VERDICTS`` on one sighting."""
    large = sighting.next_square[2] > _SHARES[1] * min(frame.rgb.shape[:2])
    return clear(sighting, frame), plausible(sighting, frame), stirred, large


def _passes(sighting: Sighting, frame: Frame, scores: tuple[float, float], slack: float) -> bool:
    side = sighting.next_square[2]
    needed = np.interp(np.log(side / max(frame.rgb.shape[:2])), np.log(_SHARES), scores)
    if sighting.turns:
        needed += _TURNED_STRICTNESS * (1 - needed)
    return bool(side >= _SMALLEST_SQUARE and sighting.score >= needed - slack)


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


def convincing(stretches: list[np.ndarray], clip_length: int, fps: float) -> list[bool]:
    """Which stretches of one clip's track were a body, given each frame's ``VERDICTS``.

    A stretch must often be clear; or else plausible and moving. An object moves too when it is handled,
    but its likeness to a body comes and goes. So movement counts only if the likeness lasts, or if the clip
    surely shows somebody. In such a clip, a clear stretch may also be brief, as between two spoilt frames.
    """

    def often(verdicts: np.ndarray, seconds: float) -> bool:
        return bool(verdicts.sum() >= max(min(max(3, seconds * fps), 0.6 * clip_length), 0.15 * len(verdicts)))

    proven = [often(frames["clear"], _CLEAR_SECONDS) for frames in stretches]
    doubtful = [frames["stirred"] for frames, sure in zip(stretches, proven, strict=True) if not sure]
    lively = bool(doubtful) and np.concatenate(doubtful).mean() > 0.5

    def moving_body(frames: np.ndarray) -> bool:
        backed = any(proven) and (lively or frames["large"].mean() > 0.5) and often(frames["plausible"], 0)
        lasting = lively and often(frames["plausible"], _LASTING_SECONDS)
        return bool((backed or lasting) and frames["stirred"].mean() > 0.5)

    def glimpsed(frames: np.ndarray) -> bool:
        return any(proven) and len(frames) > 1 and bool(frames["clear"].mean() > 0.7)

    return [sure or glimpsed(frames) or moving_body(frames) for frames, sure in zip(stretches, proven, strict=True)]
