"""The pose extractor and the reconstructor."""

import itertools
import math

import torch
from torch import Tensor, nn

from unposed.backbones import Normalise
from unposed.template.paper.parts import Parts
from unposed.template.paper.settings import Architecture
from unposed.template.paper.transforms import output_count, part_matrices


def _block(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    # The normalisation would cancel a bias.
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding=1, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.LeakyReLU(inplace=True))


class _Double(nn.Module):
    def forward(self, features: Tensor) -> Tensor:
        if torch.compiler.is_compiling():
            return double_by_stencil(features)
        # CUDA's mixed precision would run this in float32, on the largest tensors of all.
        with torch.autocast(features.device.type, enabled=False):
            return nn.functional.interpolate(features, scale_factor=2, mode="bilinear")


def double_by_stencil(features: Tensor) -> Tensor:
    """Bilinear doubling of (batch, channels, height, width), as sums of neighbours.

    Compiled, ``interpolate`` takes its gradient by atomic additions, which are a third of a step's time on a GPU.
    """
    features = features.permute(0, 2, 3, 1)
    for axis in (1, 2):
        size = features.shape[axis]
        padded = torch.cat([features.narrow(axis, 0, 1), features, features.narrow(axis, size - 1, 1)], axis)
        halves = [features.lerp(padded.narrow(axis, start, size), 0.25) for start in (0, 2)]
        features = torch.stack(halves, axis + 1).flatten(axis, axis + 1)
    return features.permute(0, 3, 1, 2)


class PaperNetworks(nn.Module):
    """At side 256 and width 32 these are the paper's networks; a smaller side has fewer halvings."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        self.architecture = architecture
        side, width = architecture.side, architecture.width
        self.parts = Parts(architecture.variant.arms_down)
        self.normalise = Normalise()

        halvings = round(math.log2(side / 4))
        widths = [min(width * 2**level, 16 * width) for level in range(halvings + 1)]
        cells = math.ceil(side / 2**halvings) + 2  # the authors pad their 1 x 1 convolution
        self.regressor = nn.Sequential(
            *_descent(3, widths),
            _block(widths[-1], 8 * width, kernel=1),
            nn.Flatten(),
            nn.Linear(8 * width * cells**2, 16 * width),
            nn.BatchNorm1d(16 * width),
            nn.LeakyReLU(inplace=True),
        )
        self.to_parameters = nn.Linear(16 * width, output_count(self.parts, architecture.variant))

        # It must see only a part of the picture at once, or nothing would tie the heatmaps to the body's place.
        widths = [width * 2**level for level in range(max(1, halvings - 3) + 1)]
        self.reconstructor = nn.Sequential(*_descent(3 + len(self.parts), widths))
        for channels in widths[:0:-1]:
            self.reconstructor.extend([_block(channels, channels), _Double(), _block(channels, channels // 2)])
        self.reconstructor.append(nn.Conv2d(width, 3, 3, padding=1))

    def start_at_template(self) -> None:
        nn.init.zeros_(self.to_parameters.weight)
        nn.init.zeros_(self.to_parameters.bias)

    def extract(self, frames: Tensor) -> list[Tensor]:
        """Normalised frames (batch, 3, side, side) to the parts' matrices after each step."""
        features = self.regressor(frames)
        with torch.autocast(frames.device.type, enabled=False):
            return part_matrices(self.to_parameters(features.float()), self.parts, self.architecture.variant)

    def reconstruct(self, matrices: Tensor, others: Tensor) -> Tensor:
        """Redraw normalised frames from their parts and from other frames of the same scenes."""
        return self.reconstructor(torch.cat([others, self.parts.render(matrices, self.architecture.side)], dim=1))


def _descent(inputs: int, widths: list[int]) -> list[nn.Module]:
    layers: list[nn.Module] = [_block(inputs, widths[0])]
    for narrow, wide in itertools.pairwise(widths):
        layers += [_block(narrow, narrow), _block(narrow, wide, stride=2)]
    return layers
