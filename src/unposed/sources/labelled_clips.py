"""Footage with labelled pairs of frames: what every supervised dataset is read into."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from unposed.errors import UnposedError
from unposed.poses import Labels
from unposed.sources.labels import check_frames, for_clips
from unposed.video.clips import Clip
from unposed.video.cuts import CutDetector
from unposed.video.frames import Footage

_VALIDATION_SHARE = 0.12


@dataclass(frozen=True, eq=False)
class LabelledClip:
    name: str
    signature: str  # changes when the footage does
    footage: Footage
    joints: tuple[str, ...]
    frames: np.ndarray  # (rows,) rising
    xy: np.ndarray  # (rows, joints, 2) full-frame pixels, NaN where unlabelled
    pairs: np.ndarray  # (pairs, 2) rows, in the order of their first


@dataclass(frozen=True, eq=False)
class Dataset:
    """The network learns from ``training``, and the tree's weights from ``validation``. ``empty`` shows nobody."""

    name: str
    training: list[LabelledClip]
    validation: list[LabelledClip]
    empty: list[LabelledClip] = field(default_factory=list)


def neighbours(count: int, apart: int = 1) -> np.ndarray:
    """(pairs, 2) every row with the one ``apart`` after it."""
    return np.arange(max(0, count - apart))[:, None] + (0, apart)


def label_clips(clips: Sequence[Clip], labels: Labels, needed: tuple[str, ...]) -> list[LabelledClip]:
    """A user's clips with their labels, checked against the footage before anything is trained."""
    from unposed.video.decode import open_footage

    labels = for_clips(labels, (clip.name for clip in clips))
    labelled = {
        joint for joint, known in zip(labels.joints, np.isfinite(labels.xy).any(axis=(0, 2)), strict=True) if known
    }
    if missing := [joint for joint in needed if joint not in labelled]:
        raise UnposedError(
            f"{labels.place(0)} and all after it: these joints are needed but never labelled: {', '.join(missing)}"
        )
    by_clip, found = labels.rows_by_clip(), []
    for clip in (clip for clip in clips if clip.name in by_clip):
        rows, footage = by_clip[clip.name], open_footage(clip.path)
        frames, cuts = labels.frames[rows], CutDetector()
        starts = np.array([cuts.starts_shot(frame.rgb) for frame in footage.frames(96)])
        check_frames(labels, clip.name, len(starts))
        pairs = neighbours(len(frames))[(np.diff(frames) == 1) & ~starts[frames[1:]]]
        found.append(LabelledClip(clip.name, clip.signature, footage, labels.joints, frames, labels.xy[rows], pairs))
    if not any(len(clip.pairs) for clip in found):
        raise UnposedError(
            f"{labels.place(0)} and all after it: no two consecutive frames of a clip are labelled, "
            "and biposelets learn from such pairs"
        )
    return found


def hold_out(name: str, clips: list[LabelledClip]) -> Dataset:
    """Set pairs aside for validation: every eighth clip if there are that many, or else the end of each."""
    if len(clips) >= 8:
        return Dataset(name, [clip for number, clip in enumerate(clips) if number % 8 != 3], clips[3::8])
    splits = [(clip, len(clip.pairs) - int(_VALIDATION_SHARE * len(clip.pairs))) for clip in clips]
    return Dataset(
        name,
        [replace(clip, pairs=clip.pairs[:split]) for clip, split in splits],
        [replace(clip, pairs=clip.pairs[split:]) for clip, split in splits],
    )


def paired_rows(clip: LabelledClip) -> LabelledClip:
    """The clip with only those labels that are in its pairs."""
    rows, pairs = np.unique(clip.pairs, return_inverse=True)
    return replace(clip, frames=clip.frames[rows], xy=clip.xy[rows], pairs=pairs.reshape(-1, 2))


def as_labels(clips: list[LabelledClip]) -> Labels:
    """The labels of clips that share their joints, for scoring."""
    xy, frames = np.concatenate([clip.xy for clip in clips]), np.concatenate([clip.frames for clip in clips])
    names = np.repeat(np.array([clip.name for clip in clips], object), [len(clip.frames) for clip in clips])
    return Labels(clips[0].joints, names, frames, xy, np.full((len(xy), 4), np.nan))
