"""Deciding which limb is which over a whole track, rather than frame by frame.

A naming has three costs: against the network's odds, for limbs whose parts do not join up, and for
sudden changes of speed. The last carries names through crossing legs, where a swap would not look
like a jump but like a bounce.
"""

import numpy as np

from unposed.skeleton import Skeleton

_EVIDENCE_PER_SECOND = 3.0  # neighbouring frames repeat one another's mistakes
_STRONGEST_ODDS, _SETTLED = 6.0, 1e4
_TEARING = 8.0  # odds against naming a pair otherwise than the network did, relative to the pair above it
_STRETCHING = 1500.0  # odds against a bone that is longer than this subject's, per extent of the body
_JUMP_COST, _SWERVE_COST = 10.0, 50.0  # per extent, of a pair's step between frames and of the change in it
_WORST_SWERVE = 0.2  # extents; past this, a joint was misplaced
_DECIDING_FPS = 25.0  # at higher rates, one frame's change of speed is lost in the noise
_BLOCK, _OVERLAP = 6000, 1000  # frames; a long track is decided in blocks, so that memory does not grow
_SIGNS = np.array([1.0, -1.0])


def hold_sides(
    skeleton: Skeleton, xy: np.ndarray, confidence: np.ndarray, odds: np.ndarray, scale: float, fps: float
) -> np.ndarray:
    """(frames, joints) order that names each mirror pair as the whole track suggests.

    ``odds`` (frames, pairs) are the network's for its own naming, and ``scale`` is the body's extent
    in the units of ``xy``.
    """
    pairs = skeleton.pair_indices(skeleton.mirror_pairs)
    order = np.tile(np.arange(len(skeleton)), (len(xy), 1))
    if len(xy) < 3:
        return order
    stride = round(fps / _DECIDING_FPS)
    for start in range(0, len(xy), _BLOCK):
        before = min(start, _OVERLAP)
        span = slice(start - before, start + _BLOCK + _OVERLAP)
        points, trust = xy[span][:, pairs] / scale, confidence[span][:, pairs].min(axis=-1)
        evidence = np.clip(odds[span], -_STRONGEST_ODDS, _STRONGEST_ODDS)
        if stride > 1 and len(points) >= 3 * stride:
            rough = _choose(skeleton, points[::stride], trust[::stride], evidence[::stride], fps / stride)
            evidence[::stride] = _SETTLED * rough
        signs = _choose(skeleton, points, trust, evidence, fps)[before : before + _BLOCK]
        order[start : start + _BLOCK, pairs] = np.where(signs[..., None] < 0, pairs[:, ::-1], pairs)
    return order


def _choose(skeleton: Skeleton, points: np.ndarray, trust: np.ndarray, odds: np.ndarray, fps: float) -> np.ndarray:
    """Signs (frames, pairs), -1 to swap, for ``points`` (frames, pairs, left and right, 2) in extents of the body."""
    links, limbs = _chains(skeleton)
    above, below = links.T
    bonds, gaps = _bonds(points[:, above], points[:, below]), points[:, :, 0] - points[:, :, 1]
    signs = np.ones(odds.shape)
    for link, (parent, child) in enumerate(links):
        signs[:, child] = np.copysign(1, signs[:, parent] * bonds[:, link])

    # Each pass finds the best frames in which to swap whole groups of pairs: the body, each limb, each pair.
    for groups in (np.ones((len(limbs), 1)), limbs, np.eye(len(limbs))):
        torn = (bonds * signs[:, above] * signs[:, below]) @ (groups[above] != groups[below])
        swap_cost = ((odds * signs) @ groups + torn) * min(1.0, _EVIDENCE_PER_SECOND / fps)
        # At a low frame rate a limb can truly be anywhere by the next frame.
        motion = _motion_costs(gaps * signs[..., None], trust) * min(1.0, fps / _DECIDING_FPS) ** 2
        signs *= 1 - 2 * cheapest_states(swap_cost, np.einsum("tpab,pg->tgab", motion, groups)) @ groups.T
    return signs


def _bonds(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    """(frames, links) odds that the network's left joints of two pairs are on one limb.

    A bone can look shorter than it is, but not longer. So folded arms stay folded.
    """
    lengths = np.linalg.norm([below - above, below[:, :, ::-1] - above], axis=-1)
    longest = np.percentile(lengths.max(axis=-1).min(axis=0), 75, axis=0)
    kept, crossed = np.maximum(lengths - longest[:, None], 0).sum(axis=-1)
    return _TEARING + _STRETCHING * (crossed - kept)


def _motion_costs(gaps: np.ndarray, trust: np.ndarray) -> np.ndarray:
    """(frames - 2, pairs, 2, 2) for each frame, by whether the names change before it and after it.

    ``gaps`` (frames, pairs, 2) run from each right joint to its left.
    """
    now = gaps[1:-1, :, None]
    back, on = now - gaps[:-2, :, None] * _SIGNS[:, None], gaps[2:, :, None] * _SIGNS[:, None] - now
    swerves = np.linalg.norm(on[:, :, None] - back[:, :, :, None], axis=-1)
    jumps = (np.linalg.norm(back, axis=-1)[..., None] + np.linalg.norm(on, axis=-1)[:, :, None]) / 2
    weights = np.minimum.reduce([trust[:-2], trust[1:-1], trust[2:]])
    return weights[..., None, None] * (_SWERVE_COST * np.minimum(swerves, _WORST_SWERVE) + _JUMP_COST * jumps)


def _chains(skeleton: Skeleton) -> tuple[np.ndarray, np.ndarray]:
    """The mirror pairs (links, 2) that a bone joins, and (pairs, limbs): 1 for those that make up each limb."""
    lefts = [left for left, _ in skeleton.mirror_pairs]
    links = [(lefts.index(start), lefts.index(end)) for start, end in skeleton.bones if {start, end} <= set(lefts)]
    limb = np.arange(len(lefts))
    for parent, child in links:
        limb[limb == limb[child]] = limb[parent]
    return np.array(links, dtype=int).reshape(-1, 2), (limb[:, None] == np.unique(limb)).astype(float)


def cheapest_states(on_cost: np.ndarray, change_cost: np.ndarray) -> np.ndarray:
    """Second-order Viterbi for independent two-state chains.

    Returns the booleans (steps, chains) with the least sum of ``on_cost`` (steps, chains) where true, and
    of ``change_cost`` (steps - 2, chains, 2, 2), indexed by whether they change before and after each inner step.
    """
    before, now, after = np.indices((2, 2, 2))
    costs = change_cost[:, :, before ^ now, now ^ after] + on_cost[2:, :, None, None, None] * after
    best = on_cost[0, :, None, None] * before[..., 0] + on_cost[1, :, None, None] * now[..., 0]
    for step in costs:
        step += best[..., None]
        best = np.minimum(step[:, 0], step[:, 1])
    states = np.empty(on_cost.shape, dtype=bool)
    for chain, choices in enumerate((costs[:, :, 1] < costs[:, :, 0]).swapaxes(0, 1)):
        path = list(divmod(int(best[chain].argmin()), 2))[::-1]
        for choice in choices[::-1].tolist():
            path.append(choice[path[-1]][path[-2]])
        states[:, chain] = path[::-1]
    return states
