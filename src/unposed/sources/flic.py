"""FLIC and FLIC-full (Sapp and Taskar 2013), made into pairs as Toyer made them."""

import logging
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from unposed.sources.image_sets import MOST_MOTION, ToPoints, from_matlab, image_clip, motion, read_variable
from unposed.sources.labelled_clips import LabelledClip, neighbours

log = logging.getLogger(__name__)

HOW_TO_GET = (
    "Unpack FLIC-full.zip from bensapp.github.io/flic-dataset.html, put flic-bad-pairs.mat from "
    "github.com/qxcv/joint-regressor beside its examples.mat, and set datasets.flic in conf/base/globals.yml."
)
FULL_RECORDS = 20_928
# The thesis also lists million-dollar-baby, under a name that matches no record, so that film trains.
VALIDATION_FILMS = ("bourne-supremacy", "goldeneye", "collateral-disc1", "daredevil-disc1", "battle-cry")
_ARM_COLUMNS = [0, 3, 1, 4, 2, 5]
_LOOK_AHEAD, _MOST_FRAMES_APART = 10, 15


@dataclass(frozen=True, eq=False)
class Records:
    """One row for each labelled person."""

    films: np.ndarray
    frames: np.ndarray
    files: np.ndarray
    xy: np.ndarray  # (records, 6, 2)


def read_records(path: Path) -> Records:
    examples = read_variable(path, "examples", HOW_TO_GET)
    xy = np.array([from_matlab(coords.T[_ARM_COLUMNS]) for coords in examples["coords"]])
    return Records(examples["moviename"].astype(str), examples["currframe"].astype(np.int64), examples["filepath"], xy)


def form_pairs(records: Records, split: np.ndarray, to_points: ToPoints) -> np.ndarray:
    """(pairs, 2): each of the records ``split`` with the first of the next ten that continues it."""
    points, pairs = to_points(records.xy), []
    for place, record in enumerate(split):
        later = split[place + 1 : place + 1 + _LOOK_AHEAD]
        apart = records.frames[later] - records.frames[record]
        follows = (records.films[later] == records.films[record]) & (apart >= 1) & (apart <= _MOST_FRAMES_APART)
        pairs += [
            (record, partner) for partner in later[follows & (motion(points[later], points[record]) < MOST_MOTION)][:1]
        ]
    return np.array(pairs, dtype=np.int64).reshape(-1, 2)


def rejected_pairs(path: Path) -> set[tuple[int, int]]:
    """Toyer's list of wrong pairs, as records of FLIC-full counted from 0."""
    listed = read_variable(path, "flic_bad_pairs", HOW_TO_GET).astype(np.int64).reshape(-1, 2) - 1
    return {(first, second) for first, second in listed.tolist()}


def read_flic(root: Path, to_points: ToPoints) -> tuple[list[LabelledClip], list[LabelledClip]]:
    """Training and validation pairs, each as a clip of two frames."""
    records = read_records(root / "examples.mat")
    rejected: set[tuple[int, int]] = set()
    if len(records.xy) == FULL_RECORDS:
        rejected = rejected_pairs(root / "flic-bad-pairs.mat")
    else:
        log.warning("%s is not FLIC-full, so the thesis's list of rejected pairs does not apply.", root)

    def clips(split: np.ndarray) -> list[LabelledClip]:
        return [
            image_clip(
                f"flic-{pair[0]}",
                [root / "images" / name for name in records.files[pair]],
                records.xy[pair],
                neighbours(2),
            )
            for pair in form_pairs(records, np.flatnonzero(split), to_points).tolist()
            if tuple(pair) not in rejected
        ]

    held_out = np.isin(records.films, VALIDATION_FILMS)
    return clips(~held_out), clips(held_out)
