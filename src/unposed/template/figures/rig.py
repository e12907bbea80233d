"""Posing a template: random joint angles within its limits, and forward kinematics."""

import numba
import numpy as np

from unposed.template.body import Template, twin
from unposed.template.figures.chance import Random, pick

ANGLES = ("bend", "toward", "spread", "twist")
MIRROR = np.array([-1.0, 1.0, 1.0])


class Rig:
    """A template's pivots as arrays, with the right side spelt out.

    Body coordinates are in body heights: x to the body's own left, y up, z forwards.
    """

    def __init__(self, template: Template) -> None:
        self.template = template
        self.names: list[str] = []
        parents, offsets, limits, deviations = [], [], [], []
        for name, pivot in template.rig.items():
            for side in dict.fromkeys([name, twin(name)]):
                parent = pivot.parent if side == name else twin(pivot.parent or "")
                parents.append(self.names.index(parent) if parent else -1)
                offsets.append(np.array(pivot.offset) * (1 if side == name else MIRROR))
                stated = {str(angle): span for angle, span in pivot.limits.items()}
                limits.append([stated.get(angle, (-180, 180)) for angle in ANGLES])
                own = pivot.length_deviation
                deviations.append(template.length_deviation if own is None else own)
                self.names.append(side)
        self.parents = np.array(parents)
        self.offsets = np.array(offsets, dtype=float)
        self.limits = np.array(limits, dtype=float)
        self._deviations = np.array(deviations)
        self.joints = np.array([self.names.index(name) for name in template.skeleton.joints])
        self._twins = np.array([self.names.index(twin(name)) for name in self.names])
        # Right-hand angles are stored as the left's are, and mirrored when they are applied.
        self._handedness = np.ones(len(self.names))
        self._handedness[self._twins[self._twins != np.arange(len(self.names))]] = -1
        self._moves = {
            name: np.array(
                [
                    (self.names.index(pivot), ANGLES.index(angle), *span)
                    for pivot, angles in move.angles.items()
                    for angle, span in angles.items()
                ]
            ).reshape(-1, 4)
            for name, move in template.moves.items()
        }

    def draw_lengths(self, rng: Random) -> np.ndarray:
        """(pivots,) factors for the length of what hangs on each pivot, equal on both sides."""
        spread = np.clip(rng.standard_normal(len(self.names)), -2, 2)
        return 1 + self._deviations * spread[self._twins]

    def draw_posture(self, rng: Random) -> str:
        return pick(rng, {name: posture.weight for name, posture in self.template.postures.items()})

    def draw_angles(self, rng: Random, posture: str) -> np.ndarray:
        """(pivots, 4) degrees, in the order of ``ANGLES``."""
        angles = np.zeros((len(self.names), len(ANGLES)))
        phase = rng.random()
        for choice in self.template.postures[posture].choose:
            name = pick(rng, choice)
            move = self.template.moves[name]
            amounts = self._amounts(rng, name)
            if move.alternating:
                other, other_amounts = name, self._amounts(rng, name)
                amounts[0], other_amounts[0] = phase, 1 - phase
            elif rng.random() < move.mirrored:
                other, other_amounts = name, amounts + rng.normal(0, 0.04, len(amounts))
            else:
                # A move of the whole body, or a gait, makes no sense for one side alone.
                other = name if move.coupling else pick(rng, choice)
                if self.template.moves[other].coupling or self.template.moves[other].alternating:
                    other = name
                other_amounts = self._amounts(rng, other)
                other_amounts += move.coupling * (amounts.mean() - other_amounts.mean())
            self._apply(angles, name, amounts, right=False)
            self._apply(angles, other, other_amounts, right=True)
        return np.clip(angles, self.limits[..., 0], self.limits[..., 1])

    def _amounts(self, rng: Random, move: str) -> np.ndarray:
        coupling = self.template.moves[move].coupling
        return coupling * rng.random() + (1 - coupling) * rng.random(len(self._moves[move]))

    def _apply(self, angles: np.ndarray, move: str, amounts: np.ndarray, right: bool) -> None:
        table = self._moves[move]
        pivots, kinds = table[:, 0].astype(int), table[:, 1].astype(int)
        values = table[:, 2] + amounts * (table[:, 3] - table[:, 2])
        if right:
            sided = self._twins[pivots] != pivots
            angles[self._twins[pivots[sided]], kinds[sided]] = values[sided]
        else:
            angles[pivots, kinds] = values

    def pose(self, angles: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Positions (pivots, 3) and rotations (pivots, 3, 3) in body coordinates."""
        radians = np.radians(angles)
        radians[:, 1:] *= self._handedness[:, None]
        return _chain(self.parents, self.offsets * lengths[self.parents, None], radians)


@numba.njit(cache=True)
def _chain(parents: np.ndarray, offsets: np.ndarray, radians: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    positions = np.zeros((len(parents), 3))
    rotations = np.zeros((len(parents), 3, 3))
    for pivot, parent in enumerate(parents):
        bend, toward, spread, twist = radians[pivot]
        sideways, forwards = bend * np.sin(toward) + spread, bend * np.cos(toward)
        swing = np.hypot(sideways, forwards) + 1e-12
        x, z = -forwards / swing, sideways / swing
        cross = np.array([[0.0, -z, 0.0], [z, 0.0, -x], [0.0, x, 0.0]])
        cos, sin = np.cos(twist), np.sin(twist)
        local = (np.eye(3) + np.sin(swing) * cross + (1 - np.cos(swing)) * cross @ cross) @ np.array(
            [[cos, 0.0, sin], [0.0, 1.0, 0.0], [-sin, 0.0, cos]]
        )
        if parent < 0:
            rotations[pivot] = local
        else:
            positions[pivot] = positions[parent] + rotations[parent] @ offsets[pivot]
            rotations[pivot] = rotations[parent] @ local
    return positions, rotations
