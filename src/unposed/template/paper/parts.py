"""The template's Gaussian parts and their anchors, moved by affine matrices.

Points are (x, y) pixels of a ``CANVAS``-pixel crop. A matrix (2, 3) maps template pixels to frame
pixels, about the top-left corner.
"""

from pathlib import Path

import torch
import yaml
from torch import Tensor, nn

CANVAS = 256
_LEAST_DETERMINANT = 1e-3


class Parts(nn.Module):
    """The arms-out or the arms-down template. It has nothing to learn."""

    centres: Tensor  # (parts, 2)
    whitening: Tensor  # (parts, 2, 2) from an offset in pixels to one in deviations along and across
    anchors: Tensor  # (anchors, 2)
    owners: Tensor  # (anchors,) the part of each
    meetings: Tensor  # (pairs, 2) anchors that should coincide
    joint_weights: Tensor  # (joints, anchors)
    coarse: Tensor  # (parts,) the matrix of the first step
    fine: Tensor  # (parts,) the matrix of the second step, or -1

    def __init__(self, arms_down: bool) -> None:
        super().__init__()
        data = yaml.safe_load(Path(__file__).with_suffix(".yml").read_bytes())
        changes = data["arms_down"] if arms_down else {}
        parts = {name: part | changes.get(name, {}) for name, part in data["parts"].items()}
        anchors = [f"{name}.{number}" for name, part in parts.items() for number in range(len(part["anchors"]))]
        joints = [[anchors.index(anchor) for anchor in joint] for joint in data["joints"].values()]
        self.joints: tuple[str, ...] = tuple(data["joints"])

        def column(key: str) -> Tensor:
            return torch.tensor([part.get(key, -1) for part in parts.values()])

        cos, sin = column("angle").cos(), column("angle").sin()
        turn = torch.stack([cos, sin, -sin, cos], dim=-1).view(-1, 2, 2)
        members = torch.tensor([[float(anchor in joint) for anchor in range(len(anchors))] for joint in joints])
        for name, value in {
            "centres": column("centre").float(),
            "whitening": turn / torch.stack([column("along"), column("across")], dim=-1)[..., None],
            "anchors": torch.tensor([point for part in parts.values() for point in part["anchors"]]).float(),
            "owners": torch.tensor([number for number, part in enumerate(parts.values()) for _ in part["anchors"]]),
            "meetings": torch.tensor([(joint[0], other) for joint in joints for other in joint[1:]]),
            "joint_weights": members / members.sum(dim=1, keepdim=True),
            "coarse": column("coarse"),
            "fine": column("fine"),
        }.items():
            self.register_buffer(name, value, persistent=False)

    def __len__(self) -> int:
        return len(self.centres)

    def move_anchors(self, matrices: Tensor) -> Tensor:
        """(batch, anchors, 2) under matrices (batch, parts, 2, 3)."""
        return _apply(matrices[:, self.owners], self.anchors)

    def locate_joints(self, matrices: Tensor) -> Tensor:
        """(batch, joints, 2), each the mean of the anchors that meet there."""
        return (self.joint_weights[..., None] * self.move_anchors(matrices)[:, None]).sum(dim=2)

    def render(self, matrices: Tensor, side: int) -> Tensor:
        """Heatmaps (batch, parts, side, side). An affine image of a Gaussian is a Gaussian, so nothing is warped."""
        a, b, c, d = matrices[..., :2].flatten(-2).unbind(-1)
        determinant = a * d - b * c
        determinant = determinant.abs().clamp(min=_LEAST_DETERMINANT).copysign(determinant)
        inverse = torch.stack([d, -b, -c, a], dim=-1).unflatten(-1, (2, 2)) / determinant[..., None, None]
        whitening = (self.whitening[..., None] * inverse[..., None, :, :]).sum(dim=-2)
        # Each exponent is a quadratic in x and y, so all of them together are one small matrix product.
        # Measuring from the middle keeps its terms small enough for float32.
        middle = (CANVAS - 1) / 2
        shift = (whitening * (middle - _apply(matrices, self.centres))[..., None, :]).sum(dim=-1)
        u, v = whitening.unbind(-1)
        terms = torch.stack([u * u, 2 * u * v, v * v, 2 * u * shift, 2 * v * shift, shift * shift], dim=1).sum(dim=-1)
        line = (torch.arange(side, device=matrices.device) + 0.5) * (CANVAS / side) - 0.5 - middle
        y, x = torch.cartesian_prod(line, line).unbind(-1)
        basis = torch.stack([x * x, x * y, y * y, x, y, torch.ones_like(x)], dim=-1)
        with torch.autocast(matrices.device.type, enabled=False):
            exponents = basis.expand(len(terms), -1, -1).bmm(-0.5 * terms)
        # The floor keeps denormal numbers, which are very slow, out of the tails.
        return exponents.clamp(-30, 0).exp().unflatten(1, (side, side)).permute(0, 3, 1, 2)


def _apply(matrices: Tensor, points: Tensor) -> Tensor:
    # Written without a matrix product, which mixed precision would round to whole pixels.
    return (matrices[..., :2] * points[..., None, :]).sum(dim=-1) + matrices[..., 2]
