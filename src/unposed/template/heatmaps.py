"""From joints to the heatmap loss, and from heatmaps back to joints."""

import math
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from unposed.template.network import STRIDE

TARGET_DEVIATION = 0.02  # of the crop's side
PEAK_REACH = 0.0625  # of the side; a joint is the centroid of the probability this near its peak
_TWO_JOINTS = 1.15  # probability at one place, over a mirror pair, that means both are there


def heatmap_loss(logits: Tensor, joints: Tensor) -> Tensor:
    """Each joint's divergence (batch, joints) from a Gaussian round its true place.

    ``joints`` (batch, joints, 2) are in crop pixels; NaN means not in the picture.
    """
    cells = math.isqrt(logits.shape[-1] - 1)
    absent = joints[..., :1].isnan()
    centres = (torch.arange(cells, device=logits.device) + 0.5) * STRIDE - 0.5
    offsets = (centres - joints.nan_to_num()[..., None]) / (TARGET_DEVIATION * cells * STRIDE)
    # The floor keeps denormal numbers, which are very slow, out of the products.
    across, down = (-0.5 * offsets.square()).clamp(min=-30).softmax(-1).unbind(-2)
    target = torch.cat([(down[..., None] * across[..., None, :]).flatten(-2) * ~absent, absent], dim=-1)
    entropy = -((across * across.log()).sum(-1) + (down * down.log()).sum(-1)) * ~absent[..., 0]
    return -(target * logits.log_softmax(-1)).sum(-1) - entropy


@dataclass(frozen=True, eq=False)
class Reading:
    """What the network makes of some crops.

    The two joints of a mirror pair are found together, and named afterwards: ``side_odds`` is the log
    of the odds that they bear the right names. ``confidence`` is for the place, whatever its name.
    """

    xy: np.ndarray  # (..., joints, 2)
    confidence: np.ndarray  # (..., joints)
    in_view: np.ndarray  # (..., joints) probability that the joint is in the crop at all
    side_odds: np.ndarray  # (..., mirror pairs)

    def __getitem__(self, index: int) -> "Reading":
        return Reading(self.xy[index], self.confidence[index], self.in_view[index], self.side_odds[index])


def mirror_probabilities(probabilities: Tensor, order: Tensor) -> Tensor:
    """The probabilities (batch, joints, cells + 1) that the mirrored crops should give."""
    cells = math.isqrt(probabilities.shape[-1] - 1)
    places = torch.arange(cells * cells + 1, device=probabilities.device)
    places[:-1] = places[:-1].view(cells, cells).flip(-1).flatten()
    return probabilities[:, order][..., places]


def read_heatmaps(probabilities: Tensor, pairs: Tensor) -> Reading:
    """Joints in crop pixels from probabilities (batch, joints, cells + 1); ``pairs`` is (pairs, 2).

    A network that is unsure which way a body faces puts half of each wrist on either hand, and both
    peaks may then fall on one hand. So the stronger of a pair is placed first. If there is not two
    joints' worth of probability at that place, the weaker one looks elsewhere.
    """
    cells = math.isqrt(probabilities.shape[-1] - 1)
    maps = probabilities[..., :-1].unflatten(-1, (cells, cells))
    windows, confidence, centres = _peak(maps)
    left, right = pairs.unbind(-1)
    crops = torch.arange(len(maps), device=maps.device)[:, None]
    strong = torch.where(confidence[:, left] >= confidence[:, right], left, right)
    weak = left + right - strong
    strong_map, weak_map, taken = maps[crops, strong], maps[crops, weak], windows[crops, strong]
    both = strong_map + weak_map

    shared = _mass(both, taken)
    crowded = (shared > _TWO_JOINTS)[..., None, None]
    place, _, centres[crops, weak] = _peak(torch.where(crowded, weak_map, both * ~taken))
    own, other = confidence[crops, strong], _mass(weak_map, place)
    swapped = _mass(weak_map, taken & ~place) * _mass(strong_map, place & ~taken)
    odds = ((own * other + 0.01) / (swapped + 0.01)).log()
    confidence[crops, strong] = own + _mass(weak_map, taken & ~place)
    confidence[crops, weak] = other + _mass(strong_map, place & ~taken)

    in_view = 1 - probabilities[..., -1]
    # If only one of a pair is in view, it is the one that was found with more confidence.
    together = in_view[:, left] + in_view[:, right]
    surer = confidence[:, left] >= confidence[:, right]
    more, less = together.clamp(max=1), (together - 1).clamp(min=0)
    in_view[:, left], in_view[:, right] = torch.where(surer, more, less), torch.where(surer, less, more)
    xy = (centres + 0.5) * STRIDE - 0.5
    return Reading(*(part.cpu().numpy() for part in (xy, confidence.clamp(max=1), in_view, odds)))


def _mass(maps: Tensor, windows: Tensor) -> Tensor:
    return (maps * windows).sum((-2, -1))


def _peak(maps: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """For maps (..., cells, cells): a window round the highest cell, its mass, and its centroid (x, y) in cells."""
    cells = maps.shape[-1]
    line = torch.arange(cells, device=maps.device)
    highest = maps.flatten(-2).max(-1, keepdim=True).indices
    reach = max(1, round(PEAK_REACH * cells))
    window = ((line - highest // cells).abs() <= reach)[..., None] & ((line - highest % cells).abs() <= reach)[
        ..., None, :
    ]
    near = maps * window
    margins = torch.stack([near.sum(-2), near.sum(-1)], dim=-2)
    mass = margins[..., 0, :].sum(-1)
    return window, mass, (margins * line).sum(-1) / (mass[..., None] + 1e-20)
