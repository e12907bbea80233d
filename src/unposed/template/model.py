"""The default recipe's models."""

from functools import cached_property
from pathlib import Path
from typing import ClassVar, Self

import numpy as np
from torch import nn

from unposed import LARGE
from unposed.config import Settings
from unposed.errors import UnposedError
from unposed.model_card import ModelCard
from unposed.models import Model, load_model
from unposed.poses import Poses
from unposed.skeleton import Skeleton
from unposed.template.large_network import LargeNetwork
from unposed.template.network import PoseNetwork
from unposed.template.reader import Reader
from unposed.template.settings import Side, TrackingSettings
from unposed.template.tracking.sighting import WORTH_REFRAMING, look, settle
from unposed.template.tracking.track import track
from unposed.video.frames import Footage, Frame


class StoredSettings(Settings):
    """What a model's card keeps in ``settings``."""

    side: Side
    tracking: TrackingSettings = TrackingSettings()


class TemplateModel(Model):
    """A heatmap network, which also finds and follows its subject."""

    method = "template"
    network_type: ClassVar[type[PoseNetwork | LargeNetwork]] = PoseNetwork

    def __init__(self, card: ModelCard, network: nn.Module) -> None:
        super().__init__(card, network)
        self.settings = StoredSettings.parse(card.settings)

    @classmethod
    def untrained(cls, card: ModelCard) -> Self:
        return cls(card, cls.network_type(len(card.skeleton)))

    def reader(self) -> Reader:
        return Reader(self.network, self.skeleton, self.settings.side)

    @cached_property
    def _crop_reader(self) -> Reader:
        return self.reader()

    def read_crops(self, crops: np.ndarray) -> np.ndarray:
        """Joints (batch, joints, 2) in the pixels of square RGB crops (batch, size, size, 3), each read alone."""
        reader, size = self._crop_reader, crops.shape[1]
        frames = [Frame(index, 0.0, crop, (size, size)) for index, crop in enumerate(crops)]
        whole = look(reader, frames, [np.array([(size - 1) / 2, (size - 1) / 2, size])] * len(frames), mirror="both")
        framed = settle(reader, frames, whole, rounds=2, least_score=WORTH_REFRAMING, tolerance=0.08, mirror="both")
        return np.array([sighting.reading.xy for sighting in framed])

    def predict(self, footage: Footage, person_at: tuple[float, float] | None = None) -> Poses:
        return track(self.reader(), footage, self.settings.tracking, person_at)


class LargeModel(TemplateModel):
    """The same, on DINOv2: slower, and surer of arms in clutter."""

    method = "large"
    network_type = LargeNetwork


def load_starter(folder: Path | None = None) -> TemplateModel:
    """The packaged starter, or another model of the default recipe."""
    model = load_model(folder)
    if not isinstance(model, TemplateModel):
        raise UnposedError(f"{folder}: is a {model.method} model, and only a template model can be adapted")
    return model


def load_large(skeleton: Skeleton) -> Model:
    """The large model, to track clips for a starter of this skeleton to learn from."""
    if ModelCard.load(LARGE).skeleton != skeleton:
        raise UnposedError("The large model knows only the human skeleton, so it cannot teach this one.")
    return load_model(LARGE)
