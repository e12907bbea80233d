"""Self-training of a starter on a frame store."""

import copy
import logging
from pathlib import Path

import pandas as pd

from unposed.errors import UnposedError
from unposed.template.adaptation.guard import examine, hold_out, objections
from unposed.template.adaptation.lessons import Lessons, find_backdrops
from unposed.template.body import Template
from unposed.template.figures.painter import Painter
from unposed.template.model import TemplateModel
from unposed.template.reader import Reader
from unposed.template.settings import AdaptationSettings
from unposed.template.starter import HeatmapObjective
from unposed.training.checkpoints import Checkpoint, fingerprint
from unposed.training.loop import fit
from unposed.video.store import FrameStore

log = logging.getLogger(__name__)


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
    taught, held_out = hold_out(store, pairs)
    side = starter.settings.side
    lessons = Lessons(store, taught, Painter(template), find_backdrops(store), side, settings.least_confidence)
    network = copy.deepcopy(starter.network)
    identity = fingerprint(store.signature, pairs.to_numpy(int), template, settings, starter.network)
    history = fit(
        HeatmapObjective(network, settings.learning_rate, starter.skeleton),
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
    return type(starter)(card, starter.network if failed else network)
