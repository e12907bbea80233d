"""Reading every other frame of a body that is all but still.

Smoothing keeps only slow changes in a joint at rest, so the frames between would add little.
"""

from collections.abc import Sequence

import numpy as np

from unposed.template.heatmaps import Reading
from unposed.template.reader import Reader
from unposed.template.tracking.sighting import DOUBTFUL, SURE, Sighting, look
from unposed.video.frames import Frame

_STILL = 0.035  # the furthest that any joint may move over two frames, as a share of the crop's side


def skim(reader: Reader, before: Sighting, frames: Sequence[Frame], squares: Sequence[np.ndarray]) -> list[Sighting]:
    """As ``look``, for an even number of consecutive frames that follow ``before``.

    A frame is interpolated if the body barely moves between the frames on either side of it.
    """
    read = [before, *look(reader, frames[1::2], squares[1::2], "alternate", stride=2)]
    xy, confidence = (np.array([getattr(seen.reading, part) for seen in read]) for part in ("xy", "confidence"))
    moves = np.linalg.norm(np.diff(xy, axis=0), axis=-1) * (np.maximum(confidence[1:], confidence[:-1]) > SURE)
    moves = moves.max(axis=1) / before.square[2]
    # At the turn of a quick gesture, the frames on either side are alike. The next pair gives it away.
    brisk = np.convolve(moves > 2 * _STILL, (1, 1, 1))[1:-1] > 0
    gaps = np.flatnonzero(brisk | (moves > _STILL)).tolist()
    # The body has been found on either side, which frames it better than a square that was guessed beforehand.
    framed = [
        (read[gap].next_square + read[gap + 1].next_square) / 2
        if min(read[gap].score, read[gap + 1].score) > DOUBTFUL
        else squares[2 * gap]
        for gap in gaps
    ]
    looked = look(reader, [frames[2 * gap] for gap in gaps], framed, "alternate", stride=2)
    filled = dict(zip(gaps, looked, strict=True))
    return [
        seen for gap, after in enumerate(read[1:]) for seen in (filled.get(gap) or _between(read[gap], after), after)
    ]


def _between(first: Sighting, second: Sighting) -> Sighting:
    parts = zip(vars(first.reading).values(), vars(second.reading).values(), strict=True)
    reading = Reading(*((one + other) / 2 for one, other in parts))
    return Sighting((first.square + second.square) / 2, reading, (first.next_square + second.next_square) / 2)
