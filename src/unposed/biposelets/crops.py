"""Training crops as a table. Pixels are cut only when a batch needs them.

A row is a square of a stored ``pair``: its middle ``x``, ``y`` and its ``side``, then ``flipped``,
then turned by ``degrees``. ``subpose`` is the one that it shows, or ``BACKGROUND``.
"""

import numpy as np
import pandas as pd

from unposed.biposelets.networks import TRUNKS
from unposed.biposelets.pair_store import PairStore, Role

BACKGROUND = -1


def crop_table(
    pairs: np.ndarray,
    middles: np.ndarray,
    sides: np.ndarray,
    degrees: np.ndarray | float = 0.0,
    flipped: np.ndarray | bool = False,
) -> pd.DataFrame:
    """Background crops with these middles (rows, 2)."""
    x, y = middles.T
    return pd.DataFrame(
        {"pair": pairs, "subpose": BACKGROUND, "x": x, "y": y, "side": sides, "degrees": degrees, "flipped": flipped}
    )


def linear_maps(crops: pd.DataFrame, window: int) -> np.ndarray:
    """(rows, 2, 2) from stored pixels to the network's, both measured from the crop's middle."""
    radians = np.radians(crops["degrees"].to_numpy())
    cos, sin, mirror = np.cos(radians), np.sin(radians), np.where(crops["flipped"], -1, 1)
    return (
        np.stack([cos * mirror, -sin, sin * mirror, cos], axis=-1).reshape(-1, 2, 2)
        * window
        / crops["side"].to_numpy()[:, None, None]
    )


def crop_points(pairs: PairStore, crops: pd.DataFrame) -> np.ndarray:
    """(rows, 2, points, 2) in the network's pixels, from each crop's middle. A flip swaps left and right."""
    tree = pairs.settings.tree
    joints = pairs.joints[crops["pair"]]
    joints = np.where(
        crops["flipped"].to_numpy()[:, None, None, None], joints[:, :, tree.skeleton.mirror_order], joints
    )
    joints = joints - crops[["x", "y"]].to_numpy()[:, None, None]
    return tree.derive(joints @ linear_maps(crops, pairs.store.size).swapaxes(1, 2)[:, None])


def positive_crops(pairs: PairStore) -> pd.DataFrame:
    """For every training pair, rotation, subpose and shift, a crop centred on the subpose's box."""
    settings, trunk = pairs.settings, TRUNKS[pairs.settings.network]
    examples, rng = settings.examples, np.random.default_rng(settings.loop.seed)
    chosen = np.repeat(pairs.having(Role.TRAINING), examples.rotations)
    views = crop_table(
        chosen,
        np.zeros((len(chosen), 2)),
        pairs.scales[chosen] * examples.zoom ** rng.uniform(-1, 1, len(chosen)),
        rng.uniform(-examples.degrees, examples.degrees, len(chosen)),
        rng.random(len(chosen)) < 0.5,
    )
    centres = settings.tree.centres(crop_points(pairs, views))
    view, subpose = np.repeat(np.argwhere(np.isfinite(centres[..., 0])), max(1, examples.shifts), axis=0).T
    middles = centres[view, subpose] + (examples.shifts > 0) * rng.uniform(-0.5, 0.5, (len(view), 2)) * trunk.stride
    x, y = (np.linalg.inv(linear_maps(views, trunk.window))[view] @ middles[..., None])[..., 0].T
    return views.iloc[view].assign(subpose=subpose, x=x, y=y).reset_index(drop=True)
