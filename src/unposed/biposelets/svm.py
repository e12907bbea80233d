"""A linear SVM with floors on some weights, solved by dual coordinate descent (Ramanan 2013)."""

import numba
import numpy as np

BIAS_WEIGHT = 0.001  # the bias counts this much inside the norm, so it is almost free


class Svm:
    """Minimises |w|^2 / 2 + sum of cost * max(0, 1 - sign * w . x), with w >= ``floors``. Feature 0 is the bias.

    Examples can be added between solves, and each solve starts from the last.
    """

    def __init__(self, floors: np.ndarray) -> None:
        self._units = np.ones(len(floors))
        self._units[0] = 1 / BIAS_WEIGHT
        self._floors = floors / self._units
        self._rows = np.empty((0, len(floors)))  # sign * x, in units where the norm is the plain one
        self._costs, self._duals = np.empty(0), np.empty(0)
        self._sum = np.zeros(len(floors))  # of rows times duals
        self._rng = np.random.default_rng(0)

    @property
    def weights(self) -> np.ndarray:
        return np.maximum(self._sum, self._floors) * self._units

    @property
    def megabytes(self) -> float:
        return self._rows.nbytes / 1e6

    def add(self, features: np.ndarray, sign: int, cost: float) -> None:
        self._rows = np.concatenate([self._rows, sign * features * self._units])
        self._costs = np.append(self._costs, np.full(len(features), cost))
        self._duals = np.append(self._duals, np.zeros(len(features)))

    def objective(self) -> float:
        w = np.maximum(self._sum, self._floors)
        return float(w @ w / 2 + self._costs @ np.maximum(0, 1 - self._rows @ w))

    def gap(self) -> float:
        """The share of the objective by which it may still be above the optimum."""
        w, primal = np.maximum(self._sum, self._floors), self.objective()
        return float(primal - (self._duals.sum() + w @ w / 2 - w @ self._sum)) / max(primal, 1e-12)

    def solve(self, gap: float, passes: int) -> None:
        for _ in range(passes):
            if self.gap() <= gap:
                return
            # Examples that are at rest on the right side of the margin need no visit.
            active = np.flatnonzero((self._duals > 0) | (self._rows @ np.maximum(self._sum, self._floors) < 1))
            _sweep(self._rows, self._costs, self._duals, self._sum, self._floors, self._rng.permutation(active))

    def drop_idle_negatives(self) -> None:
        kept = (self._duals > 0) | (self._rows[:, 0] > 0)
        self._rows, self._costs, self._duals = self._rows[kept], self._costs[kept], self._duals[kept]


@numba.njit(cache=True)
def _sweep(
    rows: np.ndarray, costs: np.ndarray, duals: np.ndarray, total: np.ndarray, floors: np.ndarray, order: np.ndarray
) -> None:
    """Step each dual alone, and then together with a partner so that the bias stays put.

    The nearly free bias makes lone steps tiny; without the paired ones, convergence takes a thousand times longer.
    """
    for place, i in enumerate(order):
        for j in (i, order[place - 1]):
            # The partner moves by ``follows`` for each unit that this dual moves.
            follows = 0.0 if i == j else -rows[i, 0] / rows[j, 0]
            slope, curvature = 1 + follows, 1e-12
            for k in range(len(total)):
                direction = rows[i, k] + follows * rows[j, k]
                slope -= direction * max(total[k], floors[k])
                curvature += direction * direction
            step = min(max(slope / curvature, -duals[i]), costs[i] - duals[i])
            if follows != 0:
                step = min(max(step * follows, -duals[j]), costs[j] - duals[j]) / follows
            duals[i] += step
            duals[j] += step * follows
            for k in range(len(total)):
                total[k] += step * (rows[i, k] + follows * rows[j, k])
