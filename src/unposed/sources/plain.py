"""Unposed's own CSV files: labels, and the predictions that it writes."""

from pathlib import Path

import numpy as np

from unposed.errors import UnposedError
from unposed.poses import Labels, Poses
from unposed.skeleton import Skeleton
from unposed.sources.tables import Table

BOX_COLUMNS = ("box_x1", "box_y1", "box_x2", "box_y2")


def read_plain_labels(path: Path) -> Labels:
    """``clip``, ``frame``, optionally a box, then ``<joint>_x`` and ``<joint>_y`` for any joints."""
    columns, table = Table.read(
        path, lambda names: {"clip", "frame"} <= set(names), "the columns clip and frame"
    ).columns()
    joints = _joints(path, columns)
    boxed = [name for name in BOX_COLUMNS if name in columns]
    if 0 < len(boxed) < 4:
        raise UnposedError(f"{path}: a box needs all of {', '.join(BOX_COLUMNS)}")
    names = ["frame", *boxed, *(f"{joint}_{axis}" for joint in joints for axis in "xy")]
    values = table.numbers([columns[name] for name in names])
    clips = table.cells[columns["clip"]].to_numpy(object)
    if (unnamed := np.flatnonzero(clips == "")).size:
        raise table.fail(unnamed[0], "the clip has no name")
    return Labels(
        joints,
        clips,
        table.frames(values[:, 0]),
        values[:, 1 + len(boxed) :].reshape(len(values), len(joints), 2),
        values[:, 1:5] if boxed else np.full((len(values), 4), np.nan),
        path,
        table.places,
    )


def read_poses(path: Path) -> Poses:
    """A predictions file. Other programs' files may lack times, confidences or some frames."""
    columns, table = Table.read(path, lambda names: "frame" in names, "the column frame").columns()
    joints = _joints(path, columns)
    names = ["frame", "time", *(f"{joint}_{part}" for joint in joints for part in ("x", "y", "confidence"))]
    given = [position for position, name in enumerate(names) if name in columns]
    values = table.numbers([columns[names[position]] for position in given])
    frames = table.frames(values[:, 0])
    _, firsts = np.unique(frames, return_index=True)
    if len(firsts) < len(frames):
        row = np.setdiff1d(np.arange(len(frames)), firsts)[0]
        raise table.fail(row, f"frame {frames[row]} appears twice")
    rows = np.full((frames.max(initial=-1) + 1, len(names)), np.nan)
    rows[frames[:, None], given] = values
    parts = rows[:, 2:].reshape(len(rows), len(joints), 3)
    return Poses(Skeleton(joints=joints), rows[:, 1], parts[..., :2], parts[..., 2])


def _joints(path: Path, columns: dict[str, int]) -> tuple[str, ...]:
    joints = tuple(dict.fromkeys(name[:-2] for name in columns if name.endswith(("_x", "_y"))))
    if missing := [f"{joint}_{axis}" for joint in joints for axis in "xy" if f"{joint}_{axis}" not in columns]:
        raise UnposedError(f"{path}: the column {missing[0]} is missing")
    if not joints:
        raise UnposedError(f"{path}: has no joint columns, such as left_wrist_x and left_wrist_y")
    return joints
