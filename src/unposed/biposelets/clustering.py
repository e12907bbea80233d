"""Biposelets: the K-means centroids of each subpose's points in two frames.

Centroids are (subposes, types, 2, slots, 2), in the network's pixels from the middle of a window.
"""

import warnings

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from unposed.biposelets.crops import crop_points
from unposed.biposelets.pair_store import PairStore
from unposed.biposelets.subposes import SubposeTree
from unposed.errors import UnposedError


def cluster(pairs: PairStore, crops: pd.DataFrame) -> np.ndarray:
    settings, tree = pairs.settings, pairs.settings.tree
    centroids = []
    for number, name in enumerate(tree.subposes):
        own = crops[crops["subpose"] == number]
        if len(own) < settings.types:
            raise UnposedError(
                f"The subpose {name} gives {len(own)} crops, too few for {settings.types} types. "
                "Label its joints in more consecutive frames, or lower `types`."
            )
        own = own.sample(min(len(own), settings.most_clustered), random_state=settings.loop.seed)
        count = int(tree.filled[number].sum())
        vectors = crop_points(pairs, own)[:, :, tree.members[number, :count]].reshape(len(own), -1)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            means = KMeans(settings.types, n_init=settings.restarts, max_iter=500, random_state=settings.loop.seed).fit(
                vectors
            )
        slots = np.minimum(np.arange(tree.members.shape[1]), count - 1)
        centroids.append(means.cluster_centers_.reshape(settings.types, 2, count, 2)[:, :, slots])
    return np.array(centroids)


def nearest(vectors: np.ndarray, centroids: np.ndarray, filled: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The nearest type of one subpose, and the distance to it, for vectors (rows, 2, slots, 2)."""
    points, means = (array[:, :, filled].reshape(len(array), 4 * filled.sum()) for array in (vectors, centroids))
    squares = (points**2).sum(axis=1)[:, None] - 2 * points @ means.T + (means**2).sum(axis=1)
    return squares.argmin(axis=1), np.sqrt(np.maximum(squares.min(axis=1), 0))


def centroid_table(centroids: np.ndarray, tree: SubposeTree) -> pd.DataFrame:
    """A row for each point of each biposelet."""
    index = pd.MultiIndex.from_product(
        [list(tree.subposes), *map(range, centroids.shape[1:4])], names=["subpose", "type", "frame", "slot"]
    )
    return pd.DataFrame(centroids.reshape(-1, 2), index, ["x", "y"]).reset_index()


def centroid_array(table: pd.DataFrame) -> np.ndarray:
    """The inverse of ``centroid_table``."""
    return table[["x", "y"]].to_numpy().reshape(*table[["subpose", "type", "frame", "slot"]].nunique(), 2)
