"""Running the network on crops, as fast as the hardware allows."""

import copy
from itertools import cycle

import cv2
import numpy as np
import torch
from torch import nn

from unposed.backbones import fold
from unposed.skeleton import Skeleton
from unposed.template.heatmaps import Reading, mirror_probabilities, read_heatmaps
from unposed.template.large_network import LargeNetwork
from unposed.template.network import PoseNetwork
from unposed.template.quantised import QuantisedResNet18
from unposed.training.device import best_device, gains_from_bfloat16, gains_from_int8
from unposed.training.lanes import Lanes

_BATCH = 16  # on a CPU, larger batches fall out of the cache


class Reader:
    """A frozen copy of a network, with its normalisations folded away, in the narrowest numbers that are fast."""

    def __init__(self, network: nn.Module, skeleton: Skeleton, side: int) -> None:
        self.skeleton, self.side = skeleton, side
        self._device = best_device()
        self.lanes = Lanes(self._device)
        precision = torch.bfloat16 if gains_from_bfloat16(self._device) else torch.float32
        self._network = copy.deepcopy(network).eval().requires_grad_(False)
        if isinstance(self._network, PoseNetwork) and gains_from_int8(self._device):
            self._network.add_module("backbone", QuantisedResNet18(self._network.backbone, precision))
        if isinstance(self._network, LargeNetwork):
            self._network.merge_changes()
        fold(self._network).requires_grad_(False)
        self._network.to(self._device, precision, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._pairs = torch.from_numpy(skeleton.pair_indices(skeleton.mirror_pairs)).to(self._device)
        self._mirror_order = torch.from_numpy(skeleton.mirror_order).to(self._device)

    @torch.inference_mode()
    def read(self, crops: np.ndarray, mirror: bool | np.ndarray = False) -> Reading:
        """Joints, in crop pixels, of RGB uint8 crops (batch, side, side, 3).

        With ``mirror`` true, each crop is also shown mirrored and the two answers are averaged. As a
        mask (batch,), it picks the crops that are shown only mirrored.
        """
        twice = mirror is True
        flipped = np.repeat([False, True], len(crops)) if twice else np.broadcast_to(mirror, len(crops))
        shown = np.stack(
            [cv2.flip(crop, 1) if flip else crop for crop, flip in zip(cycle(crops), flipped, strict=False)]
        )
        parts = torch.from_numpy(shown).to(self._device).split(_BATCH if self._device.type == "cpu" else 512)
        probabilities = torch.cat([self._network(part) for part in parts]).softmax(-1)
        turned = np.flatnonzero(flipped)
        probabilities[turned] = mirror_probabilities(probabilities[turned], self._mirror_order)
        return read_heatmaps(probabilities.unflatten(0, (-1, len(crops))).mean(dim=0), self._pairs)
