"""The one result type, and the labels that it is scored against.

Coordinates are pixels of the upright full frame: x right, y down, and (0, 0) at the centre of the
top-left pixel. A joint that is not seen, or not labelled, is NaN.
"""

import itertools
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from unposed.skeleton import Skeleton

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Poses:
    """One subject's joints in every frame of one clip."""

    skeleton: Skeleton
    times: np.ndarray  # (frames,) seconds from the first frame
    xy: np.ndarray  # (frames, joints, 2)
    confidence: np.ndarray  # (frames, joints) in 0..1
    size: tuple[int, int] | None = None  # the frames' (width, height)
    cuts: tuple[int, ...] = ()  # frames that start a new shot
    notes: tuple[str, ...] = ()  # what the user should know about this result

    def __len__(self) -> int:
        return len(self.times)

    @property
    def seen(self) -> np.ndarray:
        """(frames, joints): which joints have coordinates."""
        return np.isfinite(self.xy).all(axis=-1)

    @property
    def shots(self) -> np.ndarray:
        """(frames,) number of the shot that each frame belongs to."""
        return np.searchsorted(np.array(self.cuts), np.arange(len(self)), side="right")

    @property
    def fps(self) -> float:
        return frame_rate(self.times)

    def joint(self, name: str) -> np.ndarray:
        """(frames, 2) path of one joint."""
        return self.xy[:, self.skeleton.joints.index(name)]

    def with_notes(self, *notes: str) -> "Poses":
        return replace(self, notes=(*self.notes, *notes))

    def columns(self) -> dict[str, np.ndarray]:
        """Arrays (frames,): ``frame``, ``time``, then each joint's ``_x``, ``_y`` and ``_confidence``."""
        names = [f"{joint}_{part}" for joint in self.skeleton.joints for part in ("x", "y", "confidence")]
        values = np.dstack([self.xy, self.confidence]).reshape(len(self), len(names))
        return {"frame": np.arange(len(self)), "time": self.times, **dict(zip(names, values.T, strict=True))}

    def to_dataframe(self) -> "pd.DataFrame":
        """A row per frame, with the ``columns``."""
        import pandas as pd  # slow to import, and prediction does without it

        return pd.DataFrame(self.columns())


@dataclass(frozen=True, eq=False)
class Labels:
    """Known joints in some frames of some clips, a row per frame."""

    joints: tuple[str, ...]
    clips: np.ndarray  # (rows,) names
    frames: np.ndarray  # (rows,) from 0, in decoding order
    xy: np.ndarray  # (rows, joints, 2)
    boxes: np.ndarray  # (rows, 4) left, top, right, bottom; NaN where there is none
    source: Path = field(default_factory=Path)
    places: np.ndarray | None = None  # (rows,) where each row stands in the source, such as "row 7"

    def __len__(self) -> int:
        return len(self.frames)

    def select(self, rows: np.ndarray) -> "Labels":
        """The rows picked by a mask or by indices."""
        places = None if self.places is None else self.places[rows]
        return Labels(
            self.joints, self.clips[rows], self.frames[rows], self.xy[rows], self.boxes[rows], self.source, places
        )

    def rows_by_clip(self) -> dict[str, np.ndarray]:
        """Each clip's rows, in the order of their frames."""
        clips, owners = np.unique(self.clips, return_inverse=True)
        groups = np.split(np.lexsort((self.frames, owners)), np.bincount(owners).cumsum())
        return dict(zip(map(str, clips), groups[:-1], strict=True))

    def place(self, row: int) -> str:
        """Names a row in an error message."""
        return f"{self.source}, {f'label {row + 1}' if self.places is None else self.places[row]}"


def frame_rate(times: np.ndarray) -> float:
    """Mean frames a second, or 30 if these times (frames,) do not tell."""
    return float((len(times) - 1) / (times[-1] - times[0])) if len(times) > 1 and times[-1] > times[0] else 30.0


def arrange(xy: np.ndarray, have: tuple[str, ...], want: tuple[str, ...]) -> np.ndarray:
    """Reorder (frames, joints, ...) from one list of joints to another, with NaN for those not had."""
    padded = np.concatenate([xy, np.full((len(xy), 1, *xy.shape[2:]), np.nan)], axis=1)
    return padded[:, [have.index(name) if name in have else -1 for name in want]]


def bounds(xy: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Least and greatest corner (..., 2) of points (..., joints, 2), passing over NaN."""
    return np.fmin.reduce(xy, axis=-2), np.fmax.reduce(xy, axis=-2)


def extent(xy: np.ndarray) -> np.ndarray:
    """(...) longer side of the box round points (..., joints, 2)."""
    low, high = bounds(xy)
    return (high - low).max(axis=-1)


def runs(present: np.ndarray, shots: np.ndarray) -> list[slice]:
    """The unbroken stretches of frames in which ``present`` holds, split at cuts."""
    label = np.where(present, shots, -1)
    edges = np.flatnonzero(np.diff(label, prepend=-2, append=-2))
    return [slice(start, stop) for start, stop in itertools.pairwise(edges) if present[start]]
