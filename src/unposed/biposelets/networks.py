"""The two-stream networks, which classify every cell of a grid as background or as one biposelet."""

import math
from typing import ClassVar

import torch
from torch import Tensor, nn

from unposed.backbones import VGG16, VGG_STAGES, Normalise, ResNet18, pretrained, vgg_features
from unposed.biposelets.settings import Architecture

INITIAL_WEIGHT = 0.01


class Trunk(nn.Module):
    """Maps RGB frames (batch, height, width, 3) and flow (batch, height, width, 2) to a grid of features."""

    window: ClassVar[int]  # pixels that a pair's scale is resized to
    stride: ClassVar[int]
    patch: ClassVar[int]  # side of a training example
    first_cell: ClassVar[float]  # the pixel on which the first cell is centred
    cell_multiple: ClassVar[int]  # the grid's sides must be multiples of this
    channels: ClassVar[int]

    def load_imagenet(self) -> None:
        raise NotImplementedError


class TwoStreamVgg(Trunk):
    """The thesis's network. Its dense layers are convolutions, so one window gives one cell."""

    window, stride, patch, first_cell, cell_multiple, channels = 224, 32, 224, 111.5, 1, 4096

    def __init__(self) -> None:
        super().__init__()
        self.normalise = Normalise()
        self.rgb, self.motion = vgg_features(6, VGG_STAGES[:3]), vgg_features(2, VGG_STAGES[:3])
        self.joined = vgg_features(512, VGG_STAGES[3:])
        self.dense = nn.Sequential(
            *(nn.Conv2d(512, 4096, 7), nn.ReLU(inplace=True), nn.Dropout()),
            *(nn.Conv2d(4096, 4096, 1), nn.ReLU(inplace=True), nn.Dropout()),
        )

    def load_imagenet(self) -> None:
        weights = pretrained(VGG16)
        sources = {f"dense.{3 * number}": f"pre_logits.fc{number + 1}" for number in (0, 1)}
        for stream, first in (("rgb", 0), ("motion", 0), ("joined", len(self.rgb))):
            sources |= {
                f"{stream}.{number}": f"features.{first + number}" for number in range(len(getattr(self, stream)))
            }
        for name, own in self.state_dict().items():
            layer, _, kind = name.rpartition(".")
            given = weights[f"{sources[layer]}.{kind}"]
            if own.shape != given.shape:
                # Doubled inputs are stacked, so the filters are too, and halved to keep their response.
                given = (
                    torch.cat([given, given], dim=1) / 2 if own.shape[1] > given.shape[1] else given[:, : own.shape[1]]
                )
            own.copy_(given)

    def forward(self, first: Tensor, second: Tensor, flow: Tensor) -> Tensor:
        frames = torch.cat([self.normalise(first), self.normalise(second)], dim=1)
        # A pixel of flow weighs as much as a grey level, as it does in the thesis.
        motion = (flow * self.normalise.gain[:2]).permute(0, 3, 1, 2)
        return self.dense(self.joined(torch.cat([self.rgb(frames), self.motion(motion)], dim=1)))


def _unit(inputs: int, outputs: int, kernel: int = 3, stride: int = 1, dilation: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, dilation * (kernel // 2), dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class TwoStreamLight(Trunk):
    """ResNet-18 on each frame and a small flow stream. A cell sees the whole body, and is an eighth of a window."""

    window, stride, patch, first_cell, cell_multiple, channels = 32, 4, 128, 1.5, 4, 48

    def __init__(self) -> None:
        super().__init__()
        self.backbone = ResNet18()
        self.motion = nn.Sequential(_unit(2, 16, 5, stride=4), _unit(16, 32, stride=2))
        self.reduce = _unit(2 * 256, 128, 1)
        self.context = nn.ModuleList(_unit(128, 128, dilation=dilation) for dilation in (1, 2))
        self.fuse = nn.Sequential(
            _unit(2 * 128 + 32 + 128, 128, 1), _unit(128, 128), _unit(128, 4 * self.channels, 1), nn.PixelShuffle(2)
        )

    def load_imagenet(self) -> None:
        self.backbone.load_imagenet()

    def forward(self, first: Tensor, second: Tensor, flow: Tensor) -> Tensor:
        fine, coarse = self.backbone(torch.cat([first, second]))
        context = self.reduce(torch.cat(coarse.chunk(2), dim=1))
        for layer in self.context:
            context = context + layer(context)
        motion = self.motion(flow.permute(0, 3, 1, 2).to(fine.dtype))
        return self.fuse(torch.cat([*fine.chunk(2), motion, nn.functional.interpolate(context, scale_factor=2)], dim=1))


TRUNKS: dict[str, type[Trunk]] = {"light": TwoStreamLight, "vgg16": TwoStreamVgg}


class BiposeletNetwork(nn.Module):
    """A trunk, its classifier, and all else that a model learns.

    Class 0 is background, and a biposelet's class is 1 + subpose * types + type.
    """

    flat_centroids: Tensor  # torch cannot lay five axes out as channels last
    weights: Tensor  # bias, one for each subpose, then (a, b, c, d) for each edge
    usual_scale: Tensor  # of the training pairs, as a share of their height

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        tree, self.uses_flow = architecture.tree, architecture.flow
        subposes, slots = tree.members.shape
        classes = 1 + subposes * architecture.types
        self.trunk = TRUNKS[architecture.network]()
        self.classify = nn.Linear(self.trunk.channels, classes)
        nn.init.xavier_normal_(self.classify.weight)
        # Start from the share of a patch's cells that are background, so that it need not be learnt.
        self.classify.bias.data[0] = math.log(1 + classes * ((self.trunk.patch / self.trunk.window) ** 2 - 1) * 4)
        self.describe_cell, self.describe_class = nn.Linear(self.trunk.channels, 128), nn.Embedding(classes, 128)
        self.to_offsets = nn.Sequential(nn.ReLU(), nn.Linear(128, 128), nn.ReLU(), nn.Linear(128, 4 * slots))
        nn.init.normal_(self.describe_class.weight, std=0.3)
        self.register_buffer("flat_centroids", torch.zeros(subposes, architecture.types, 4 * slots))
        self.register_buffer(
            "weights", INITIAL_WEIGHT * torch.tensor([0.0] + [1] * subposes + [1, 0, 1, 0] * len(tree.edges))
        )
        self.register_buffer("usual_scale", torch.tensor(0.25))

    @property
    def centroids(self) -> Tensor:
        """(subposes, types, 2, slots, 2)."""
        return self.flat_centroids.unflatten(-1, (2, -1, 2))

    def forward(self, first: Tensor, second: Tensor, flow: Tensor) -> tuple[Tensor, Tensor]:
        """Features (batch, rows, columns, channels) and log-probabilities (batch, rows, columns, classes)."""
        features = self.trunk(first, second, flow * self.uses_flow).permute(0, 2, 3, 1)
        return features, self.classify(features).float().log_softmax(dim=-1)

    def offsets(self, features: Tensor, classes: Tensor) -> Tensor:
        """(..., 2, slots, 2) pixels from these classes' centroids to the points, given their cells' features."""
        offsets = self.to_offsets(self.describe_cell(features) + self.describe_class(classes))
        return offsets.float().unflatten(-1, (2, -1, 2)) * self.trunk.stride
