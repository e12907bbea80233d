"""Muon for weight matrices and filters, beside AdamW for everything else."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn

from unposed.training.device import gains_from_bfloat16


class Muon(torch.optim.Optimizer):
    """Momentum whose update is made nearly orthogonal (Jordan et al. 2024).

    ``torch.optim.Muon`` takes matrices only; this one also takes convolution filters. Updates have
    the size of AdamW's, so the two can share a rate.
    """

    def __init__(self, parameters: Iterable[Any], lr: float, weight_decay: float = 0.0) -> None:
        super().__init__(parameters, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weight in group["params"]:
                momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
                momentum.lerp_(weight.grad, 0.08)
                # With channels last, this is a view and not a copy.
                ahead = weight.grad.lerp(momentum, 0.92).movedim(1, -1)
                update = _orthogonalise(ahead.reshape(len(weight), -1))
                weight.mul_(1 - group["lr"] * group["weight_decay"])
                size = 0.2 * max(update.shape) ** 0.5
                weight.add_(update.reshape(ahead.shape).movedim(-1, 1), alpha=-group["lr"] * size)


def muon_with_adamw(network: nn.Module, rate: float, outputs: tuple[str, ...]) -> list[torch.optim.Optimizer]:
    """Muon for hidden layers, at half the rate in the pretrained backbone.

    AdamW takes the vectors, and the layers whose names start with one of ``outputs``.
    """
    backbone: list[nn.Parameter] = []
    head: list[nn.Parameter] = []
    rest: list[nn.Parameter] = []
    for name, weight in network.named_parameters():
        if weight.requires_grad:
            hidden = weight.ndim > 1 and not name.startswith(outputs)
            (rest if not hidden else backbone if "backbone." in name else head).append(weight)
    return [
        Muon([{"params": backbone, "lr": rate / 2}, {"params": head}], rate, weight_decay=0.05),
        torch.optim.AdamW(rest, rate, weight_decay=0, fused=True),
    ]


def _orthogonalise(matrix: Tensor) -> Tensor:
    """Push every singular value towards 1 by a quintic Newton-Schulz iteration."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalise(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-12)
    matrix = matrix.bfloat16() if gains_from_bfloat16(matrix.device) else matrix
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), matrix, beta=3.4445)
    return matrix
