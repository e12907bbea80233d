"""A model of the paper's recipe. The starter finds the person, and the paper's regressor poses them."""

from dataclasses import replace
from itertools import islice
from typing import Self

import numpy as np
import torch

from unposed.model_card import ModelCard
from unposed.models import Model
from unposed.poses import Poses, arrange
from unposed.template.body import human
from unposed.template.model import load_starter
from unposed.template.paper.cropping import BLACK, tracked_squares
from unposed.template.paper.networks import PaperNetworks
from unposed.template.paper.parts import CANVAS
from unposed.template.paper.settings import Architecture
from unposed.template.tracked_crops import cut_frames, with_subject
from unposed.training.device import best_device
from unposed.video.crops import inside, resize, to_frame
from unposed.video.frames import Footage

_BATCH = 32


class PaperModel(Model):
    """It has no confidence of its own: the tracker's says whether each joint is in view."""

    method = "paper"
    reads_twice = True
    network: PaperNetworks

    @classmethod
    def build(cls, architecture: Architecture) -> Self:
        networks = PaperNetworks(architecture)
        return cls(cls.describe(human().skeleton.only(networks.parts.joints), architecture.model_dump()), networks)

    @classmethod
    def untrained(cls, card: ModelCard) -> Self:
        return cls(card, PaperNetworks(Architecture.parse(card.settings)))

    @torch.no_grad()
    def read_crops(self, crops: np.ndarray) -> np.ndarray:
        """Joints (batch, joints, 2) in the pixels of square RGB crops (batch, size, size, 3)."""
        matrices = self.network.extract(self._normalised(crops))[-1]
        return (self.network.parts.locate_joints(matrices).cpu().numpy() + 0.5) * crops.shape[1] / CANVAS - 0.5

    @torch.no_grad()
    def redraw(self, crops: np.ndarray, others: np.ndarray) -> np.ndarray:
        """The reconstructions of crops from others of the same scenes, as RGB uint8 at the networks' side."""
        redrawn = self.network.reconstruct(self.network.extract(self._normalised(crops))[-1], self._normalised(others))
        return self.network.normalise.undo(redrawn).cpu().numpy()

    def predict(self, footage: Footage, person_at: tuple[float, float] | None = None) -> Poses:
        track = load_starter().predict(footage, person_at)
        frames = with_subject(track)
        confidence = arrange(track.confidence, track.skeleton.joints, self.skeleton.joints)
        xy = np.full((*confidence.shape, 2), np.nan)
        if len(frames):
            side = self.network.architecture.side
            squares, _ = tracked_squares(track, frames)
            crops = (crop for _, crop in cut_frames(footage, frames, squares, side, BLACK))
            batches = iter(lambda: list(islice(crops, _BATCH)), [])
            xy[frames] = to_frame(
                np.concatenate([self.read_crops(np.stack(batch)) for batch in batches]), squares, side
            )
        seen = (confidence > 0) & inside(xy, track.size or (0, 0))
        return replace(
            track, skeleton=self.skeleton, xy=np.where(seen[..., None], xy, np.nan), confidence=confidence * seen
        )

    def _normalised(self, crops: np.ndarray) -> torch.Tensor:
        resized = np.stack([resize(crop, self.network.architecture.side) for crop in crops])
        self.network.to(best_device())
        return self.network.normalise(torch.from_numpy(resized).to(best_device()))
