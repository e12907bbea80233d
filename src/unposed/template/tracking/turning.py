"""Showing the network a person who lies, tumbles or is filmed sideways as if they stood.

It copes with a lean of 45 degrees, so quarter turns are enough. They count anticlockwise, as ``np.rot90``'s do.
"""

import numpy as np

from unposed import anatomy
from unposed.poses import extent
from unposed.skeleton import Skeleton

_MOST_LEAN = np.radians(55)  # past 45, so that a crop is not turned to and fro
_SHORTEST_AXIS = 0.3  # of the body's extent; a body that is folded up points nowhere


def turn_back(points: np.ndarray, turns: np.ndarray, side: int) -> np.ndarray:
    """Pixels (batch, points, 2) of square crops that were given (batch,) quarter turns, to those of the unturned."""
    middle = (side - 1) / 2
    turned = (points - middle) @ (1, 1j) * 1j ** turns[:, None]
    return np.stack([turned.real, turned.imag], axis=-1) + middle


def upright_turns(skeleton: Skeleton, xy: np.ndarray, turns: np.ndarray | int = 0) -> np.ndarray:
    """(batch,) quarter turns that put the head above the legs, for joints (batch, joints, 2), NaN where unsure.

    The present ``turns`` stay if they will do, if the joints do not tell, or if the body is not a person's.
    """
    known = np.isfinite(xy[..., 0]) & anatomy.is_human(skeleton.joints)
    places = np.nan_to_num(xy) @ (1, 1j)
    ends = known & np.array([np.isin(skeleton.joints, end) for end in (anatomy.HEAD_END, anatomy.FOOT_END)])[:, None]
    head, feet = (ends * places).sum(axis=-1) / ends.sum(axis=-1).clip(min=1)
    lean = 1j * (head - feet)  # real and positive when upright
    telling = ends.any(axis=-1).all(axis=0) & (np.abs(lean) > _SHORTEST_AXIS * extent(xy))
    leaning = np.abs(np.angle(lean / 1j**turns)) > _MOST_LEAN
    return np.where(telling & leaning, np.rint(np.angle(lean) / (np.pi / 2)).astype(int) % 4, turns)
