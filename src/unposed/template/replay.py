"""Showing each painted figure several times, since a GPU learns from them far faster than cores can paint."""

from collections import deque

import torch
from torch import Tensor
from torch.nn.functional import grid_sample, interpolate

from unposed.training.loop import Batch
from unposed.video.crops import PADDING

_STEPS_APART = 40


class Replay:
    """Turns each batch of new figures into one ``showings`` times as large, with earlier figures altered anew.

    The figures come in ``oversize`` times as large as they are shown.
    """

    def __init__(self, showings: int, oversize: float) -> None:
        self._showings, self._oversize = showings, oversize
        self._recent: deque[Batch] = deque(maxlen=showings * _STEPS_APART)

    def __call__(self, new: Batch, mirror_order: Tensor) -> Batch:
        if self._recent and self._recent[0]["pictures"].shape != new["pictures"].shape:
            self._recent.clear()
        self._recent.appendleft(new)
        shown = [self._recent[turn * _STEPS_APART % len(self._recent)] for turn in range(self._showings)]
        pictures, joints = (torch.cat([batch[name] for batch in shown]) for name in ("pictures", "joints"))
        side = round(pictures.shape[1] / self._oversize)
        pictures, joints = warp(pictures.permute(0, 3, 1, 2).float(), joints, side, mirror_order)
        return {"pictures": recolour(pictures).permute(0, 2, 3, 1).contiguous(), "joints": joints}


def warp(pictures: Tensor, joints: Tensor, side: int, mirror_order: Tensor) -> tuple[Tensor, Tensor]:
    """Turn, stretch and bend square pictures (batch, 3, size, size) to ``side`` pixels, and mirror half of them.

    Bending gives bodies proportions that the template lacks. ``joints`` (batch, joints, 2) are in the pictures'
    pixels before and after, and NaN when outside. In between, places run from -1 to 1 across the picture.
    """
    mirrored = torch.rand(len(pictures), 1, 1, device=pictures.device) < 0.5
    stretch = (0.035 * _noise(pictures, 1, 1) + 0.035 * _noise(pictures, 1, 2) - 0.02).exp()
    stretch[..., :1] *= 1 - 2 * mirrored
    angle, shift = 0.06 * _noise(pictures, 1), 0.025 * _noise(pictures, 1, 2)
    turn = torch.cat([angle.cos(), angle.sin(), -angle.sin(), angle.cos()], dim=1).view(-1, 2, 2)
    bend = 0.018 * _field(pictures, 2, 5, side)

    line = (2 * torch.arange(side, device=pictures.device) + 1) / side - 1
    places = torch.cartesian_prod(line, line).flip(-1) + bend.flatten(2).mT
    sources = ((places * stretch)[..., None] * turn[:, None]).sum(dim=2) + shift
    warped = grid_sample(pictures, sources.unflatten(1, (side, side)), padding_mode="border", align_corners=False)

    moved = straight = ((2 * joints.nan_to_num() + 1) / pictures.shape[-1] - 1 - shift) @ turn.mT / stretch
    for _ in range(3):  # the bend is gentle, so this converges at once
        moved = straight - grid_sample(bend, moved[:, None], padding_mode="border", align_corners=False)[:, :, 0].mT
    outside = (joints.isnan() | (moved.abs() > 1)).any(dim=-1, keepdim=True)
    moved = ((moved + 1) * side / 2 - 0.5).masked_fill(outside, torch.nan)
    return warped, torch.where(mirrored, moved[:, mirror_order], moved)


def recolour(pictures: Tensor) -> Tensor:
    """Other tones, tints and lighting for RGB pictures (batch, 3, side, side) in 0..255. Padding stays as it is."""
    padding = ((pictures - PADDING).abs() < 0.5).all(dim=1, keepdim=True)
    grey = pictures.mean(dim=1, keepdim=True)
    tinted = grey + (pictures - grey) * (0.3 * _noise(pictures, 1, 1, 1)).exp()
    tinted += (pictures.roll(1, 1) - pictures.roll(-1, 1)) * 0.1 * _noise(pictures, 1, 1, 1)  # turns the hue
    toned = (tinted / 255).clamp(0, 1) ** (0.18 * _noise(pictures, 1, 1, 1)).exp()
    light = 0.07 * _field(pictures, 1, 7, pictures.shape[-1]) + 0.15 * _noise(pictures, 1, 1, 1)
    lit = 255 * toned * light.exp() + torch.randn_like(grey) * 1.5 * _noise(pictures, 1, 1, 1)
    return lit.clamp(0, 255).masked_fill(padding, PADDING)


def _noise(pictures: Tensor, *shape: int) -> Tensor:
    """Standard normal numbers (batch, *shape)."""
    return torch.randn(len(pictures), *shape, device=pictures.device)


def _field(pictures: Tensor, channels: int, cells: int, side: int) -> Tensor:
    """Smooth noise (batch, channels, side, side), with ``cells`` bumps across."""
    spread = interpolate(torch.eye(cells, device=pictures.device)[None, None], (side, cells), mode="bicubic")[0, 0]
    return spread @ _noise(pictures, channels, cells, cells) @ spread.T
