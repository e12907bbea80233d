"""Who is being followed, when there is more than one person to choose from."""

from dataclasses import dataclass, replace

import numpy as np

from unposed.poses import bounds
from unposed.skeleton import Skeleton
from unposed.template.tracking.evidence import clear
from unposed.template.tracking.sighting import Sighting
from unposed.video.frames import Frame

_MOST_OTHERS = 12
_FRESHNESS = 0.15  # the weight of a new sighting in what is remembered of the subject's colours
_FIRST_SPREAD, _LEAST_SPREAD = 12.0, 6.0  # levels
STRANGE = 1.7  # the strangeness past which the light has changed, or the person
_FAR_LIKER = 0.6  # of the followed body's strangeness
_STRANGEST_BONE = 5.1  # so that one hidden or misplaced limb is not enough


@dataclass(frozen=True, eq=False)
class _Likeness:
    """Where somebody was last seen, and the RGB colour (bones, 3) along each of their bones."""

    square: np.ndarray
    time: float
    colours: np.ndarray

    def distance(self, later: "_Likeness") -> float:
        """About 1 for another person's clothes, or for a move too far for the time that has passed."""
        differences = np.abs(self.colours - later.colours).mean(axis=1)
        known = differences[np.isfinite(differences)]
        moved = np.linalg.norm(self.square[:2] - later.square[:2]) / self.square[2]
        return float((known.mean() if len(known) else 40) / 40 + moved / (0.5 + abs(later.time - self.time)))


class Subject:
    """Chooses a person once, and afterwards tells them from the others who have been seen."""

    def __init__(self, skeleton: Skeleton, person_at: tuple[float, float] | None) -> None:
        self._bones = skeleton.pair_indices(skeleton.bones)
        self._person_at = person_at
        self._last: _Likeness | None = None
        self._others: list[_Likeness] = []
        # How much each bone's colour usually varies. A thin or patterned limb's says little.
        self._spread = np.full(len(self._bones), _FIRST_SPREAD)

    @property
    def has_company(self) -> bool:
        return bool(self._others)

    def expected_at(self, frame: Frame) -> np.ndarray | None:
        """The pixel of ``frame.rgb`` at which to search with most care."""
        if self._last is not None:
            return self._last.square[:2]
        return None if self._person_at is None else frame.from_full(np.array(self._person_at))

    def remember(self, frame: Frame, sighting: Sighting) -> None:
        """Only a clear sighting settles who the subject is, since another may be of an object."""
        if not clear(sighting, frame):
            return
        now = self._likeness(frame, sighting)
        before = (self._last or now).colours
        self._spread += _FRESHNESS * np.nan_to_num(np.abs(now.colours - before).max(axis=1) - self._spread)
        blend = before + _FRESHNESS * (now.colours - before)
        self._last = replace(now, colours=np.where(np.isnan(blend), np.fmax(before, now.colours), blend))

    def rather_than(self, frame: Frame, followed: Sighting, bodies: list[Sighting]) -> Sighting | None:
        """Another body that looks far more like the subject than the ``followed`` one does."""
        others = {body: self.strangeness(frame, body) for body in bodies if not body.same_body(followed)}
        likest = min(others, key=others.__getitem__, default=None)
        return (
            likest if likest and others[likest] < min(STRANGE, _FAR_LIKER * self.strangeness(frame, followed)) else None
        )

    def strangeness(self, frame: Frame, sighting: Sighting) -> float:
        """How far this body's colours are from the subject's: about 1 as a rule, and 0 with nothing to compare."""
        if self._last is None:
            return 0.0
        changes = np.abs(self._likeness(frame, sighting).colours - self._last.colours).max(axis=1)
        known = (changes / (self._spread + _LEAST_SPREAD))[np.isfinite(changes)]
        return float(np.minimum(known, _STRANGEST_BONE).mean()) if len(known) else 0.0

    def note_others(self, frame: Frame, bodies: list[Sighting], subject: Sighting) -> None:
        others = [body for body in bodies if clear(body, frame) and not body.same_body(subject)]
        self._others = ([self._likeness(frame, body) for body in others] + self._others)[:_MOST_OTHERS]

    def choose(self, frame: Frame, bodies: list[Sighting]) -> Sighting | None:
        """The subject among bodies that are listed most prominent first, if they are there."""
        if self._last is not None:
            costs = []
            for body in bodies:
                likeness = self._likeness(frame, body)
                cost = self._last.distance(likeness)
                costs.append(cost if all(cost < other.distance(likeness) for other in self._others) else np.inf)
        elif (point := self.expected_at(frame)) is not None:
            costs = [_distance_to_body(body, point) for body in bodies]
        else:
            costs = list(range(len(bodies)))
        if not bodies or min(costs) == np.inf:
            return None
        chosen = bodies[int(np.argmin(costs))]
        self.note_others(frame, bodies, chosen)
        return chosen

    def _likeness(self, frame: Frame, sighting: Sighting) -> _Likeness:
        ends = sighting.sure_joints[self._bones]
        shares = np.linspace(0.2, 0.8, 5)[:, None, None]
        points = ends[:, 0] + shares * (ends[:, 1] - ends[:, 0])
        x, y = np.clip(np.nan_to_num(points), 0, np.array(frame.rgb.shape[1::-1]) - 1).astype(int).T
        colours = np.where(np.isfinite(points[0, :, :1]), frame.rgb[y, x].mean(axis=1), np.nan)
        return _Likeness(sighting.next_square, frame.time, colours)


def _distance_to_body(body: Sighting, point: np.ndarray) -> float:
    """From a point to the body's middle, or infinity if the point is not on or beside the body."""
    low, high = bounds(body.sure_joints)
    margin = 0.12 * body.next_square[2]
    on_body = ((point >= low - margin) & (point <= high + margin)).all()
    return float(np.linalg.norm(point - (low + high) / 2)) if on_body else np.inf
