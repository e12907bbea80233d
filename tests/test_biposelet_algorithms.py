"""Inference, stitching and the SVM against exhaustive search and an independent solver."""

import itertools

import numpy as np
import pytest
from scipy.optimize import minimize

from unposed.biposelets.detector import Candidates
from unposed.biposelets.inference import TreeInference
from unposed.biposelets.sequence import NOBODY, Step
from unposed.biposelets.stitching import stitch
from unposed.biposelets.subposes import Edge
from unposed.biposelets.svm import BIAS_WEIGHT, Svm


@pytest.mark.parametrize("seed", range(12))
def test_tree_inference_equals_exhaustive_search(seed):
    rng = np.random.default_rng(seed)
    edges, shape, grid = [Edge(0, 1, 0, 0), Edge(1, 2, 0, 0), Edge(0, 3, 0, 0)], (2, 2, 3), 1 + seed % 4
    costs, anchors = rng.uniform(0, 3, (4, *shape)), rng.integers(-5, 6, (3, 2, 2, 2))
    springs = rng.uniform([0.05, -0.5, 0.05, -0.5], [1, 0.5, 1, 0.5], (3, 4))
    springs[0, 0] = 1e-10 if seed % 3 == 0 else springs[0, 0]

    everything = np.array(list(itertools.product(range(12), repeat=4)))
    types, rows, columns = np.unravel_index(everything, shape)
    total = costs[np.arange(4), types, rows, columns].sum(axis=1)
    for (parent, child, _, _), (above, below), (a, b, c, d) in zip(edges, anchors, springs, strict=True):
        gap = (above[types[:, parent]] - below[types[:, child]]) / grid
        dx, dy = columns[:, parent] - columns[:, child] + gap[:, 0], rows[:, parent] - rows[:, child] + gap[:, 1]
        total += a * dx**2 + b * dx + c * dy**2 + d * dy

    inference = TreeInference(costs, edges, anchors, springs, grid)
    for root in range(4):
        best = [np.where(everything[:, root] == state, total, np.inf).argmin() for state in range(12)]
        np.testing.assert_allclose(inference.totals(root).ravel(), total[best], atol=1e-8)
        np.testing.assert_array_equal(inference.complete(root, np.arange(12)), everything[best])


def random_steps(rng, pairs, candidates):
    for pair in range(pairs):
        found = Candidates(rng.normal(0, 1, (candidates, 2, 3, 2)), rng.normal(size=candidates), None, None)
        yield Step((pair, pair + 1), (0, 0), (9, 9), 1.0, found)


def path_cost(steps, path, weight):
    points = np.array([step.candidates.points[choice] for step, choice in zip(steps, path, strict=True)])
    scores = sum(step.candidates.scores[choice] for step, choice in zip(steps, path, strict=True))
    return np.linalg.norm(points[:-1, 1] - points[1:, 0], axis=(1, 2)).sum() - weight * scores


@pytest.mark.parametrize("seed", range(8))
def test_stitching_equals_exhaustive_search(seed, monkeypatch):
    monkeypatch.setattr("unposed.biposelets.stitching._CHECK_EVERY", 1 + seed)
    steps = list(random_steps(np.random.default_rng(seed), 6, 3))
    best = min(itertools.product(range(3), repeat=6), key=lambda path: path_cost(steps, path, 0.5))
    assert [choice for _, choice in stitch(steps, 0.5)] == list(best)


def test_stitching_streams_and_passes_over_gaps():
    taken = []

    def source():
        for step in random_steps(np.random.default_rng(0), 600, 5):
            taken.append(step)
            yield Step(step.frames, step.times, step.size, 1.0, NOBODY) if len(taken) == 300 else step

    waits, choices = zip(
        *((len(taken) - step.frames[0], choice) for step, choice in stitch(source(), 0.5)), strict=True
    )
    assert max(waits) < 50
    assert [place for place, choice in enumerate(choices) if choice is None] == [299]


@pytest.mark.parametrize("seed", range(4))
def test_the_svm_reaches_the_optimum_of_a_general_solver(seed):
    rng = np.random.default_rng(seed)
    signs = np.repeat([1, -1], 20)
    features = np.column_stack([np.ones(40), rng.normal(-3, 1, (40, 4)) + 0.6 * signs[:, None] * (1, -1, 1, -1)])
    floors, costs = np.array([-np.inf, 0, 0, 1e-10, -np.inf]), np.where(signs > 0, 0.4, 0.2)
    svm = Svm(floors)
    for sign in (1, -1):
        svm.add(features[signs == sign], sign, costs[signs == sign][0])
        svm.solve(gap=1e-5, passes=20_000)

    norm = np.array([BIAS_WEIGHT**2, 1, 1, 1, 1])
    reference = minimize(
        lambda z: norm @ z[:5] ** 2 / 2 + costs @ z[5:],
        np.zeros(45),
        method="SLSQP",
        bounds=[(floor, None) for floor in floors] + [(0, None)] * 40,
        constraints={"type": "ineq", "fun": lambda z: z[5:] - 1 + signs * (features @ z[:5])},
        options={"maxiter": 1000, "ftol": 1e-12},
    )
    assert svm.objective() == pytest.approx(reference.fun, rel=1e-4)
    np.testing.assert_allclose(svm.weights[1:], reference.x[1:5], atol=0.01)
    assert svm.weights[2] == 0
