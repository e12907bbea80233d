"""Who is being followed, when there is more than one person to choose from."""

from dataclasses import dataclass

import numpy as np

from unposed.poses import bounds
from unposed.skeleton import Skeleton
from unposed.template.tracking.evidence import clear
from unposed.template.tracking.sighting import Sighting
from unposed.video.frames import Frame

_MOST_OTHERS = 12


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
        if clear(sighting, frame):
            self._last = self._likeness(frame, sighting)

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
