"""Candidate pose pairs in one region of one pair of frames."""

import copy
from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np
import torch

from unposed.backbones import fold
from unposed.biposelets.frame_pairs import FramePair
from unposed.biposelets.inference import TreeInference
from unposed.biposelets.networks import BiposeletNetwork
from unposed.biposelets.settings import Architecture
from unposed.training.device import best_device, gains_from_bfloat16

_LEAST_LOG = float(np.log(np.finfo(np.float32).tiny))


@dataclass(frozen=True, eq=False)
class Candidates:
    """Poses for both frames of a pair, best first."""

    points: np.ndarray  # (candidates, 2, points, 2)
    scores: np.ndarray  # (candidates,)
    confidence: np.ndarray  # (candidates, points) probability that the point's subposes are where they were put
    features: np.ndarray  # (candidates, weights) the terms of the score

    def __len__(self) -> int:
        return len(self.scores)

    def arrays(self) -> list[np.ndarray]:
        return [getattr(self, field.name) for field in fields(self)]

    def take(self, chosen: np.ndarray | slice) -> Self:
        return type(self)(*(array[chosen] for array in self.arrays()))

    def moved(self, points: np.ndarray) -> Self:
        return replace(self, points=points)


class Detector:
    """A frozen copy of a network, with the tree's weights, which may be set anew."""

    def __init__(self, network: BiposeletNetwork, architecture: Architecture) -> None:
        self.architecture, self.tree, self.settings = architecture, architecture.tree, architecture.detection
        self.weights = network.weights.double().cpu().numpy().copy()
        self.usual_scale = float(network.usual_scale)
        self._centroids = network.centroids.cpu().numpy()
        self._device = best_device()
        self._precision = torch.bfloat16 if gains_from_bfloat16(self._device) else torch.float32
        self._network = copy.deepcopy(network).eval().requires_grad_(False)
        fold(self._network).to(self._device, self._precision, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.trunk = self._network.trunk
        steps = self._centroids.mean(axis=2) * self.settings.grid / self.trunk.stride
        shared = [
            [steps[edge.parent, :, edge.parent_slot], steps[edge.child, :, edge.child_slot]] for edge in self.tree.edges
        ]
        self._anchors = np.round(shared).astype(np.int64)

    @torch.inference_mode()
    def detect(self, pair: FramePair, region: np.ndarray, scale: float, count: int | None = None) -> Candidates:
        """The best candidates in ``region`` (left, top, right, bottom), whose subposes fit squares of ``scale``.

        All are in the pair's pixels. The region is clipped to the frame.
        """
        low, high = np.clip(region.reshape(2, 2), 0, pair.size - 1)
        count = count or self.settings.candidates
        levels = [
            self._at_level(pair, low, high, zoom * self.trunk.window / scale, count) for zoom in self.settings.levels
        ]
        merged = Candidates(*map(np.concatenate, zip(*(level.arrays() for level in levels), strict=True)))
        return merged.take(np.argsort(-merged.scores, kind="stable")[:count])

    def _at_level(self, pair: FramePair, low: np.ndarray, high: np.ndarray, zoom: float, count: int) -> Candidates:
        trunk, (subposes, types) = self.trunk, self._centroids.shape[:2]
        cells = np.ceil((np.floor((high - low) * zoom / trunk.stride) + 1) / trunk.cell_multiple) * trunk.cell_multiple
        width, height = ((cells - 1) * trunk.stride + 2 * trunk.first_cell + 1).astype(int).tolist()
        patch = pair.warp(zoom * np.eye(2), trunk.first_cell - zoom * low, (width, height))
        layers = (
            torch.from_numpy(layer)[None].to(self._device, self._precision)
            for layer in (patch.first, patch.second, patch.flow)
        )
        features, log_odds = (grid[0] for grid in self._network(*layers))
        log_odds = (
            log_odds[..., 1:]
            .clamp(min=_LEAST_LOG)
            .permute(2, 0, 1)
            .unflatten(0, (subposes, types))
            .contiguous()
            .cpu()
            .numpy()
        )

        unary, springs = self.weights[1 : 1 + subposes], self.weights[1 + subposes :].reshape(-1, 4)
        costs = log_odds * -unary[:, None, None, None].astype(np.float32)
        inference = TreeInference(costs, self.tree.edges, self._anchors, springs, self.settings.grid)
        configurations = (
            _varied(inference, count)
            if self.settings.varied
            else inference.complete(0, _least(inference.totals(0), count))
        )
        kinds, rows, columns = np.unravel_index(configurations, costs.shape[1:])
        own = np.arange(subposes)
        stretches = inference.stretches(configurations)
        deformation = -np.stack([stretches**2, stretches], axis=-1).reshape(len(stretches), -1)
        terms = np.column_stack([np.ones(len(kinds)), log_odds[own, kinds, rows, columns], deformation])

        vectors = self._centroids[own, kinds]
        if self.architecture.offsets and self.settings.offsets:
            classes = torch.from_numpy(1 + own * types + kinds).to(self._device)
            vectors = vectors + self._network.offsets(features[rows, columns], classes).cpu().numpy()
        placed = low + (vectors + trunk.stride * np.stack([columns, rows], axis=-1)[:, :, None, None]) / zoom
        presence = np.exp(log_odds[own, :, rows, columns]).sum(axis=-1)
        points = np.einsum("psm,csfmx->cfpx", self.tree.pooling, placed)
        return Candidates(points, terms @ self.weights, presence @ self.tree.pooling.sum(axis=2).T, terms)


def _least(costs: np.ndarray, count: int) -> np.ndarray:
    """Flat indices of the cheapest entries."""
    return np.argpartition(costs, min(count, costs.size) - 1, axis=None)[:count]


def _varied(inference: TreeInference, count: int) -> np.ndarray:
    """The best configuration for each of several places of each leaf.

    The best root states all lead to the same wrists, which leaves stitching nothing to choose from.
    """
    found = []
    for leaf in inference.leaves:
        totals = inference.totals(leaf)
        by_cell = totals.min(axis=0)
        states = []
        for _ in range(max(1, count // len(inference.leaves))):
            row, column = np.unravel_index(by_cell.argmin(), by_cell.shape)
            states.append(np.ravel_multi_index((totals[:, row, column].argmin(), row, column), totals.shape))
            by_cell[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2] = np.inf
        found.append(inference.complete(leaf, np.array(states)))
    return np.unique(np.concatenate(found), axis=0)
