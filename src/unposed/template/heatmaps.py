"""From joints to the heatmap loss, and from heatmaps back to joints."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
import torch
from torch import Tensor

from unposed.template.network import STRIDE

TARGET_DEVIATION = 0.02  # of the crop's side
PEAK_REACH = 0.0625  # of the side; a joint is the centroid of the probability this near its peak
_TWO_JOINTS = 1.4  # probability at one place, over a mirror pair, that means both are there
_PAIR_REACH = 0.1  # of the side, from the middle of a mirror pair that lies close together
_PAIR_MASS = 1.6  # the least probability within that reach, if both are there
# In target deviations: a sharp blob's greatest width, the least distance at which two can be told apart, the
# greatest at which they blend, and the least by which parting them must move them apart.
_SHARP, _RESOLVED, _CLOSE, _DRAWN_IN = 1.5, 2.75, 4.0, 1.2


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


def pooled(logits: Tensor, twins: Tensor) -> Tensor:
    """Logits in which each joint shares one heatmap with its mirror twin: where the pair is, under either name."""
    chances = logits.log_softmax(-1)
    return torch.logaddexp(chances, chances[:, twins])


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
    swapped = probabilities[:, order]
    swapped[..., :-1] = swapped[..., :-1].unflatten(-1, (cells, cells)).flip(-1).flatten(-2)
    return swapped


def read_heatmaps(probabilities: Tensor, pairs: Tensor) -> Reading:
    """Joints in crop pixels from probabilities (batch, joints, cells + 1); ``pairs`` is (pairs, 2).

    A network that is unsure which way a body faces puts half of each wrist on either hand, and both
    peaks may then fall on one hand. So the stronger of a pair is placed first. If there is not two
    joints' worth of probability at that place, the weaker one looks elsewhere.
    """
    maps = probabilities.clone()
    maps[..., -1] = 0  # where a window reaches past the edge, it reads this cell
    windows, confidence, centres = _peak(maps)
    left, right = pairs.unbind(-1)
    crops = torch.arange(len(maps), device=maps.device)[:, None]
    strong = torch.where(confidence[:, left] >= confidence[:, right], left, right)
    weak = left + right - strong
    strong_map, weak_map, taken = maps[crops, strong], maps[crops, weak], windows[crops, strong]
    elsewhere = strong_map + weak_map

    crowded = _mass(elsewhere, taken)[..., None] > _TWO_JOINTS
    place, _, centres[crops, weak] = _peak(torch.where(crowded, weak_map, elsewhere.scatter_(-1, taken, 0)))
    own, other = confidence[crops, strong], _mass(weak_map, place)
    # How much of each joint lies at the other's place, and not at its own.
    weak_astray = _mass(weak_map.scatter_(-1, place, 0), taken)
    strong_astray = _mass(strong_map.scatter_(-1, taken, 0), place)
    odds = _side_odds(own * other, weak_astray * strong_astray)
    confidence[crops, strong], confidence[crops, weak] = own + weak_astray, other + strong_astray

    _unblend(maps, pairs, centres, odds)

    in_view = 1 - probabilities[..., -1]
    # If only one of a pair is in view, it is the one that was found with more confidence.
    together = in_view[:, left] + in_view[:, right]
    surer = confidence[:, left] >= confidence[:, right]
    more, less = together.clamp(max=1), (together - 1).clamp(min=0)
    in_view[:, left], in_view[:, right] = torch.where(surer, more, less), torch.where(surer, less, more)
    xy = (centres + 0.5) * STRIDE - 0.5
    return Reading(*(part.cpu().numpy() for part in (xy, confidence.clamp(max=1), in_view, odds)))


def _unblend(maps: Tensor, pairs: Tensor, centres: Tensor, odds: Tensor) -> None:
    """Part, in place, the pairs that are close together and whose ``centres`` doubt has drawn to their midline.

    Two round blobs make a pooled map whose variance is greater along the line between them, by the square of
    half their distance. A joint that is merely hard to place is wide across that line too, and is left alone.
    Places are complex numbers here, so the mean of the squared offsets is the square of that half distance.
    """
    cells = math.isqrt(maps.shape[-1] - 1)
    deviation = TARGET_DEVIATION * cells
    paired = centres[:, pairs]
    column, row = paired.mean(2).round().long().clamp(0, cells - 1).unbind(-1)
    found, midway = torch.view_as_complex(paired), row * cells + column
    neighbours, places = _neighbourhoods(cells, _PAIR_REACH, maps.device)
    window, points = neighbours[midway], torch.view_as_complex(places[midway])[:, :, None]
    near = maps[torch.arange(len(maps), device=maps.device)[:, None, None, None], pairs[..., None], window[:, :, None]]
    masses = near.sum(-1) + 1e-9
    shares = near / masses.sum(-1)[..., None, None]
    middle = (shares * points).sum((-2, -1))
    offsets = points - middle[..., None, None]
    half = (shares * offsets.square()).sum((-2, -1)).sqrt()
    across = ((shares * offsets.abs().square()).sum((-2, -1)) - half.abs().square()) / 2
    # From -1 to 1: how far the left joint leans to the end that ``half`` points at.
    leans = (((near * offsets).sum(-1) / masses).diff()[..., 0] / (-2 * half)).real.clamp(-1, 1)
    gap, span = found.diff()[..., 0].abs() / deviation, 2 * half.abs() / deviation
    two_blobs = (masses.sum(-1) > _PAIR_MASS) & (across < (_SHARP * deviation) ** 2) & (span > _RESOLVED)
    blended = two_blobs & (gap < _CLOSE) & (span > gap + _DRAWN_IN)
    half = half * torch.ones_like(leans).copysign(leans)
    parted = torch.stack([middle + half, middle - half], dim=-1)
    centres[:, pairs] = torch.view_as_real(torch.where(blended[..., None], parted, found))
    right = (1 + leans.abs()) / 2
    odds.copy_(torch.where(blended, _side_odds(right**2, (1 - right) ** 2), odds))


def _side_odds(named: Tensor, swapped: Tensor) -> Tensor:
    """Log odds from the chances that both joints of a pair lie as named, and that both lie the other way round."""
    return ((named + 0.01) / (swapped + 0.01)).log()


def _mass(maps: Tensor, windows: Tensor) -> Tensor:
    return maps.gather(-1, windows).sum(-1)


def _peak(maps: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """For maps (..., cells + 1): the cells round the highest, their mass, and their centroid (x, y) in cells."""
    neighbours, places = _neighbourhoods(math.isqrt(maps.shape[-1] - 1), PEAK_REACH, maps.device)
    highest = maps.max(-1).indices
    window = neighbours[highest]
    near = maps.gather(-1, window)
    mass = near.sum(-1)
    return window, mass, (near[..., None] * places[highest]).sum(-2) / (mass[..., None] + 1e-20)


@cache
def _neighbourhoods(cells: int, share: float, device: torch.device) -> tuple[Tensor, Tensor]:
    """For each cell, the numbers (cells^2, window) of those within a ``share`` of the side, and their (x, y)."""
    reach = max(1, round(share * cells))
    line, steps = torch.arange(cells, device=device), torch.arange(-reach, reach + 1, device=device)
    places = (torch.cartesian_prod(line, line)[:, None] + torch.cartesian_prod(steps, steps)).flip(-1)
    within = ((places >= 0) & (places < cells)).all(-1)
    return torch.where(within, places[..., 1] * cells + places[..., 0], cells**2), places.float()
