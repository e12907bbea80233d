"""Crops that show no subpose: far from the person, beside a subpose, or from a picture of nobody."""

import numpy as np
import pandas as pd

from unposed.biposelets.clustering import nearest
from unposed.biposelets.crops import crop_points, crop_table
from unposed.biposelets.pair_store import PairStore, Role
from unposed.poses import bounds

_TRIES = 10  # random squares drawn for each one wanted
_HARD_SHIFT = 0.42  # of the side, at which the overlap with the subpose's own square is still 0.2
_HARD_DISTANCE = 1 / 5  # of the window, for each point


def negative_crops(pairs: PairStore, centroids: np.ndarray) -> pd.DataFrame:
    rng = np.random.default_rng([pairs.settings.loop.seed, 1])
    return pd.concat([_easy(pairs, rng), _hard(pairs, centroids, rng), _from_empty(pairs, rng)], ignore_index=True)


def _easy(pairs: PairStore, rng: np.random.Generator) -> pd.DataFrame:
    """Squares inside the frame and clear of the box round all the joints."""
    wanted = pairs.settings.examples.easy_negatives
    chosen = np.repeat(pairs.having(Role.TRAINING), wanted * _TRIES)
    sides = pairs.scales[chosen] * rng.uniform(0.8, 1.2, len(chosen))
    middles = _inside(rng, pairs.sizes[chosen], sides)
    low, high = (corner[chosen] for corner in bounds(pairs.joints.reshape(len(pairs.joints), -1, 2)))
    half = sides[:, None] / 2
    clear = ((middles + half < low) | (middles - half > high)).any(axis=1) & (sides <= pairs.sizes[chosen].min(axis=1))
    return crop_table(chosen, middles, sides)[clear].groupby("pair").head(wanted)


def _hard(pairs: PairStore, centroids: np.ndarray, rng: np.random.Generator) -> pd.DataFrame:
    """Round every subpose, squares whose contents are like no biposelet of any subpose."""
    tree, wanted = pairs.settings.tree, pairs.settings.examples.hard_negatives
    chosen = np.repeat(pairs.having(Role.TRAINING), wanted * _TRIES)
    found = []
    for centres in tree.centres(pairs.points).swapaxes(0, 1):
        sides = pairs.scales[chosen]
        crops = crop_table(
            chosen, centres[chosen] + sides[:, None] * rng.uniform(-_HARD_SHIFT, _HARD_SHIFT, (len(chosen), 2)), sides
        ).dropna()
        points = crop_points(pairs, crops)
        unlike = np.ones(len(crops), dtype=bool)
        for members, filled, means in zip(tree.members, tree.filled, centroids, strict=True):
            _, distance = nearest(points[:, :, members], means, filled)
            unlike &= ~(distance / filled.sum() <= _HARD_DISTANCE * pairs.store.size)
        found.append(crops[unlike].groupby("pair").head(wanted))
    return pd.concat(found)


def _from_empty(pairs: PairStore, rng: np.random.Generator) -> pd.DataFrame:
    chosen = np.repeat(pairs.having(Role.EMPTY), pairs.settings.examples.per_empty_image)
    shorter = pairs.sizes[chosen].min(axis=1)
    sides = rng.uniform(np.minimum(0.75 * shorter, np.maximum(shorter / 3, 100 * pairs.store.size / 224)), shorter)
    return crop_table(chosen, _inside(rng, pairs.sizes[chosen], sides), sides)


def _inside(rng: np.random.Generator, sizes: np.ndarray, sides: np.ndarray) -> np.ndarray:
    return sides[:, None] / 2 - 0.5 + rng.random(sizes.shape) * (sizes - sides[:, None])
