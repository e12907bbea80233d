"""Searching a whole frame for bodies: look at tiles, then zoom on the promising answers."""

import math

import numpy as np

from unposed.template.reader import Reader
from unposed.template.tracking.evidence import plausible
from unposed.template.tracking.sighting import Sighting, look, settle
from unposed.video.frames import Frame

_PROMISING = 0.15
_MOST_CANDIDATES = 6
_STEP_BACK = 1.8
_TILE_SHARES = (1.0, 0.45, 0.18)  # of the frame's longer side; the last finds bodies of about 4% of it
_SMALLEST_TILE = 72


def search(reader: Reader, frame: Frame, thorough: bool, near: np.ndarray | None = None) -> list[Sighting]:
    """The distinct bodies in a frame. A quick search leaves out the finest tiles.

    ``near`` is a pixel of ``frame.rgb`` that gets tiles of its own.
    """
    height, width = frame.rgb.shape[:2]
    sides = [share * max(width, height) for share in _TILE_SHARES]
    tiles = [
        np.array([x, y, side])
        for level, side in enumerate(sides if thorough else sides[:-1])
        if level == 0 or side >= _SMALLEST_TILE
        for y in _tile_centres(height, side)
        for x in _tile_centres(width, side)
    ]
    pointed = [] if near is None else [np.array([*near, side]) for side in sides]
    glimpses = look(reader, [frame] * (len(pointed) + len(tiles)), pointed + tiles)
    ranked = sorted(glimpses[len(pointed) :], key=lambda seen: -seen.score)
    candidates = glimpses[: len(pointed)] + _distinct([seen for seen in ranked if seen.score >= _PROMISING])
    likely = _zoom(reader, frame, candidates)
    # Half a body can pass for a whole one, so each is also looked at from further back.
    wider = look(reader, [frame] * len(likely), [seen.next_square * (1, 1, _STEP_BACK) for seen in likely])
    likely += _zoom(reader, frame, wider)
    # A body holds up when it is mirrored; a chance likeness seldom does.
    checked = look(reader, [frame] * len(likely), [seen.next_square for seen in likely], mirror="both")
    return _distinct(sorted((seen for seen in checked if plausible(seen, frame)), key=prominence, reverse=True))


def _zoom(reader: Reader, frame: Frame, glimpses: list[Sighting]) -> list[Sighting]:
    """Frame each glimpse properly, and keep those that may be bodies."""
    framed = settle(reader, [frame] * len(glimpses), glimpses, rounds=4, least_score=_PROMISING, tolerance=0.08)
    return [seen for seen in framed if plausible(seen, frame, slack=0.1)]


def prominence(sighting: Sighting) -> float:
    """Orders bodies as a viewer would: large, whole and clear first."""
    return float(sighting.next_square[2] * sighting.score**2 * sighting.reading.confidence.mean())


def _tile_centres(length: int, side: float) -> np.ndarray:
    count = math.ceil((length - side) / (0.7 * side) - 0.15) + 1
    return np.linspace(side / 2, length - side / 2, count) if count > 1 else np.array([length / 2])


def _distinct(sightings: list[Sighting]) -> list[Sighting]:
    kept: list[Sighting] = []
    for sighting in sightings:
        if len(kept) < _MOST_CANDIDATES and not any(sighting.same_body(other) for other in kept):
            kept.append(sighting)
    return kept
