"""The default recipe's network: a crop in, one heatmap per joint out."""

from functools import cache

import torch
from torch import Tensor, nn

from unposed.backbones import ResNet18

STRIDE = 4
_CONTEXT_WIDTH = 192
_DETAIL_WIDTH = 96
_HEADS = 4


class _Attention(nn.Module):
    """A transformer layer. Written out, it trains faster on a CPU than the fused kernel does."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.project = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.merge = nn.Linear(width, width)
        self.mix = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
        )

    def forward(self, tokens: Tensor) -> Tensor:
        queries, keys, values = self.project(tokens).unflatten(-1, (3, _HEADS, -1)).permute(2, 0, 3, 1, 4)
        attention = (queries * queries.shape[-1] ** -0.5 @ keys.transpose(-1, -2)).softmax(-1)
        tokens = tokens + self.merge((attention @ values).transpose(1, 2).flatten(2))
        return tokens + self.mix(tokens)


def refinement(width: int) -> nn.Sequential:
    """The last block before the heatmaps, which hides the seams between tokens."""
    convolution = nn.Conv2d(width, width, 3, padding=1, bias=False)
    return nn.Sequential(nn.ReLU(), convolution, nn.BatchNorm2d(width), nn.ReLU(inplace=True))


class PoseNetwork(nn.Module):
    """ResNet-18, attention over the whole body at stride 16, and detail from stride 8."""

    def __init__(self, joints: int) -> None:
        super().__init__()
        self.backbone = ResNet18()
        self.reduce = nn.Sequential(nn.Conv2d(256, _CONTEXT_WIDTH, 1, bias=False), nn.BatchNorm2d(_CONTEXT_WIDTH))
        self.place = nn.Linear(16, _CONTEXT_WIDTH)
        self.context = nn.Sequential(*(_Attention(_CONTEXT_WIDTH) for _ in range(3)), nn.LayerNorm(_CONTEXT_WIDTH))
        self.spread = nn.Linear(_CONTEXT_WIDTH, 4 * _DETAIL_WIDTH)
        self.detail = nn.Conv2d(128, _DETAIL_WIDTH, 1)
        self.refine = refinement(_DETAIL_WIDTH)
        self.to_heatmaps = nn.Conv2d(_DETAIL_WIDTH, 4 * joints, 1)
        self.to_absence = nn.Linear(_CONTEXT_WIDTH, joints)

    def forward(self, crops: Tensor) -> Tensor:
        """Square RGB crops (batch, side, side, 3) in 0..255 to logits (batch, joints, cells + 1).

        ``side`` is a multiple of 16. The cells are ``STRIDE`` pixels wide, row by row, and the last
        logit stands for "not in this picture".
        """
        fine, coarse = self.backbone(crops)
        cells = coarse.shape[-1]
        tokens = self.reduce(coarse).flatten(2).transpose(1, 2)
        tokens = self.context(tokens + self.place(_waves(cells, tokens.device).to(tokens.dtype)))
        context = self.spread(tokens).unflatten(1, (cells, cells)).permute(0, 3, 1, 2)
        features = self.refine(nn.functional.pixel_shuffle(context, 2) + self.detail(fine))
        heatmaps = nn.functional.pixel_shuffle(self.to_heatmaps(features), 2)
        return torch.cat([heatmaps.flatten(2), self.to_absence(tokens.mean(1))[..., None]], dim=-1).float()


@cache
@torch.inference_mode(False)
def _waves(cells: int, device: torch.device) -> Tensor:
    """(cells * cells, 16) code for each cell's place as a share of the crop, whatever the crop's size."""
    line = (torch.arange(cells, device=device) + 0.5) / cells
    phases = torch.cartesian_prod(line, line)[..., None] * torch.pi * torch.arange(1, 5, device=device)
    return torch.cat([phases.sin(), phases.cos()], dim=-1).flatten(1)
