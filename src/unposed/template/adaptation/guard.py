"""Deciding, with no labels, whether adaptation helped or hurt.

Self-training raises a network's confidence whether or not it is right, so confidence is no evidence.
"""

import numpy as np
import pandas as pd

from unposed.template.adaptation.cropping import MARGIN
from unposed.template.adaptation.flow import carry
from unposed.template.adaptation.lessons import Lessons
from unposed.template.reader import Reader
from unposed.template.tracking.sighting import FILL, look, settle
from unposed.template.tracking.turning import turn_back, upright_turns
from unposed.video.frames import Frame
from unposed.video.store import FrameStore

# Points by which each check may fall before the starter is kept. A sound run loses up to 3 on figures.
ALLOWED_FALL = {"figures": 5.0, "flow": 1.5, "places": 1.5, "sides": 5.0, "framing": 8.0}
_FIGURES = 256
_PAIRS = 120
_HIT = 0.06 * FILL  # of a tracker's crop: about what PDJ allows
_BLOCK, _EVERY = 16, 8


def hold_out(store: FrameStore, pairs: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The crops to teach, and pairs (pairs, 2) of others to check on; or, if those are too few, all for both."""
    crops, every = np.arange(len(store)), pairs[["first", "second"]].to_numpy()
    held = crops // _BLOCK % _EVERY == _EVERY // 2
    checked = every[held[every].all(axis=1)]
    return (crops[~held], checked) if len(checked) >= _BLOCK // 2 else (crops, every)


def examine(reader: Reader, lessons: Lessons, held_out: np.ndarray) -> dict[str, float]:
    """Five rates in percent; one that this footage cannot support is left out.

    ``figures``: joints found on new figures, painted on the user's backgrounds. ``flow``: joints that
    move between two held-out frames as the pixels do. ``places``: joints that stay where the
    starter's track was very sure of them, under either side's name. ``sides``: the same, as named; that
    confidence says nothing of sides, so more change is allowed. ``framing``: as ``places``, after zooming out
    from half of the body, as a search must.
    """
    store = lessons.store
    pictures, truth = lessons.painter.paint(np.random.default_rng(1), _FIGURES, reader.side, lessons.backdrops)
    misses = {"figures": np.linalg.norm(reader.read(pictures).xy - truth, axis=-1) / reader.side}

    pairs = held_out[:: max(1, len(held_out) // _PAIRS)]
    firsts, seconds = (_read_stored(reader, store, indices) for indices in pairs.T)
    tracked = np.isfinite(store["joints"][pairs[:, 0]])
    starts = np.where(tracked, firsts, np.nan)
    carried = np.array([carry(store, first, second, xy) for (first, second), xy in zip(pairs, starts, strict=True)])
    # The error over a short hop is the smaller, so it is held to half of the usual radius.
    misses["flow"] = 2 * np.linalg.norm(carried - seconds, axis=-1) * MARGIN / store.size
    sure = np.where(store["confidence"][pairs[:, 0], :, None] > 0.9, store["joints"][pairs[:, 0]], np.nan)
    guesses = np.array([firsts, _read_from_half(reader, store, pairs[:, 0])])
    named, swapped = (
        np.linalg.norm(xy - sure, axis=-1) * MARGIN / store.size
        for xy in (guesses, guesses[:, :, reader.skeleton.mirror_order])
    )
    misses["places"], misses["framing"] = np.minimum(named, swapped)
    misses["sides"] = named[0]
    return {
        name: round(100 * float((miss < _HIT).sum() / np.isfinite(miss).sum()), 1)
        for name, miss in misses.items()
        if np.isfinite(miss).any()
    }


def objections(before: dict[str, float], after: dict[str, float]) -> list[str]:
    """The checks that the adapted network fails."""
    return [
        f"{name} fell from {rate} to {after.get(name, 0.0)}"
        for name, rate in before.items()
        if after.get(name, 0.0) < rate - ALLOWED_FALL[name]
    ]


def _read_stored(reader: Reader, store: FrameStore, indices: np.ndarray) -> np.ndarray:
    """Joints (crops, joints, 2) in the stored crops' pixels."""
    frames, turns = _as_frames(reader, store, indices)
    middle = np.array([(store.size - 1) / 2, (store.size - 1) / 2, store.size / MARGIN])
    return np.array([seen.reading.xy for seen in look(reader, frames, [middle] * len(frames), turns, "both")])


def _read_from_half(reader: Reader, store: FrameStore, indices: np.ndarray) -> np.ndarray:
    """As ``_read_stored``, but the first look is at the upper or the lower half of the body, in turn."""
    frames, turns = _as_frames(reader, store, indices)
    centres = store.size * np.resize([(0.5, 0.35), (0.5, 0.65)], (len(frames), 1, 2))
    halves = [np.append(centre, 0.45 * store.size) for centre in turn_back(centres, turns, store.size)]
    framed = settle(reader, frames, look(reader, frames, halves, turns), rounds=4, least_score=0, tolerance=0.08)
    return np.array([seen.reading.xy for seen in framed])


def _as_frames(reader: Reader, store: FrameStore, indices: np.ndarray) -> tuple[list[Frame], np.ndarray]:
    """Stored crops, and the quarter turns that stand their bodies upright."""
    frames = [Frame(int(index), 0.0, store.picture(index), (store.size, store.size)) for index in indices]
    return frames, upright_turns(reader.skeleton, store["joints"][indices])
