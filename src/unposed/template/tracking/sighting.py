"""One look at one place in a frame, and where to look next."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from unposed.poses import bounds
from unposed.template.heatmaps import Reading
from unposed.template.reader import Reader
from unposed.template.settings import Mirror
from unposed.template.tracking.turning import turn_back, upright_turns
from unposed.video.crops import cut, to_frame
from unposed.video.frames import Frame

FILL = 0.82  # the share of a crop's side that a whole body's joints span; the painter's usual framing
_PARTIAL_FILL = 0.7  # of half a body, whose head and hands take more of the crop
_SMALLEST_CROP = 32  # frame pixels
_SCORED_JOINTS = (0.44, 0.55)  # shares; of a person, 7 reach the elbows and 9 the wrists
DOUBTFUL = 0.8  # a sighting with a lower score may be of part of the body
KEPT = 0.45  # the score below which a followed person counts as lost
MISFIT = 0.13  # a followed person's crop that is further from the best one is read again
WORTH_REFRAMING = 0.25  # the least score at which that is done
_STRAY = 2.5  # times the length of the next longest bone
SURE = 0.3  # joints with less confidence do not steer the crop


@dataclass(frozen=True, eq=False)
class Sighting:
    """A reading of one square of a frame. Its joints are in the pixels of ``Frame.rgb``."""

    square: np.ndarray
    reading: Reading
    next_square: np.ndarray  # the square that would frame this body best
    turns: int  # quarter turns with which the crop was shown
    next_turns: int
    pending: bool = False  # only guessed from the frames on either side, and still to be read

    @cached_property
    def score(self) -> float:
        """How much this looks like a body, from 0 to 1. A body cut off at the waist can score in full."""
        confidence = np.sort(self.reading.confidence)
        fewest, most = (max(1, round(share * len(confidence))) for share in _SCORED_JOINTS)
        maybe_in_view = int((self.reading.in_view > 0.1).sum())
        return float(confidence[-min(max(maybe_in_view, fewest), most) :].mean())

    @property
    def misfit(self) -> float:
        """How far the square is from the best one, as a share of its side; 1 if it should be turned."""
        shift = np.abs(self.next_square[:2] - self.square[:2]).max() / self.square[2]
        return max(shift, 0.7 * abs(np.log(self.next_square[2] / self.square[2])), self.turns != self.next_turns)

    @property
    def sure_joints(self) -> np.ndarray:
        """(joints, 2), NaN where unsure."""
        return _sure_joints(self.reading)

    def same_body(self, other: "Sighting") -> bool:
        gaps = np.linalg.norm(self.sure_joints[:, None] - other.sure_joints[None], axis=-1)
        nearest = np.fmin.reduce(gaps, axis=1)
        nearest = nearest[np.isfinite(nearest)]
        return len(nearest) > 0 and bool(np.median(nearest) < 0.1 * max(self.next_square[2], other.next_square[2]))


Step = tuple[Frame, Sighting | None]


def look(
    reader: Reader,
    frames: Sequence[Frame],
    squares: Sequence[np.ndarray],
    turns: ArrayLike = 0,
    mirror: Mirror = "never",
    stride: int = 1,
) -> list[Sighting]:
    """Read one square (centre x, centre y, side) of each frame, given quarter ``turns`` for all or for each.

    Mirroring alternates every ``stride`` frames.
    """
    if not frames:
        return []
    each = np.broadcast_to(turns, len(frames))
    return reader.lanes.share(
        lambda part: _look(reader, frames[part], squares[part], each[part], mirror, stride), len(frames)
    )


def look_again(
    reader: Reader, frames: Sequence[Frame], sightings: Sequence[Sighting], mirror: Mirror = "never", stride: int = 1
) -> list[Sighting]:
    """Read each frame as its sighting says would be best."""
    squares, turns = [seen.next_square for seen in sightings], [seen.next_turns for seen in sightings]
    return look(reader, frames, squares, turns, mirror, stride)


def _look(
    reader: Reader,
    frames: Sequence[Frame],
    squares: Sequence[np.ndarray],
    turns: np.ndarray,
    mirror: Mirror,
    stride: int,
) -> list[Sighting]:
    views = zip(frames, squares, turns, strict=True)
    crops = np.stack([np.rot90(cut(frame.rgb, square, reader.side), turn) for frame, square, turn in views])
    placed = np.array(squares)
    reading = reader.read(
        crops,
        np.array([frame.index // stride % 2 == 1 for frame in frames]) if mirror == "alternate" else mirror == "both",
    )
    reading = replace(reading, xy=to_frame(turn_back(reading.xy, turns, reader.side), placed, reader.side))
    better = _reframe(reading, placed, reader.skeleton.pair_indices(reader.skeleton.bones), frames[0].rgb.shape[1::-1])
    upright = upright_turns(reader.skeleton, _sure_joints(reading), turns)
    return [
        Sighting(placed[index], reading[index], better[index], turns[index], upright[index])
        for index in range(len(placed))
    ]


def settle(
    reader: Reader,
    frames: Sequence[Frame],
    sightings: list[Sighting],
    rounds: int,
    least_score: float,
    tolerance: float,
    mirror: Mirror = "never",
) -> list[Sighting]:
    """Look again wherever a promising sighting was badly framed, up to ``rounds`` times."""
    sightings = list(sightings)
    for _ in range(rounds):
        loose = [index for index, seen in enumerate(sightings) if seen.misfit > tolerance and seen.score >= least_score]
        again = look_again(reader, [frames[index] for index in loose], [sightings[index] for index in loose], mirror)
        for index, sighting in zip(loose, again, strict=True):
            sightings[index] = sighting
    return sightings


def _sure_joints(reading: Reading) -> np.ndarray:
    """(..., joints, 2), NaN where unsure."""
    return np.where(reading.confidence[..., None] > SURE, reading.xy, np.nan)


def _reframe(reading: Reading, squares: np.ndarray, bones: np.ndarray, size: tuple[int, ...]) -> np.ndarray:
    """(batch, 3) squares round the joints, with room for any that lie outside the present crops."""
    confidence = np.where(_strays(reading, bones), 0, reading.confidence)
    floor = np.minimum(SURE, 0.6 * confidence.max(axis=1, keepdims=True))
    points = np.where((confidence >= floor)[..., None], reading.xy, np.nan)
    low, high = bounds(points)
    reach = 0.3 * (high - low).max(axis=1)[:, None, None]
    # Where the far end of a bone was not found, it may lie outside the crop.
    near, far = np.concatenate([bones, bones[:, ::-1]]).T
    loose_ends = np.where((confidence[:, far] < 0.5)[..., None], points[:, near], np.nan)
    low, high = bounds(np.concatenate([points, loose_ends - reach, loose_ends + reach], axis=1))
    low, high = np.clip(low, 0, size), np.clip(high, 0, size)
    sides = np.maximum(crop_sides(high - low, reading.in_view), 0.3 * squares[:, 2])
    return np.column_stack([(low + high) / 2, sides])


def _strays(reading: Reading, bones: np.ndarray) -> np.ndarray:
    """(batch, joints) true for a hand or foot that is too far away to be this body's.

    It is on a neighbour, and would otherwise keep the crop wide enough to go on showing them.
    """
    lengths = np.linalg.norm(reading.xy[:, bones[:, 0]] - reading.xy[:, bones[:, 1]], axis=-1)
    others = (lengths[:, None] * (1 - np.eye(len(bones)))).max(axis=-1, initial=0)
    ends = np.eye(reading.xy.shape[1])[bones].sum(axis=1)  # (bones, joints)
    return (((lengths > _STRAY * others) & (others > 0)) @ ends > 0) & (ends.sum(axis=0) == 1)


def crop_sides(spans: np.ndarray, in_view: np.ndarray) -> np.ndarray:
    """(batch,) sides for joints that span (batch, 2) pixels, given how surely each (batch, joints) is in view."""
    fill = np.interp(in_view.mean(axis=1), (0.75, 1), (_PARTIAL_FILL, FILL))
    return np.maximum(spans.max(axis=1) / fill, _SMALLEST_CROP)
