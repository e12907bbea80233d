"""Subposes and the tree that joins them, read from a file."""

from functools import cached_property
from pathlib import Path
from typing import Annotated, NamedTuple, Self

import numpy as np
from pydantic import Field, PositiveFloat, model_validator

from unposed.config import Settings
from unposed.poses import bounds, extent
from unposed.skeleton import Skeleton

_TREES = Path(__file__).parent / "trees"


class Subpose(Settings):
    points: Annotated[tuple[str, ...], Field(min_length=2)]
    parent: str | None = None


class Edge(NamedTuple):
    """Two subposes, and where their shared point stands in each one's list of points."""

    parent: int
    child: int
    parent_slot: int
    child_slot: int


class SubposeTree(Settings):
    """The points are the joints, then the derived ``points``. The first subpose is the root."""

    skeleton: Skeleton
    points: dict[str, Annotated[dict[str, PositiveFloat], Field(min_length=1)]] = {}
    subposes: Annotated[dict[str, Subpose], Field(min_length=2)]

    @classmethod
    def named(cls, name: str) -> Self:
        """A packaged tree by name, or any other by its path."""
        packaged = _TREES / f"{name}.yml"
        return cls.read(packaged if packaged.exists() else Path(name))

    @model_validator(mode="after")
    def _check(self) -> Self:
        used = {point for subpose in self.subposes.values() for point in subpose.points}
        if unknown := (used - set(self.point_names)) | (set().union(*self.points.values()) - set(self.skeleton.joints)):
            raise ValueError(f"unknown points or joints: {sorted(unknown)}")
        if unused := set(self.point_names) - used:
            raise ValueError(f"these are in no subpose: {sorted(unused)}")
        earlier: dict[str | None, Subpose] = {}
        for name, subpose in self.subposes.items():
            parent = earlier.get(subpose.parent)
            if (earlier or subpose.parent) and (parent is None or len(set(parent.points) & set(subpose.points)) != 1):
                raise ValueError(f"{name} needs an earlier subpose as its parent, with one point in common")
            earlier[name] = subpose
        return self

    @property
    def point_names(self) -> tuple[str, ...]:
        return (*self.skeleton.joints, *self.points)

    @cached_property
    def members(self) -> np.ndarray:
        """(subposes, slots) each one's points. Short lists repeat their last, and ``filled`` marks the real slots."""
        lists = [[self.point_names.index(point) for point in subpose.points] for subpose in self.subposes.values()]
        slots = max(map(len, lists))
        return np.array([points + points[-1:] * (slots - len(points)) for points in lists])

    @cached_property
    def filled(self) -> np.ndarray:
        return np.arange(self.members.shape[1]) < np.array(
            [[len(subpose.points)] for subpose in self.subposes.values()]
        )

    @cached_property
    def edges(self) -> list[Edge]:
        edges = []
        for child, subpose in enumerate(self.subposes.values()):
            if subpose.parent is not None:
                above = self.subposes[subpose.parent].points
                (shared,) = set(above) & set(subpose.points)
                edges.append(
                    Edge(
                        list(self.subposes).index(subpose.parent),
                        child,
                        above.index(shared),
                        subpose.points.index(shared),
                    )
                )
        return edges

    @cached_property
    def pooling(self) -> np.ndarray:
        """(points, subposes, slots) weights that average each point's estimates."""
        claims = (self.members == np.arange(len(self.point_names))[:, None, None]) & self.filled
        return claims / claims.sum(axis=(1, 2), keepdims=True)

    @cached_property
    def _mixing(self) -> np.ndarray:
        joints = self.skeleton.joints
        weights = np.vstack(
            [np.eye(len(joints)), *([mix.get(joint, 0) for joint in joints] for mix in self.points.values())]
        )
        return weights / weights.sum(axis=1, keepdims=True)

    def derive(self, joints: np.ndarray) -> np.ndarray:
        """Joints (..., joints, 2) to points (..., points, 2). A point is NaN if any of its sources is."""
        return np.where((self._mixing > 0) @ np.isnan(joints), np.nan, self._mixing @ np.nan_to_num(joints))

    def split(self, points: np.ndarray) -> np.ndarray:
        """A pair's points (..., 2, points, 2) to each subpose's (..., subposes, 2, slots, 2)."""
        return points[..., self.members, :].swapaxes(-3, -4)

    def centres(self, points: np.ndarray) -> np.ndarray:
        """(..., subposes, 2) middle of each subpose's box over both frames; NaN if it lacks a point."""
        parts = self.split(points)
        return (parts.min(axis=(-3, -2)) + parts.max(axis=(-3, -2))) / 2

    def scale(self, points: np.ndarray, factor: float) -> np.ndarray:
        """(...) the side, in pixels, of the square that all subposes of a pair share."""
        parts = self.split(points)
        sizes = extent(parts.reshape(*parts.shape[:-3], -1, 2)) + 1
        return np.round(factor * np.fmax.reduce(sizes, axis=-1))


def box_of(points: np.ndarray, margin: float = 0.0) -> np.ndarray:
    """(left, top, right, bottom) round the known points (..., 2), widened on every side."""
    low, high = bounds(points.reshape(-1, 2))
    return np.hstack([low - margin, high + margin])
