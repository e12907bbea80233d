"""Pairs of stored crops, and their mirror images.

A table of pairs has the columns ``first`` and ``second``, which number crops, and ``flipped``.
"""

import numpy as np
import pandas as pd

from unposed.poses import runs
from unposed.video.store import FrameStore


def pairs_in_time(store: FrameStore, seconds: float) -> pd.DataFrame:
    """Pair each crop with the one about ``seconds`` later in its clip and shot. None is flipped."""
    times, found = store["time"], [np.empty((0, 2), dtype=np.int64)]
    shots = np.cumsum((np.diff(store["clip"], prepend=-1) != 0) | (np.diff(store["group"], prepend=-1) != 0))
    for shot in runs(np.ones(len(store), dtype=bool), shots):
        first = np.arange(shot.start, shot.stop - 1)
        nearby = shot.start + np.searchsorted(times[shot], times[first] + 0.85 * seconds)
        second = np.clip(nearby, first + 1, shot.stop - 1)
        # Neighbouring frames always make a pair, however slow the clip.
        close = (times[second] - times[first] <= 2 * seconds) | (store["frame"][second] - store["frame"][first] == 1)
        found.append(np.column_stack([first, second])[close])
    return _table(np.concatenate(found), flips=False)


def pairs_in_groups(groups: np.ndarray, flips: bool, rng: np.random.Generator) -> pd.DataFrame:
    """Shuffle each group of crops and pair neighbours, so that a pair is unrelated in time.

    With ``flips``, half of the pairs are kept and each is used twice, so their number hardly changes.
    """
    found = [np.empty((0, 2), dtype=np.int64)]
    for members in pd.Series(groups).groupby(groups).indices.values():
        count = len(members) // 2
        count = (count + 1) // 2 if flips else count
        found.append(rng.permutation(members)[: 2 * count].reshape(-1, 2))
    return _table(np.concatenate(found), flips)


def _table(pairs: np.ndarray, flips: bool) -> pd.DataFrame:
    """A row for each of these (pairs, 2) and, with ``flips``, a flipped one after it."""
    flipped = (False, True) if flips else (False,)
    first, second = np.repeat(pairs, len(flipped), axis=0).T
    return pd.DataFrame({"first": first, "second": second, "flipped": np.tile(flipped, len(pairs))})


def flip(picture: np.ndarray, joints: np.ndarray, mirror_order: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Mirror a picture and its joints (joints, 2). The left wrist of the mirror image was the right."""
    return np.ascontiguousarray(picture[:, ::-1]), joints[mirror_order] * (-1, 1) + (picture.shape[1] - 1, 0)
