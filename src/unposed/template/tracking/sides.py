"""Deciding which limb is which over a whole track, rather than frame by frame."""

import numpy as np

from unposed.skeleton import Skeleton

_EVIDENCE_PER_SECOND = 3.0  # neighbouring frames repeat one another's mistakes
_STRONGEST_ODDS = 4.0
_JUMP_COST = 120.0  # for a joint that moves one body's extent between frames
_TEARING = (0.0, 8.0, 12.0)  # added odds against swapping the whole body, one limb, and one pair


def hold_sides(
    skeleton: Skeleton, xy: np.ndarray, confidence: np.ndarray, odds: np.ndarray, scale: np.ndarray, fps: float
) -> np.ndarray:
    """(frames, joints) order that names each mirror pair as the whole track suggests.

    Sides are swapped in those frames where that saves more in sudden jumps than the network's ``odds``
    (frames, pairs) are worth: first for the whole body, then for each limb, then for each pair.
    ``scale`` (frames,) is the body's extent in the units of ``xy``.
    """
    pairs = skeleton.pair_indices(skeleton.mirror_pairs)
    points, trust = xy[:, pairs], confidence[:, pairs].min(axis=-1)
    kept, crossed = (
        np.linalg.norm(points[1:] - before, axis=-1).sum(axis=-1) for before in (points[:-1], points[:-1, :, ::-1])
    )
    # At a low frame rate a limb can truly be anywhere by the next frame.
    jump = _JUMP_COST * min(1.0, fps / 25) * (crossed - kept) / scale[1:, None] * np.minimum(trust[1:], trust[:-1])
    odds = np.clip(odds, -_STRONGEST_ODDS, _STRONGEST_ODDS)

    signs = np.ones(odds.shape)
    for groups, tearing in zip((np.ones((len(pairs), 1)), _limbs(skeleton), np.eye(len(pairs))), _TEARING, strict=True):
        swap_cost = ((odds * signs) @ groups + tearing) * min(1.0, _EVIDENCE_PER_SECOND / fps)
        signs *= 1 - 2 * cheapest_states(swap_cost, (jump * signs[1:] * signs[:-1]) @ groups) @ groups.T
    order = np.tile(np.arange(len(skeleton)), (len(xy), 1))
    order[:, pairs] = np.where(signs[..., None] < 0, pairs[:, ::-1], pairs)
    return order


def _limbs(skeleton: Skeleton) -> np.ndarray:
    """(pairs, limbs): 1 for the mirror pairs that bones join into one chain."""
    limb = {left: left for left, _ in skeleton.mirror_pairs}
    for start, end in skeleton.bones:
        if start in limb and end in limb:
            limb = {joint: limb[start] if own == limb[end] else own for joint, own in limb.items()}
    names = np.array(list(limb.values()))
    return (names[:, None] == np.unique(names)).astype(float)


def cheapest_states(on_cost: np.ndarray, change_cost: np.ndarray) -> np.ndarray:
    """Viterbi for independent two-state chains.

    Returns the booleans (steps, chains) with the least sum of ``on_cost`` (steps, chains) where true,
    and of ``change_cost`` (steps - 1, chains) where they change.
    """
    # With two states, the difference between their costs is all that need be carried forward.
    lead = np.empty_like(on_cost, dtype=float)
    lead[0] = on_cost[0]
    for step, change in enumerate(change_cost):
        lead[step + 1] = on_cost[step + 1] + np.minimum(lead[step], change) - np.minimum(0, lead[step] + change)
    states = np.empty(on_cost.shape, dtype=bool)
    states[-1] = lead[-1] < 0
    for step in range(len(change_cost) - 1, -1, -1):
        states[step] = lead[step] < np.where(states[step + 1], change_cost[step], -change_cost[step])
    return states
