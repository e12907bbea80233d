"""Any label file, checked, and matched to clips."""

import logging
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path, PurePosixPath

import numpy as np
import pandas as pd

from unposed.errors import UnposedError
from unposed.poses import Labels
from unposed.sources.coco import read_coco
from unposed.sources.deeplabcut import read_deeplabcut
from unposed.sources.plain import read_plain_labels
from unposed.sources.tables import read_text
from unposed.video.clips import VIDEO_SUFFIXES, name_key

log = logging.getLogger(__name__)


def read_labels(path: str | Path) -> Labels:
    """Read Unposed's plain CSV, COCO keypoints or DeepLabCut CSV, whichever the file is."""
    path = Path(path)
    if path.suffix.lower() == ".json":
        labels = read_coco(path)
    elif re.search(r"(^|[\r\n])\W*bodyparts\b", read_text(path)[:100_000], flags=re.IGNORECASE):
        labels = read_deeplabcut(path)
    else:
        labels = read_plain_labels(path)
    if len(labels) == 0:
        raise UnposedError(f"{path}: holds no labels")
    if (halves := np.argwhere(np.isnan(labels.xy).sum(axis=-1) == 1)).size:
        raise UnposedError(f"{labels.place(halves[0, 0])}: {labels.joints[halves[0, 1]]} has only one of x and y")
    if (inverted := np.flatnonzero((labels.boxes[:, 2:] < labels.boxes[:, :2]).any(axis=1))).size:
        raise UnposedError(f"{labels.place(inverted[0])}: the box's second corner is left of or above its first")
    if (partial := np.flatnonzero(np.isnan(labels.boxes).sum(axis=1) % 4)).size:
        raise UnposedError(f"{labels.place(partial[0])}: the box lacks some of its four numbers")
    return _once_each(labels)


def for_clips(labels: Labels, names: Iterable[str]) -> Labels:
    """The rows for these clips, renamed to match them; case, a folder or a video's suffix may differ."""
    exact = set(names)
    keyed = {name_key(name): name for name in exact}

    def match(given: str) -> str:
        path = PurePosixPath(given.replace("\\", "/"))
        stem = path.stem if path.suffix.lower() in VIDEO_SUFFIXES else path.name
        spellings = (given, f"{path.parent.name}-{stem}", f"{stem}-{path.suffix[1:]}", stem)
        return given if given in exact else next((keyed[key] for key in map(name_key, spellings) if key in keyed), "")

    given, which = np.unique(labels.clips, return_inverse=True)
    clips = np.array([match(name) for name in given], object)[which]
    if not clips.any():
        raise UnposedError(
            f"{labels.source}: none of its clips ({', '.join(given[:3])}) "
            f"is among those given ({', '.join(sorted(exact)[:3])})"
        )
    if skipped := int((clips == "").sum()):
        log.info("%s: skipped %d rows for clips that were not given.", labels.source, skipped)
    return _once_each(replace(labels, clips=clips).select(clips != ""))


def check_frames(labels: Labels, clip: str, length: int) -> None:
    """Refuse labels for frames that the clip does not have."""
    if (late := np.flatnonzero((labels.clips == clip) & (labels.frames >= length))).size:
        raise UnposedError(
            f"{labels.place(late[0])}: frame {labels.frames[late[0]]} is past the end of {clip}, "
            f"whose frames are 0 to {length - 1}"
        )


def _once_each(labels: Labels) -> Labels:
    """Drop rows that repeat another exactly, and refuse two different rows for one frame."""
    rows = pd.DataFrame(labels.xy.reshape(len(labels), -1)).assign(clip=labels.clips, frame=labels.frames)
    rows = rows[~rows.duplicated()] if rows.duplicated(["clip", "frame"]).any() else rows
    if (again := rows.index[rows.duplicated(["clip", "frame"])]).size:
        row = again[0]
        raise UnposedError(
            f"{labels.place(row)}: frame {labels.frames[row]} of {labels.clips[row]} is labelled twice, "
            "and Unposed follows one person"
        )
    return labels.select(rows.index.to_numpy())
