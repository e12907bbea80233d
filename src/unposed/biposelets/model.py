"""A biposelet model."""

from typing import Self

from unposed.biposelets.detector import Detector
from unposed.biposelets.networks import BiposeletNetwork
from unposed.biposelets.sequence import follow
from unposed.biposelets.settings import Architecture
from unposed.biposelets.stitching import assemble
from unposed.model_card import ModelCard
from unposed.models import Model, checked_frames, closing_notes
from unposed.poses import Poses
from unposed.video.frames import LONGEST_SIDE, Footage


class BiposeletModel(Model):
    method = "biposelets"
    network: BiposeletNetwork

    def __init__(self, card: ModelCard, network: BiposeletNetwork) -> None:
        super().__init__(card, network)
        self.architecture = Architecture.parse(card.settings)

    @classmethod
    def build(cls, architecture: Architecture) -> Self:
        return cls.untrained(cls.describe(architecture.tree.skeleton, architecture.model_dump()))

    @classmethod
    def untrained(cls, card: ModelCard) -> Self:
        return cls(card, BiposeletNetwork(Architecture.parse(card.settings)))

    def detector(self) -> Detector:
        return Detector(self.network, self.architecture)

    def predict(self, footage: Footage, person_at: tuple[float, float] | None = None) -> Poses:
        company: list[int] = []
        steps = follow(self.detector(), checked_frames(footage, LONGEST_SIDE, person_at), person_at, company)
        poses = assemble(steps, self.skeleton, self.architecture.detection)
        return closing_notes(poses, footage, person_at, bool(company))
