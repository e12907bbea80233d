"""Following a body through every other frame, and reading the frames between only where it moves.

Smoothing keeps only slow changes in a joint at rest, so there the frames between would add little. The
rest do not steer the track, and are read while it goes on.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice, pairwise

import numpy as np

from unposed.template.heatmaps import Reading
from unposed.template.reader import Reader
from unposed.template.tracking.sighting import KEPT, MISFIT, SURE, WORTH_REFRAMING, Sighting, Step, look_again, settle
from unposed.video.frames import read_ahead

_STILL = 0.035  # the furthest that any joint may move over two frames, as a share of the crop's side
_BLOCK = 32  # frames


def interleave(before: Sighting, read: list[Sighting]) -> list[Sighting]:
    """Sightings for every frame after ``before``, given those of every other. Some are left ``pending``."""
    known = [before, *read]
    xy, confidence = (np.array([getattr(seen.reading, part) for seen in known]) for part in ("xy", "confidence"))
    moves = np.linalg.norm(np.diff(xy, axis=0), axis=-1) * (np.maximum(confidence[1:], confidence[:-1]) > SURE)
    moves = moves.max(axis=1) / before.square[2]
    # At the turn of a quick gesture, the frames on either side are alike. The next pair gives it away.
    moving = (moves > _STILL) | (np.convolve(moves > 2 * _STILL, (1, 1, 1))[1:-1] > 0)
    return [
        seen
        for (first, second), pending in zip(pairwise(known), moving.tolist(), strict=True)
        for seen in (_between(first, second, pending), second)
    ]


def read_pending(reader: Reader, steps: Iterable[Step]) -> Iterator[Step]:
    """The same steps, with each ``pending`` sighting read. They are drawn on another thread."""
    ahead = read_ahead(steps, depth=_BLOCK // 2)
    while block := dict(islice(ahead, _BLOCK)):
        pending = {frame: seen for frame, seen in block.items() if seen is not None and seen.pending}
        frames = list(pending)
        looked = look_again(reader, frames, list(pending.values()), "alternate", stride=2)
        settled = settle(reader, frames, looked, 1, WORTH_REFRAMING, MISFIT, "alternate")
        block |= {frame: seen if seen.score >= KEPT else None for frame, seen in zip(frames, settled, strict=True)}
        yield from block.items()


def _between(first: Sighting, second: Sighting, pending: bool) -> Sighting:
    parts = zip(vars(first.reading).values(), vars(second.reading).values(), strict=True)
    reading = Reading(*((one + other) / 2 for one, other in parts))
    square, next_square = (first.square + second.square) / 2, (first.next_square + second.next_square) / 2
    return replace(second, square=square, reading=reading, next_square=next_square, pending=pending)
