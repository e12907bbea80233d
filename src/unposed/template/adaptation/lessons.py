"""Batches for adaptation: painted figures, and real frames labelled by the starter's own track."""

from dataclasses import dataclass

import cv2
import numpy as np

from unposed.poses import bounds
from unposed.template.adaptation.cropping import MARGIN
from unposed.template.figures.chance import Random, log_uniform
from unposed.template.figures.effects import cover
from unposed.template.figures.painter import Painter
from unposed.template.figures.sensor import degrade
from unposed.template.tracking.turning import upright_turns
from unposed.training.loop import Draw
from unposed.video.crops import PADDING, inside
from unposed.video.pairs import flip
from unposed.video.store import FrameStore

_BACKDROPS = 48
_SEARCHING = 0.25


@dataclass(frozen=True, eq=False)
class Lessons:
    """Half of each batch is figures, which keep the network honest, and half is stored frames."""

    store: FrameStore
    taught: np.ndarray  # the numbers of the crops to draw from
    painter: Painter
    backdrops: list[np.ndarray]
    side: int
    least_confidence: float

    def __call__(self, draw: Draw) -> dict[str, np.ndarray]:
        """``weights`` (batch, joints) is 0 for joints of real frames that are not taught."""
        rng, mirror_order = draw.rng, self.painter.rig.template.skeleton.mirror_order
        real = []
        for index in rng.choice(self.taught, max(1, draw.size // 2)):
            sure = self.store["confidence"][index, :, None] >= self.least_confidence
            frame = self.store.picture(index), np.where(sure, self.store["joints"][index], np.nan)
            real.append(self._disguise(rng, *(flip(*frame, mirror_order) if rng.random() < 0.5 else frame)))
        real_pictures, real_joints = map(np.stack, zip(*real, strict=True))
        pictures, joints = self.painter.paint(rng, draw.size - len(real), self.side, self.backdrops)
        taught = np.isfinite(real_joints[..., 0])
        real_joints[~inside(real_joints, (self.side, self.side))] = np.nan
        return {
            "pictures": np.concatenate([pictures, real_pictures]),
            "joints": np.concatenate([joints, real_joints], dtype=np.float32),
            "weights": np.concatenate([np.ones(joints.shape[:2]), taught], dtype=np.float32),
        }

    def _disguise(self, rng: Random, picture: np.ndarray, joints: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Make the frame harder than it was for the starter, so that there is something to learn."""
        middle = (len(picture) - 1) / 2
        # A search sees bodies from too near and too far, and the network must go on coping with that.
        zooms, drift = ((0.4, 2.0), 0.15) if rng.random() < _SEARCHING else ((0.75, 1.15), 0.04)
        zoom = self.side / len(picture) * MARGIN * log_uniform(rng, *zooms)
        # The tracker will show this body upright.
        (turns,) = upright_turns(self.painter.rig.template.skeleton, joints[None])
        matrix: np.ndarray = cv2.getRotationMatrix2D((middle, middle), rng.normal(90 * turns, 18), zoom)
        matrix[:, 2] += (self.side - 1) / 2 - middle + rng.normal(0, drift * self.side, 2)
        picture = cv2.warpAffine(picture, matrix, (self.side, self.side), borderValue=(PADDING,) * 3)
        if rng.random() < 0.4:
            cover(rng, picture)
        return degrade(rng, picture), joints @ matrix[:, :2].T + matrix[:, 2]


def find_backdrops(store: FrameStore) -> list[np.ndarray]:
    """The user's own backgrounds, to paint figures on: crops with the subject's columns taken out."""
    backdrops = []
    for index in np.unique(np.linspace(0, len(store) - 1, _BACKDROPS).astype(int)):
        (left, _), (right, _) = bounds(store["joints"][index])
        columns = np.arange(store.size)
        clear = (columns < left - 0.09 * store.size) | (columns > right + 0.09 * store.size)
        if clear.mean() > 0.35:
            sides = np.ascontiguousarray(store.picture(index)[:, clear])
            backdrops.append(cv2.copyMakeBorder(sides, 0, 0, 0, store.size - sides.shape[1], cv2.BORDER_REFLECT))
    return backdrops
