"""The paper's losses. Anchors are (batch, anchors, 2) in pixels of the 256-pixel canvas."""

import torch
from torch import Tensor, nn

from unposed.backbones import VGG_STAGES, vgg_features
from unposed.template.paper.parts import CANVAS

# The authors average over homogeneous coordinates, and their weights are tuned to that.
_COORDINATES = 3
_PIXELS_AT_ONCE = 256 * 256


def anchor_loss(anchors: Tensor, meetings: Tensor) -> Tensor:
    """Squared gaps, in crop sides, between the anchors (pairs, 2) that should meet."""
    gaps = (anchors[:, meetings[:, 0]] - anchors[:, meetings[:, 1]]) / CANVAS
    return gaps.square().sum(dim=(1, 2)).mean() / _COORDINATES


def boundary_loss(anchors: Tensor) -> Tensor:
    """Each coordinate outside the crop costs its whole distance from the middle: a jump, not a hinge."""
    distance = (2 * anchors / CANVAS - 1).abs()
    return (distance * (distance > 1)).sum(dim=(1, 2)).mean() / _COORDINATES


class PerceptualLoss(nn.Module):
    """Mean absolute difference of frozen VGG features at relu3_2, where VGG-16 and VGG-19 are laid out alike."""

    def __init__(self, weights: dict[str, Tensor], piecemeal: bool = False) -> None:
        super().__init__()
        self.piecemeal = piecemeal
        self.features = vgg_features(3, VGG_STAGES[:3])[:14].requires_grad_(False)
        self.features.load_state_dict({name: weights[f"features.{name}"] for name in self.features.state_dict()})

    def forward(self, redrawn: Tensor, frames: Tensor) -> Tensor:
        """The loss between normalised pictures (batch, 3, side, side).

        With ``piecemeal``, a CPU takes a few pictures at a time through VGG and back. The value and the gradient
        are the same, but the activations stay in the cache, and are never all held at once.
        """
        count = max(1, _PIXELS_AT_ONCE // frames[0, 0].numel())
        if not (self.piecemeal and redrawn.requires_grad and redrawn.is_cpu and count < len(frames)):
            return self._compare(redrawn, frames)
        losses, gradients = [], []
        for piece, wanted in zip(redrawn.detach().split(count), frames.split(count), strict=True):
            loss = self._compare(piece.requires_grad_(), wanted) * len(piece) / len(frames)
            gradients.extend(torch.autograd.grad(loss, piece))
            losses.append(loss.detach())
        carrier = (redrawn.float() * torch.cat(gradients)).sum()
        return torch.stack(losses).sum() + (carrier - carrier.detach())

    def _compare(self, redrawn: Tensor, frames: Tensor) -> Tensor:
        with torch.no_grad():
            wanted = self.features(frames)
        return (self.features(redrawn) - wanted).abs().mean(dtype=torch.float32)
