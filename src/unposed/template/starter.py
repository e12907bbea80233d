"""The starter: a network taught by painted figures alone."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim import Optimizer

from unposed.skeleton import Skeleton
from unposed.template.body import Template
from unposed.template.figures.painter import Painter
from unposed.template.heatmaps import heatmap_loss, pooled
from unposed.template.model import LargeModel, TemplateModel
from unposed.template.network import PoseNetwork
from unposed.template.replay import Replay
from unposed.template.settings import StarterSettings
from unposed.training.checkpoints import Checkpoint, fingerprint
from unposed.training.loop import Batch, Draw, Objective, fit, seeded
from unposed.training.optimizers import muon_with_adamw


class HeatmapObjective(Objective):
    """Put each heatmap where the joint is, and a mirror pair's two on both places, whichever is the left."""

    max_gradient_norm = 3.0
    twins: Tensor

    def __init__(
        self, network: nn.Module, learning_rate: float, skeleton: Skeleton, replay: Replay | None = None
    ) -> None:
        super().__init__()
        self.network, self.learning_rate, self.replay = network, learning_rate, replay
        self.register_buffer("twins", torch.from_numpy(skeleton.mirror_order), persistent=False)

    def optimizers(self) -> list[Optimizer]:
        return muon_with_adamw(self.network, self.learning_rate, outputs=("to_", "place", "encoder"))

    def prepare(self, batch: Batch) -> Batch:
        return self.replay(batch, self.twins) if self.replay else batch

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        """The batch has ``pictures`` and ``joints``, and may have ``weights`` (batch, joints)."""
        logits, joints = self.network(batch["pictures"]), batch["joints"]
        losses = (heatmap_loss(logits, joints) + heatmap_loss(pooled(logits, self.twins), joints)) / 2
        return {"loss": (losses * batch.get("weights", 1)).mean()}


@dataclass(frozen=True)
class _Figures:
    painter: Painter
    settings: StarterSettings

    def __call__(self, draw: Draw) -> dict[str, np.ndarray]:
        settings = self.settings
        side = settings.early_side if draw.step < settings.early_steps else settings.side
        side = round(side * settings.oversize) if settings.showings > 1 else side
        pictures, joints = self.painter.paint(draw.rng, -(-draw.size // settings.showings), side)
        return {"pictures": pictures, "joints": joints}


def train_starter(
    template: Template, settings: StarterSettings, checkpoint: Path | None = None, kin: nn.Module | None = None
) -> TemplateModel:
    """Train a network on painted figures of ``template``, from public weights or from another body's network."""
    kind = LargeModel if settings.large else TemplateModel
    with seeded(settings.loop.seed):
        network = kind.network_type(len(template.skeleton))
    if kin is not None:
        hidden = {name: weight for name, weight in kin.state_dict().items() if not name.startswith("to_")}
        network.load_state_dict(hidden, strict=False)
    if isinstance(network, PoseNetwork):
        network.backbone.layer1.requires_grad_(settings.thaw)
        if settings.imagenet and kin is None:
            network.backbone.load_imagenet()
    replay = Replay(settings.showings, settings.oversize) if settings.showings > 1 else None
    history = fit(
        HeatmapObjective(network, settings.learning_rate, template.skeleton, replay),
        _Figures(Painter(template), settings),
        settings.loop,
        Checkpoint(checkpoint, fingerprint(template, settings, kin)) if checkpoint else None,
        title="Learning from figures",
    )
    card = kind.describe(template.skeleton, {"side": settings.side})
    return kind(card.with_training(history, settings=settings.model_dump()), network)
