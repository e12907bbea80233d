"""Deciding which limb is which over a whole track, rather than frame by frame."""

import numpy as np

_EVIDENCE_PER_SECOND = 12.0  # neighbouring frames repeat one another's mistakes
_STRONGEST_ODDS = 4.0
_JUMP_COST = 120.0  # for a joint that moves one body's extent between frames
_DEAREST_SWAP = 25.0


def hold_sides(
    xy: np.ndarray, confidence: np.ndarray, odds: np.ndarray, pairs: np.ndarray, scale: np.ndarray, fps: float
) -> np.ndarray:
    """(frames, joints) order that names each mirror pair as its whole track suggests.

    A pair is swapped in those frames where that saves more in sudden jumps than the network's
    ``odds`` (frames, pairs) are worth. ``scale`` (frames,) is the body's extent in the units of ``xy``.
    """
    points, trust = xy[:, pairs], confidence[:, pairs]

    def jumps(earlier: np.ndarray, earlier_trust: np.ndarray) -> np.ndarray:
        distance = np.linalg.norm(points[1:] - earlier, axis=-1) / scale[1:, None, None]
        return distance.sum(axis=-1) * np.minimum(trust[1:], earlier_trust).min(axis=-1)

    crossing = jumps(points[:-1, :, ::-1], trust[:-1]) - jumps(points[:-1], trust[:-1])
    # At a low frame rate a limb can truly be anywhere by the next frame.
    change_cost = np.clip(_JUMP_COST * crossing, -_DEAREST_SWAP, _DEAREST_SWAP) * min(1.0, fps / 25)
    swap_cost = np.clip(odds, -_STRONGEST_ODDS, _STRONGEST_ODDS) * min(1.0, _EVIDENCE_PER_SECOND / fps)
    swapped = cheapest_states(swap_cost, change_cost)
    order = np.tile(np.arange(xy.shape[1]), (len(xy), 1))
    order[:, pairs] = np.where(swapped[..., None], pairs[:, ::-1], pairs)
    return order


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
