"""Tree inference beside the thesis's algorithm, which runs a distance transform for every pair of types.

Both are compiled, use the same distance transform, and get the same random problem at the thesis's settings.
"""

import time
from collections.abc import Callable

import numba
import numpy as np
from common import show

from unposed.biposelets.inference import TreeInference, distance_transform
from unposed.biposelets.subposes import SubposeTree

GRID = 8


@numba.njit
def quadratic_message(
    child: np.ndarray, above: np.ndarray, below: np.ndarray, spring: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """``above`` and ``below`` (types, 2) are where each side puts the shared point, in cells."""
    types, rows, columns = child.shape
    a, b, c, d = spring
    least, chosen = np.full(child.shape, np.inf, dtype=child.dtype), np.zeros(child.shape, dtype=np.int32)
    states = np.arange(child.size).astype(np.int32).reshape(child.shape)
    places, starts = np.empty(max(rows, columns), dtype=np.int64), np.empty(max(rows, columns))
    for own in range(types):
        for other in range(types):
            # A shifted parabola is a parabola with another linear term, plus a constant.
            x, y = above[own, 0] - below[other, 0], above[own, 1] - below[other, 1]
            field, owners = distance_transform(child[other], states[other], a, b + 2 * a * x, places, starts)
            field, owners = distance_transform(field, owners, c, d + 2 * c * y, places, starts)
            constant = (a * x + b) * x + (c * y + d) * y
            for row in range(rows):
                for column in range(columns):
                    if field[row, column] + constant < least[own, row, column]:
                        least[own, row, column], chosen[own, row, column] = (
                            field[row, column] + constant,
                            owners[row, column],
                        )
    return least, chosen


def timed(function: Callable[[], np.ndarray], repeats: int) -> tuple[float, np.ndarray]:
    seconds = []
    for _ in range(repeats):
        started = time.perf_counter()
        result = function()
        seconds.append(time.perf_counter() - started)
    return min(seconds), result


def compare(types: int, cells: int) -> dict[str, float]:
    rng, edges = np.random.default_rng(0), SubposeTree.named("upper_body").edges
    costs = rng.uniform(0, 0.2, (7, types, cells, cells)).astype(np.float32)
    anchors = rng.integers(-3 * GRID, 3 * GRID + 1, (len(edges), 2, types, 2))
    springs = rng.uniform([0.01, -0.005] * 2, [0.03, 0.005] * 2, (len(edges), 4))

    def thesis() -> np.ndarray:
        totals = costs.copy()
        for edge, (above, below), spring in reversed(list(zip(edges, anchors / GRID, springs, strict=True))):
            totals[edge.parent] += quadratic_message(totals[edge.child], above, below, spring)[0]
        return totals[0]

    slow, expected = timed(thesis, 2)
    fast, found = timed(lambda: TreeInference(costs, edges, anchors, springs, GRID).totals(0), 10)
    np.testing.assert_allclose(found, expected, atol=1e-5)
    return {"thesis (ms)": 1000 * slow, "ours (ms)": 1000 * fast, "ratio": slow / fast}


if __name__ == "__main__":
    show(
        {
            f"K = {types}, {cells} x {cells} cells": compare(types, cells)
            for types, cells in ((100, 12), (100, 20), (100, 40), (300, 20))
        }
    )
