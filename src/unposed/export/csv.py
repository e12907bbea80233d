"""Unposed's own CSV: a row per decoded frame."""

import csv
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from unposed.files import atomic
from unposed.poses import Poses
from unposed.video.clips import Clip

_ROWS_AT_ONCE = 4096


def write(path: Path, poses: Poses, clip: Clip) -> None:
    write_table(path, poses.columns())


def write_table(path: Path, columns: Mapping[str, np.ndarray]) -> None:
    """Times to the microsecond, everything else to three decimals, and NaN as an empty cell."""
    rounded = [column.round(6 if name == "time" else 3) for name, column in columns.items()]
    with atomic(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(columns)
        for start in range(0, len(rounded[0]), _ROWS_AT_ONCE):
            block = (column[start : start + _ROWS_AT_ONCE] for column in rounded)
            writer.writerows(zip(*(np.where(np.isnan(part), "", part.astype(str)) for part in block), strict=True))
