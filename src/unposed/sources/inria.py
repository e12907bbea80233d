"""The pictures of nobody in INRIA Person (Dalal and Triggs 2005)."""

from pathlib import Path

import numpy as np

from unposed.errors import UnposedError
from unposed.sources.image_sets import ARMS, image_clip
from unposed.sources.labelled_clips import LabelledClip

HOW_TO_GET = (
    "Unpack INRIAPerson.tar from pascal.inrialpes.fr/data/human, and set datasets.inria in conf/base/globals.yml."
)


def read_negatives(root: Path) -> list[LabelledClip]:
    """Each picture paired with itself. Only the two lists are read, as other folders repeat their images."""
    names = []
    for listing in (root / "Train" / "neg.lst", root / "Test" / "neg.lst"):
        if not listing.exists():
            raise UnposedError(f"{listing} is missing. {HOW_TO_GET}")
        names += listing.read_text(encoding="utf-8").split()
    nobody, still = np.full((1, len(ARMS), 2), np.nan), np.zeros((1, 2), dtype=np.int64)
    return [image_clip(name, [root / name], nobody, still) for name in dict.fromkeys(names)]
