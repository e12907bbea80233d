"""Training the paper's networks on pairs of stored crops."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch.optim import Optimizer

from unposed.backbones import pretrained
from unposed.errors import UnposedError
from unposed.template.paper.losses import PerceptualLoss, anchor_loss, boundary_loss
from unposed.template.paper.model import PaperModel
from unposed.template.paper.networks import PaperNetworks
from unposed.template.paper.settings import PaperSettings
from unposed.training.checkpoints import Checkpoint, fingerprint
from unposed.training.loop import Batch, Draw, Objective, fit, seeded
from unposed.video.crops import resize
from unposed.video.pairs import pairs_in_groups
from unposed.video.store import FrameStore


class Reconstruction(Objective):
    """Redraw a frame from its parts and a second frame, while the parts stay joined and in view."""

    def __init__(self, networks: PaperNetworks, perceptual: PerceptualLoss, settings: PaperSettings) -> None:
        super().__init__()
        self.networks, self.perceptual, self.settings = networks, perceptual, settings

    def optimizers(self) -> list[Optimizer]:
        return [torch.optim.Adam(self.networks.parameters(), self.settings.learning_rate, fused=True)]

    def rate(self, step: int, share_done: float) -> float:
        return 1.0

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        networks, settings = self.networks, self.settings
        frames, others = networks.normalise(batch["first"]), networks.normalise(batch["second"])
        if not settings.loop.channels_last:
            frames, others = frames.contiguous(), others.contiguous()
        steps = networks.extract(frames)
        redrawn = networks.reconstruct(steps[-1], others)
        anchors = [networks.parts.move_anchors(matrices) for matrices in steps]
        losses = {
            "perceptual": self.perceptual(redrawn, frames),
            "mse": (redrawn.float() - frames).square().mean(),
            "anchor": torch.stack([anchor_loss(step, networks.parts.meetings) for step in anchors]).sum(),
            "boundary": torch.stack([boundary_loss(step) for step in anchors]).sum(),
        }
        weights = (1, float(networks.architecture.variant.mse), settings.anchor_weight, settings.boundary_weight)
        total = torch.stack([weight * loss for weight, loss in zip(weights, losses.values(), strict=True)]).sum()
        return {"loss": total, **losses}


@lru_cache(maxsize=2)
def _shuffled(count: int, seed: int, epoch: int) -> np.ndarray:
    return np.random.default_rng([seed, epoch]).permutation(count)


@dataclass(frozen=True, eq=False)
class PairBatches:
    """Epochs of shuffled pairs, each without its last, incomplete batch. No stored joint is read."""

    store: FrameStore
    pairs: np.ndarray  # (pairs, 3) first, second, flipped
    settings: PaperSettings

    def __call__(self, draw: Draw) -> dict[str, np.ndarray]:
        loop, count = self.settings.loop, len(self.pairs)
        epoch, start = divmod(draw.first, max(1, count // loop.batch_size) * loop.batch_size)
        rows = _shuffled(count, loop.seed, epoch).take(np.arange(start, start + draw.size), mode="wrap")
        pictures = np.empty((2, draw.size, self.settings.side, self.settings.side, 3), dtype=np.uint8)
        for row, (*indices, flipped) in enumerate(self.pairs[rows]):
            for place, index in enumerate(indices):
                picture = resize(self.store.picture(index), self.settings.side)
                pictures[place, row] = cv2.flip(picture, 1) if flipped else picture
        return {"first": pictures[0], "second": pictures[1]}


def make_pairs(store: FrameStore, settings: PaperSettings) -> pd.DataFrame:
    rng = np.random.default_rng(settings.loop.seed)
    flip = settings.architecture.variant.flip
    return pd.concat([pairs_in_groups(store["group"], flip, rng) for _ in range(settings.pairings)], ignore_index=True)


def train_paper(
    store: FrameStore, pairs: pd.DataFrame, settings: PaperSettings, checkpoint: Path | None = None
) -> PaperModel:
    """The model as it stands after the last step."""
    if pairs.empty:
        raise UnposedError(f"No two frames of {', '.join(store.names[:5])} share a background, so there are no pairs.")
    loop = settings.loop
    if settings.epochs:
        loop = loop.changed({"steps": settings.epochs * max(1, len(pairs) // loop.batch_size)})
    with seeded(loop.seed):
        model = PaperModel.build(settings.architecture)
    if settings.start_at_template:
        model.network.start_at_template()
    table = pairs[["first", "second", "flipped"]].to_numpy(np.int64)
    perceptual = PerceptualLoss(pretrained(settings.perceptual_weights), settings.piecemeal)
    history = fit(
        Reconstruction(model.network, perceptual, settings),
        PairBatches(store, table, settings),
        loop,
        Checkpoint(checkpoint, fingerprint(store.signature, table, settings)) if checkpoint else None,
        title=f"Training the {settings.row} row",
    )
    return PaperModel(model.card.with_training(settings=settings.model_dump(), history=history), model.network)
