"""Exact inference on the tree of subposes in O(cells x types), rather than O(cells x types^2).

An edge's cost depends only on where each side puts the shared point. So every (type, cell) of the
child is scattered to that place on a fine grid, one distance transform is run, and the result is
read at each (type, cell) of the parent. A state is a flat index into (types, rows, columns).
"""

from collections.abc import Sequence

import numba
import numpy as np

from unposed.biposelets.subposes import Edge


class TreeInference:
    """The cheapest configurations of one pair at one level.

    ``costs`` is (subposes, types, rows, columns). ``anchors`` (edges, 2, types, 2) is where the
    parent's and the child's types put the shared point, as whole (x, y) steps of 1 / ``grid`` cells.
    ``springs`` (edges, 4) is (a, b, c, d) of a dx^2 + b dx + c dy^2 + d dy, for parent minus child in cells.
    """

    def __init__(
        self, costs: np.ndarray, edges: Sequence[Edge], anchors: np.ndarray, springs: np.ndarray, grid: int
    ) -> None:
        self.costs, self.edges, self.anchors, self.springs, self.grid = costs, edges, anchors, springs, grid
        self._messages: dict[tuple[int, int], tuple[np.ndarray, np.ndarray]] = {}
        self._links: list[dict[int, int]] = [{} for _ in costs]
        for number, edge in enumerate(edges):
            self._links[edge.parent][edge.child] = self._links[edge.child][edge.parent] = number

    @property
    def leaves(self) -> list[int]:
        return [subpose for subpose, links in enumerate(self._links) if len(links) == 1]

    def totals(self, subpose: int, without: int = -1) -> np.ndarray:
        """(types, rows, columns) least cost of the tree with this subpose in each state, less one branch."""
        return sum(
            (self._message(other, subpose)[0] for other in self._links[subpose] if other != without),
            self.costs[subpose],
        )

    def complete(self, subpose: int, states: np.ndarray) -> np.ndarray:
        """(configurations, subposes) the cheapest states of all subposes, given these states of one."""
        found = {subpose: states}
        pending = [subpose]
        while pending:
            known = pending.pop()
            for other in self._links[known].keys() - found.keys():
                found[other] = self._message(other, known)[1].ravel()[found[known]]
                pending.append(other)
        return np.column_stack([found[number] for number in range(len(self.costs))])

    def stretches(self, configurations: np.ndarray) -> np.ndarray:
        """(configurations, edges, 2): each edge's (dx, dy) in cells."""
        types, rows, columns = np.unravel_index(configurations, self.costs.shape[1:])
        places = np.stack([columns, rows], axis=-1)
        return np.stack(
            [
                places[:, parent] - places[:, child] + (above[types[:, parent]] - below[types[:, child]]) / self.grid
                for (parent, child, _, _), (above, below) in zip(self.edges, self.anchors, strict=True)
            ],
            axis=1,
        )

    def _message(self, source: int, target: int) -> tuple[np.ndarray, np.ndarray]:
        if (source, target) not in self._messages:
            number = self._links[source][target]
            upward = self.edges[number].child == source
            a, b, c, d = self.springs[number] / ([self.grid**2, self.grid if upward else -self.grid] * 2)
            to_anchors, from_anchors = self.anchors[number][:: 1 if upward else -1] - self.anchors[number].min(
                axis=(0, 1)
            )
            self._messages[source, target] = _pass(
                self.totals(source, target), from_anchors, to_anchors, self.grid, a, b, c, d
            )
        return self._messages[source, target]


@numba.njit(cache=True, error_model="numpy")
def distance_transform(
    costs: np.ndarray, owners: np.ndarray, square: float, linear: float, places: np.ndarray, starts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Along each row, the least of ``costs[q] + square (p - q)^2 + linear (p - q)`` for every p, and that q's owner.

    This is Felzenszwalb and Huttenlocher's lower envelope of parabolas. The results are transposed,
    so two calls do both axes. ``places`` and ``starts`` are scratch space as long as a row.
    """
    rows, length = costs.shape
    least = np.full((length, rows), np.inf, dtype=costs.dtype)
    chosen = np.zeros((length, rows), dtype=owners.dtype)
    for row in range(rows):
        last = -1
        for q in range(length):
            if costs[row, q] == np.inf:
                continue
            start = -np.inf
            while last >= 0:
                r = places[last]
                start = ((np.float64(costs[row, q]) - costs[row, r]) / (q - r) - linear) / (2 * square) + (q + r) / 2
                if last == 0 or start > starts[last]:
                    break
                last -= 1
            last += 1
            places[last], starts[last] = q, start
        piece = 0
        for p in range(length if last >= 0 else 0):
            while piece < last and starts[piece + 1] < p:
                piece += 1
            q = places[piece]
            least[p, row] = costs[row, q] + (square * (p - q) + linear) * (p - q)
            chosen[p, row] = owners[row, q]
    return least, chosen


@numba.njit(cache=True)
def _pass(
    costs: np.ndarray,
    from_anchors: np.ndarray,
    to_anchors: np.ndarray,
    grid: int,
    a: float,
    b: float,
    c: float,
    d: float,
) -> tuple[np.ndarray, np.ndarray]:
    """For each state of the target, the least cost over the source's states, and which gives it."""
    types, rows, columns = costs.shape
    width = (columns - 1) * grid + max(from_anchors[:, 0].max(), to_anchors[:, 0].max()) + 1
    height = (rows - 1) * grid + max(from_anchors[:, 1].max(), to_anchors[:, 1].max()) + 1
    field = np.full((height, width), np.inf, dtype=costs.dtype)
    owners = np.zeros((height, width), dtype=np.int32)
    for kind in range(types):
        for row in range(rows):
            y = row * grid + from_anchors[kind, 1]
            for column in range(columns):
                x = column * grid + from_anchors[kind, 0]
                if costs[kind, row, column] < field[y, x]:
                    field[y, x], owners[y, x] = costs[kind, row, column], (kind * rows + row) * columns + column
    places, starts = np.empty(max(width, height), dtype=np.int64), np.empty(max(width, height))
    field, owners = distance_transform(field, owners, a, b, places, starts)
    field, owners = distance_transform(field, owners, c, d, places, starts)
    least, chosen = np.empty(costs.shape, dtype=costs.dtype), np.empty(costs.shape, dtype=np.int32)
    for kind in range(types):
        for row in range(rows):
            y = row * grid + to_anchors[kind, 1]
            for column in range(columns):
                x = column * grid + to_anchors[kind, 0]
                least[kind, row, column], chosen[kind, row, column] = field[y, x], owners[y, x]
    return least, chosen
