"""Choosing one candidate for each pair, so that neighbouring pairs agree on the frame that they share."""

from array import array
from collections import deque
from collections.abc import Iterable, Iterator

import numpy as np
from scipy.spatial.distance import cdist

from unposed.biposelets.sequence import Step
from unposed.biposelets.settings import Detection
from unposed.poses import Poses
from unposed.skeleton import Skeleton
from unposed.video.crops import inside

_CHECK_EVERY = 16  # pairs
_MOST_UNDECIDED = 1024


def stitch(steps: Iterable[Step], weight: float, in_scales: bool = False) -> Iterator[tuple[Step, int | None]]:
    """Each step with its candidate on the cheapest path, by Viterbi's algorithm.

    A path costs the distances between shared frames' poses, less ``weight`` times its scores. Steps are
    given out as soon as all surviving paths agree on them, which is exact and keeps memory flat; only
    after ``_MOST_UNDECIDED`` pairs of disagreement is the best path so far taken.
    """
    pending: deque[tuple[Step, np.ndarray]] = deque()  # with each candidate's best predecessor
    totals = np.empty(0)

    def release(count: int, state: int) -> Iterator[tuple[Step, int | None]]:
        """Give out the first ``count`` steps, the last of them in this state."""
        chosen = []
        for step, predecessors in reversed([pending.popleft() for _ in range(count)]):
            chosen.append((step, state))
            state = int(predecessors[state])
        return reversed(chosen)

    for number, step in enumerate(steps):
        found = step.candidates
        if pending and (len(found) == 0 or pending[-1][0].frames[1] != step.frames[0]):
            yield from release(len(pending), int(totals.argmin()))
        if len(found) == 0:
            yield step, None
            continue
        routes = np.zeros((1, len(found)))
        if pending:
            before = pending[-1][0].candidates.points[:, 1]
            distances = cdist(before.reshape(len(before), -1), found.points[:, 0].reshape(len(found), -1))
            routes = totals[:, None] + distances / (step.scale if in_scales else 1)
        totals = routes.min(axis=0) - weight * found.scores
        pending.append((step, routes.argmin(axis=0)))
        if number % _CHECK_EVERY == 0:
            survivors = np.array([totals.argmin()]) if len(pending) > _MOST_UNDECIDED else np.arange(len(totals))
            for count in range(len(pending) - 1, 0, -1):
                survivors = np.unique(pending[count][1][survivors])
                if len(survivors) == 1:
                    yield from release(count, int(survivors[0]))
                    break
    if pending:
        yield from release(len(pending), int(totals.argmin()))


def assemble(steps: Iterable[Step], skeleton: Skeleton, settings: Detection) -> Poses:
    """A clip's poses. A frame that is in two pairs gets the mean of its two estimates."""
    joints = len(skeleton)
    chosen: Iterable[tuple[Step, int | None]] = ((step, 0 if len(step.candidates) else None) for step in steps)
    if settings.stitching:
        chosen = stitch(steps, settings.stitching_weight, settings.stitching_in_scales)
    rows, cuts, reached = array("d"), [], 0  # frame, time, then x, y and confidence of each joint
    for step, choice in chosen:
        cuts += [step.frames[0]] if step.frames[0] > reached else []
        reached = step.frames[1]
        for side in (0, 1):
            estimate = np.full((joints, 3), np.nan)
            if choice is not None:
                found = step.candidates
                estimate = np.column_stack([found.points[choice, side], found.confidence[choice]])[:joints]
            rows.extend([step.frames[side], step.times[side], *estimate.ravel().tolist()])
    table = np.frombuffer(rows).reshape(-1, 2 + 3 * joints)
    starts = np.flatnonzero(np.diff(table[:, 0], prepend=-1))
    counts = np.add.reduceat(np.isfinite(table), starts, dtype=int)
    means = np.add.reduceat(np.nan_to_num(table), starts) / np.where(counts > 0, counts, np.nan)
    estimates = means[:, 2:].reshape(-1, joints, 3)
    seen = inside(estimates[..., :2], step.size)
    xy, confidence = (
        np.where(seen[..., None], estimates[..., :2], np.nan),
        np.where(seen, estimates[..., 2].clip(0, 1), 0),
    )
    return Poses(skeleton, means[:, 1], xy, confidence, step.size, tuple(cuts))
