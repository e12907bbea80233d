"""From the regressor's outputs to one affine matrix per part."""

import torch
from torch import Tensor

from unposed.template.paper.parts import CANVAS, Parts
from unposed.template.paper.settings import Variant


def output_count(parts: Parts, variant: Variant) -> int:
    """108 for the baseline, 120 with coarse-to-fine, and 56 or 62 when constrained."""
    matrices = int(parts.fine.max()) + 1 if variant.coarse_to_fine else len(parts)
    return 3 * matrices + 2 if variant.constrained else 6 * matrices


def part_matrices(outputs: Tensor, parts: Parts, variant: Variant) -> list[Tensor]:
    """Matrices (batch, parts, 2, 3) after each step: one, or two with coarse-to-fine. Zeros give the identity."""
    identity = torch.eye(2, 3, device=outputs.device)
    if variant.constrained:
        matrices = _rigid(outputs[:, :-2].unflatten(1, (-1, 3)))
    else:
        matrices = identity + outputs.unflatten(1, (-1, 2, 3)) * outputs.new_tensor([1, 1, CANVAS])
    first = matrices[:, parts.coarse] if variant.coarse_to_fine else matrices
    if variant.constrained:
        # The frame's two scales act once, before anything turns.
        first = torch.cat([first[..., :2] * (1 + outputs[:, None, None, -2:]), first[..., 2:]], dim=-1)
    if not variant.coarse_to_fine:
        return [first]
    second = torch.where(parts.fine[:, None, None] >= 0, matrices[:, parts.fine], identity)
    composed = (second[..., :2, None] * first[..., None, :, :]).sum(dim=-2)
    return [first, composed + second * outputs.new_tensor([0, 0, 1])]


def _rigid(parameters: Tensor) -> Tensor:
    """The paper's R L from (..., 3): an angle, and a shift in crop sides that is made before the turn."""
    angle, x, y = parameters.unbind(-1)
    cos, sin, x, y = angle.cos(), angle.sin(), CANVAS * x, CANVAS * y
    return torch.stack([cos, sin, cos * x + sin * y, -sin, cos, cos * y - sin * x], dim=-1).unflatten(-1, (2, 3))
