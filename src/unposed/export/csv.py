"""Unposed's own CSV: a row per decoded frame."""

from pathlib import Path

import pandas as pd

from unposed.files import atomic
from unposed.poses import Poses
from unposed.video.clips import Clip


def write(path: Path, poses: Poses, clip: Clip) -> None:
    write_table(path, poses.to_dataframe())


def write_table(path: Path, table: pd.DataFrame) -> None:
    """Times to the microsecond, and everything else to three decimals."""
    with atomic(path) as draft:
        table.round({column: 6 if column == "time" else 3 for column in table}).to_csv(
            draft, index=False, lineterminator="\n"
        )
