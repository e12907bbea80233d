"""Searching a whole frame for bodies: look at tiles, then zoom on the promising answers."""

import math
from dataclasses import replace

import numpy as np

from unposed import anatomy
from unposed.template.reader import Reader
from unposed.template.tracking.evidence import clear, plausible
from unposed.template.tracking.sighting import Sighting, look, look_again, settle
from unposed.video.frames import Frame

_PROMISING, _LIKELY = 0.15, 0.45  # scores of a first glimpse
_MOST_CANDIDATES = 6
_STEP_BACK = 1.8
_TORN = 6.0  # times the median limb; a thigh is under 2, unless the rest are foreshortened
_TILE_SHARES = (1.0, 0.45, 0.18)  # of the frame's longer side; the last finds bodies of about 4% of it
_SMALLEST_TILE = 72


def search(reader: Reader, frame: Frame, thorough: bool, near: np.ndarray | None = None) -> list[Sighting]:
    """The distinct bodies in a frame. A quick search leaves out the finest tiles, and turns none.

    ``near`` is a pixel of ``frame.rgb`` that gets tiles of its own.
    """
    pointed = [] if near is None else [np.array([*near, share * max(frame.rgb.shape[:2])]) for share in _TILE_SHARES]
    coarse = _tiles(frame, _TILE_SHARES[:-1])
    tiles = pointed + (_tiles(frame, _TILE_SHARES) if thorough else coarse)
    glimpses = look(reader, [frame] * len(tiles), tiles)
    bodies = _confirm(reader, frame, glimpses[: len(pointed)] + _best(glimpses[len(pointed) :], _PROMISING))
    upright = any(clear(body, frame) and body.turns == 0 for body in bodies)
    if thorough and not upright and anatomy.is_human(reader.skeleton.joints):
        # Turned tiles give an object three more chances, so only a clear body counts.
        glimpses = look(reader, [frame] * 3 * len(coarse), 3 * coarse, turns=np.repeat([1, 2, 3], len(coarse)))
        bodies += [body for body in _confirm(reader, frame, _best(glimpses, _LIKELY)) if clear(body, frame)]
    return _distinct(sorted(bodies, key=prominence, reverse=True))


def search_beside(reader: Reader, frame: Frame, earlier: Sighting) -> list[Sighting]:
    """The distinct bodies within a few steps of an earlier one, and of about its size."""
    square = earlier.next_square
    tiles = [square + square[2] * np.array([x, y, 0.2]) for y in (-0.4, 0, 0.4) for x in (-1, -0.5, 0, 0.5, 1)]
    glimpses = look(reader, [frame] * len(tiles), tiles, earlier.next_turns)
    bodies = _zoom(reader, frame, _best(glimpses, _LIKELY))
    return _distinct([body for body in bodies if plausible(body, frame)])


def _tiles(frame: Frame, shares: tuple[float, ...]) -> list[np.ndarray]:
    height, width = frame.rgb.shape[:2]
    return [
        np.array([x, y, side])
        for level, side in enumerate(share * max(width, height) for share in shares)
        if level == 0 or side >= _SMALLEST_TILE
        for y in _tile_centres(height, side)
        for x in _tile_centres(width, side)
    ]


def _best(glimpses: list[Sighting], least_score: float) -> list[Sighting]:
    return _distinct(sorted((seen for seen in glimpses if seen.score >= least_score), key=lambda seen: -seen.score))


def _confirm(reader: Reader, frame: Frame, candidates: list[Sighting]) -> list[Sighting]:
    """The bodies that some glimpses lead to. One may be listed twice."""
    likely = _zoom(reader, frame, candidates)
    # Half a body can pass for a whole one, so each is also looked at from further back.
    further = [replace(seen, next_square=seen.next_square * (1, 1, _STEP_BACK)) for seen in likely]
    wider = look_again(reader, [frame] * len(likely), further)
    likely += _zoom(reader, frame, wider)
    # A body holds up when it is mirrored; a chance likeness seldom does.
    checked = look_again(reader, [frame] * len(likely), likely, mirror="both")
    return [seen for seen in checked if plausible(seen, frame) and not _torn(reader, seen)]


def _zoom(reader: Reader, frame: Frame, glimpses: list[Sighting]) -> list[Sighting]:
    """Frame each glimpse properly, and keep those that may be bodies."""
    framed = settle(reader, [frame] * len(glimpses), glimpses, rounds=4, least_score=_PROMISING, tolerance=0.08)
    return [seen for seen in framed if plausible(seen, frame, slack=0.1)]


def _torn(reader: Reader, sighting: Sighting) -> bool:
    """Whether some of a person's limbs are so long that they must join two people."""
    limbs = [(start, end) for start, end in anatomy.PROPORTION_LIMBS if {start, end} <= set(reader.skeleton.joints)]
    starts, ends = sighting.sure_joints[reader.skeleton.pair_indices(limbs).T]
    lengths = np.linalg.norm(ends - starts, axis=-1)
    known = lengths[np.isfinite(lengths)]
    return len(known) > 0 and bool(known.max() > _TORN * np.median(known))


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
