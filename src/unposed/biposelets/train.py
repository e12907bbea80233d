"""Training the network on patches round the positive and negative crops."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch.optim import Optimizer

from unposed.biposelets.clustering import nearest
from unposed.biposelets.crops import BACKGROUND, crop_points, linear_maps
from unposed.biposelets.model import BiposeletModel
from unposed.biposelets.networks import TRUNKS, BiposeletNetwork
from unposed.biposelets.pair_store import PairStore, Role
from unposed.biposelets.settings import BiposeletSettings
from unposed.training.checkpoints import Checkpoint, fingerprint
from unposed.training.loop import Batch, Draw, Objective, fit, seeded
from unposed.training.optimizers import muon_with_adamw

_CLEAR = 0.25  # windows from a subpose's centre beyond which a cell is background


@dataclass(frozen=True, eq=False)
class Patches:
    """The thesis's patch is one window, and has one label. A larger patch has a label for every cell."""

    pairs: PairStore
    crops: pd.DataFrame
    centroids: np.ndarray

    def __call__(self, draw: Draw) -> dict[str, np.ndarray]:
        """``cells``, ``classes`` and ``vectors`` list each patch's positives, with class 0 for none."""
        settings, tree = self.pairs.settings, self.pairs.settings.tree
        trunk = TRUNKS[settings.network]
        crops = self.crops.iloc[draw.rng.integers(len(self.crops), size=draw.size)]
        middle = (trunk.patch - 1) / 2
        patches = [
            self.pairs[pair].warp(linear, middle - linear @ centre, (trunk.patch, trunk.patch))
            for pair, centre, linear in zip(
                crops["pair"], crops[["x", "y"]].to_numpy(), linear_maps(crops, trunk.window), strict=True
            )
        ]
        frames = [(patch.first, patch.second) for patch in patches]
        first, second = np.array(
            [_recolour(draw.rng, *pair) for pair in frames] if settings.examples.recolour else frames
        ).swapaxes(0, 1)

        line = np.arange(trunk.first_cell, trunk.patch - trunk.first_cell, trunk.stride) - middle
        grid = np.stack(np.meshgrid(line, line), axis=-1).reshape(-1, 2)
        points = crop_points(self.pairs, crops)
        distance = np.abs(tree.centres(points)[:, :, None] - grid).max(axis=-1)  # (batch, subposes, cells)
        if len(grid) == 1:
            shown = crops["subpose"].to_numpy()[:, None]
            cells = np.zeros((*distance.shape[:2], 1), dtype=np.int64)
            positive, background = (shown == np.arange(len(tree.subposes)))[..., None], shown == BACKGROUND
        else:
            cells = np.argpartition(np.nan_to_num(distance, nan=np.inf), 4)[..., :4]
            positive = np.take_along_axis(distance, cells, axis=-1) < trunk.stride
            # An unlabelled subpose could be anywhere near the labelled ones.
            clear = np.where(np.isnan(distance).any(axis=(1, 2)), 2, _CLEAR) * trunk.window
            background = ~(distance <= clear[:, None, None]).any(axis=1)
        vectors = np.nan_to_num(tree.split(points)[:, :, None] - grid[cells][..., None, None, :])
        classes = np.zeros(cells.shape, dtype=np.int64)
        for subpose, (means, filled) in enumerate(zip(self.centroids, tree.filled, strict=True)):
            types, _ = nearest(vectors[:, subpose].reshape(-1, *means.shape[1:]), means, filled)
            classes[:, subpose] = 1 + subpose * settings.types + types.reshape(draw.size, -1)
        return {
            "first": np.ascontiguousarray(first),
            "second": np.ascontiguousarray(second),
            "flow": np.array([patch.flow for patch in patches]),
            "background": background,
            "cells": cells,
            "classes": classes * positive,
            "vectors": vectors.astype(np.float32),
        }


def _recolour(rng: np.random.Generator, *frames: np.ndarray) -> list[np.ndarray]:
    """The same random change of colours in each frame, so that clothes are not learnt by heart."""
    mixing = np.eye(3)[rng.permutation(3)] if rng.random() < 0.4 else np.eye(3)
    mixing = mixing + rng.uniform(-0.3, 1) * rng.random() * (1 / 3 - mixing)
    curve = np.linspace(0, 1, 256)[:, None] ** np.exp(rng.normal(0, 0.3)) * np.exp(
        rng.normal(0, 0.2) + rng.normal(0, 0.06, 3)
    )
    curve = np.clip(255 * (1 - curve if rng.random() < 0.1 else curve), 0, 255).astype(np.uint8)[None]
    return [cv2.LUT(cv2.transform(frame, mixing), curve) for frame in frames]


class Classification(Objective):
    """Cross-entropy over the labelled cells, and the error of the offsets where they are used."""

    def __init__(self, network: BiposeletNetwork, settings: BiposeletSettings) -> None:
        super().__init__()
        self.network, self.settings = network, settings
        self._as_thesis = settings.network == "vgg16"
        self.max_gradient_norm = None if self._as_thesis else 5.0
        for head in (network.describe_cell, network.describe_class, network.to_offsets):
            head.requires_grad_(settings.offsets)

    def optimizers(self) -> list[Optimizer]:
        rate = self.settings.learning_rate
        if self._as_thesis:
            return [torch.optim.SGD(self.network.parameters(), rate, momentum=0.9, nesterov=True)]
        return muon_with_adamw(self.network, rate, outputs=("classify", "describe_class", "to_offsets.3"))

    def rate(self, step: int, share_done: float) -> float:
        return 1 / (1 + 1e-5 * step) if self._as_thesis else super().rate(step, share_done)

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        network, classes, cells = self.network, batch["classes"], batch["cells"]
        features, log_odds = (grid.flatten(1, 2) for grid in network(batch["first"], batch["second"], batch["flow"]))
        patches = torch.arange(len(cells), device=cells.device)[:, None, None]
        positive, at_cells = classes > 0, log_odds[patches, cells]
        surprise = (
            -(at_cells.gather(-1, classes[..., None])[..., 0] * positive).sum()
            - (log_odds[..., 0] * batch["background"]).sum()
        )
        labels = len(cells) if log_odds.shape[1] == 1 else classes.numel()
        losses = {"classes": surprise / labels}
        if self.settings.offsets:
            # The offsets must also mend the type that the network itself would choose.
            subposes, types = network.centroids.shape[:2]
            own = torch.arange(subposes, device=cells.device)
            likeliest = (
                at_cells[..., 1:].unflatten(-1, (subposes, types)).argmax(-1).diagonal(dim1=1, dim2=3).transpose(1, 2)
            )
            both = torch.stack([classes.clamp(min=1), 1 + own[:, None] * types + likeliest])
            placed = network.centroids.flatten(0, 1)[both - 1] + network.offsets(features[patches, cells], both)
            error = (placed - batch["vectors"]).abs().mean(dim=(0, -3, -2, -1)) / network.trunk.stride
            losses["offsets"] = 4 * (error * positive).sum() / labels
        return {"loss": torch.stack(list(losses.values())).sum(), **losses}


def train_network(
    pairs: PairStore,
    positives: pd.DataFrame,
    negatives: pd.DataFrame,
    centroids: np.ndarray,
    checkpoint: Path | None = None,
) -> BiposeletModel:
    """A model whose network is trained, and whose tree still has the initial weights."""
    settings, crops = pairs.settings, pd.concat([positives, negatives], ignore_index=True)
    with seeded(settings.loop.seed):
        model = BiposeletModel.build(settings.architecture)
    network, training = model.network, pairs.having(Role.TRAINING)
    if settings.imagenet:
        network.trunk.load_imagenet()
    network.centroids.copy_(torch.from_numpy(centroids.copy()))
    network.usual_scale.fill_(float(np.median(pairs.scales[training] / pairs.sizes[training, 1])))
    # What happens after this stage does not make its checkpoint stale.
    relevant = settings.model_dump(exclude={"svm": True, "labelled_crop": True, "detection": True})
    identity = fingerprint(pairs.store.signature, crops.to_numpy(float).round(4), centroids.round(4), relevant)
    history = fit(
        Classification(network, settings),
        Patches(pairs, crops, centroids),
        settings.loop,
        Checkpoint(checkpoint, identity) if checkpoint else None,
        title="Learning biposelets",
    )
    return BiposeletModel(model.card.with_training(history, settings=settings.model_dump()), network)
