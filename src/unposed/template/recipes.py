"""The three steps from tracked clips to a model, by the default recipe or by the paper's."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from unposed.models import Model
from unposed.poses import Poses
from unposed.template.adaptation import cropping as default_cropping
from unposed.template.adaptation.adapt import adapt
from unposed.template.body import Template
from unposed.template.model import TemplateModel
from unposed.template.paper import cropping as paper_cropping
from unposed.template.paper.settings import PaperSettings
from unposed.template.paper.train import make_pairs, train_paper
from unposed.template.settings import AdaptationSettings
from unposed.video.clips import Clip
from unposed.video.pairs import pairs_in_time
from unposed.video.store import FrameStore, StorePlan

Recipe = AdaptationSettings | PaperSettings


def plan_crops(clips: list[Clip], tracks: Mapping[str, Poses], recipe: Recipe) -> StorePlan:
    if isinstance(recipe, PaperSettings):
        return paper_cropping.plan_crops(clips, tracks, recipe.side)
    return default_cropping.plan_crops(clips, tracks, recipe.frames)


def pair_crops(store: FrameStore, recipe: Recipe) -> pd.DataFrame:
    return make_pairs(store, recipe) if isinstance(recipe, PaperSettings) else pairs_in_time(store, recipe.pair_seconds)


def train(
    starter: TemplateModel,
    template: Template,
    store: FrameStore,
    pairs: pd.DataFrame,
    recipe: Recipe,
    checkpoint: Path | None,
) -> Model:
    if isinstance(recipe, PaperSettings):
        return train_paper(store, pairs, recipe, checkpoint)
    return adapt(starter, template, store, pairs, recipe, checkpoint)
