"""Poses in the Wild (Cherian et al. 2014)."""

from pathlib import Path

import numpy as np

from unposed.sources.image_sets import from_matlab, image_clip, read_variable
from unposed.sources.labelled_clips import LabelledClip, neighbours

HOW_TO_GET = (
    "Unpack poses_in_the_wild_public.tar.gz from lear.inrialpes.fr/research/posesinthewild, "
    "and set datasets.piw in conf/base/globals.yml."
)
_ARM_ROWS = [1, 4, 2, 5, 3, 6]


def read_sequences(path: Path) -> list[tuple[list[Path], np.ndarray]]:
    """Each unbroken run's images, relative to the dataset's folder, and joints (frames, 6, 2)."""
    records = read_variable(path, "piw_data", HOW_TO_GET)
    images = [Path(name) for name in records["im"]]
    # Hidden joints sometimes have ordinary coordinates, so only the flag can be trusted.
    xy = np.array([np.where(record["visible"][:, None], from_matlab(record["point"]), np.nan) for record in records])
    steps = np.diff([int(image.stem.rpartition("-")[2]) for image in images])
    folders = np.array([str(image.parent) for image in images])
    starts = 1 + np.flatnonzero((folders[1:] != folders[:-1]) | (steps < 1) | (steps > 4))
    return [
        ([images[row] for row in rows], xy[rows][:, _ARM_ROWS]) for rows in np.split(np.arange(len(images)), starts)
    ]


def read_piw(root: Path) -> list[LabelledClip]:
    return [
        image_clip(f"seq{number:02d}", [root / image for image in images], xy, neighbours(len(images)))
        for number, (images, xy) in enumerate(read_sequences(root / "poses_in_the_wild_data.mat"))
    ]
