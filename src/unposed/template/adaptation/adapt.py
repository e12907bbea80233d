"""Self-training of a starter on a frame store."""

import copy
import logging
import math
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from unposed.errors import UnposedError
from unposed.template.adaptation.guard import examine, hold_out, objections
from unposed.template.adaptation.lessons import Lessons, find_backdrops
from unposed.template.body import Template
from unposed.template.figures.painter import Painter
from unposed.template.heatmaps import heatmap_loss
from unposed.template.model import TemplateModel
from unposed.template.network import PoseNetwork
from unposed.template.reader import Reader
from unposed.template.settings import AdaptationSettings
from unposed.template.starter import FigureObjective
from unposed.training.checkpoints import Checkpoint, fingerprint
from unposed.training.loop import Batch, fit
from unposed.video.store import FrameStore

log = logging.getLogger(__name__)


class _LessonObjective(FigureObjective):
    """Real frames teach where a mirror pair is, and only figures teach which of the two is the left.

    The starter's sides can be wrong for most of a clip, and teaching them would spread that to the rest.
    """

    def __init__(self, network: PoseNetwork, learning_rate: float, mirror_order: np.ndarray) -> None:
        super().__init__(network, learning_rate)
        self._twins = mirror_order.tolist()

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        logits, joints, weights, twins = self.network(batch["pictures"]), batch["joints"], batch["weights"], self._twins
        named = heatmap_loss(logits, joints) * weights
        swapped = heatmap_loss(logits[:, twins], joints) * weights
        # A pair's loss under the likelier naming, shared between its two joints.
        either = (math.log(2) - torch.logaddexp(-named - named[:, twins], -swapped - swapped[:, twins])) / 2
        return {"loss": torch.where(batch["real"][:, None], either, named).mean()}


def adapt(
    starter: TemplateModel,
    template: Template,
    store: FrameStore,
    pairs: pd.DataFrame,
    settings: AdaptationSettings,
    checkpoint: Path | None = None,
) -> TemplateModel:
    """A model adapted to the stored frames; or the starter's own weights, if the guard objects."""
    if template.skeleton != starter.skeleton:
        raise UnposedError("The template's skeleton is not the starter's.")
    if pairs.empty:
        raise UnposedError(f"The subject is never seen in two frames together in {', '.join(store.names[:5])}.")
    taught, held_out = hold_out(pairs)
    side = starter.settings.side
    lessons = Lessons(store, taught, Painter(template), find_backdrops(store), side, settings.least_confidence)
    network = copy.deepcopy(starter.network)
    identity = fingerprint(store.signature, pairs.to_numpy(int), template, settings, starter.network)
    history = fit(
        _LessonObjective(network, settings.learning_rate, starter.skeleton.mirror_order),
        lessons,
        settings.loop,
        Checkpoint(checkpoint, identity) if checkpoint else None,
        title="Adapting",
    )

    before, after = (
        examine(Reader(net, starter.skeleton, side), lessons, held_out) for net in (starter.network, network)
    )
    failed = objections(before, after) if settings.guard else []
    if failed:
        log.warning("Adaptation made the model worse (%s), so the starter's weights are kept.", "; ".join(failed))
    guard = {"starter": before, "adapted": after, "objections": failed}
    card = starter.card.with_training(history, settings=settings.model_dump(), clips=store.names, guard=guard)
    return TemplateModel(card, starter.network if failed else network)
