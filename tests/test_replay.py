"""Figures that are shown again, warped and recoloured."""

import numpy as np
import pytest
import torch

from unposed.template.replay import Replay, recolour, warp
from unposed.training.loop import seeded
from unposed.video.crops import PADDING


def grid(side):
    return torch.cartesian_prod(torch.arange(side), torch.arange(side)).flip(-1).view(side, side, 2).float()


@pytest.mark.parametrize("seed", range(3))
def test_joints_go_where_their_pixels_go_and_change_names_in_a_mirror(seed):
    # Each joint is a blob in a colour channel of its own. The first two are twins.
    with seeded(seed):
        joints = torch.tensor([[20.0, 40], [60, 40], [40, 20]]) + 4 * torch.randn(32, 3, 2)
        blobs = (-(grid(80) - joints[:, :, None, None]).square().sum(-1) / 8).exp()
        warped, moved = warp(blobs, joints, 64, torch.tensor([1, 0, 2]))
    centres = (warped[..., None] * grid(64)).sum((2, 3)) / warped.sum((2, 3))[..., None]
    mirrored = centres[:, 0, 0] > centres[:, 1, 0]
    assert 6 < mirrored.sum() < 26
    centres[mirrored] = centres[mirrored][:, [1, 0, 2]]
    torch.testing.assert_close(moved, centres, rtol=0, atol=0.25)


def test_a_joint_that_was_or_ends_up_outside_is_absent():
    joints = torch.tensor([[torch.nan, torch.nan], [0.0, 0], [20, 20]]).expand(200, 3, 2)
    with seeded(0):
        _, moved = warp(torch.zeros(200, 3, 40, 40), joints, 32, torch.arange(3))
    absent = moved[..., 0].isnan().float().mean(0)
    assert (absent[0], absent[2]) == (1, 0)
    assert 0.3 < absent[1] < 1
    assert -0.5 <= np.nanmin(moved) <= np.nanmax(moved) <= 31.5


def test_recolouring_spares_the_padding():
    pictures = torch.tensor([200.0, 90, 30])[:, None, None].repeat(16, 1, 8, 8)
    pictures[..., :2] = PADDING
    with seeded(0):
        recoloured = recolour(pictures)
    assert (recoloured[..., :2] == PADDING).all()
    assert recoloured[..., 2:].mean((2, 3)).std(0).min() > 5


def test_each_figure_is_shown_as_often_as_asked_and_never_twice_in_a_step():
    replay, shown = Replay(showings=3, oversize=1), []
    for step in range(250):
        # The number of joints in view tells which step a figure came from.
        joints = torch.where(torch.arange(250)[None, :, None] < step, 7.5, torch.nan).expand(1, 250, 2)
        batch = replay({"pictures": torch.zeros(1, 16, 16, 3), "joints": joints}, torch.arange(250))
        shown.append(batch["joints"][..., 0].isfinite().sum(1).tolist())
    assert set(np.bincount(np.ravel(shown))[90:160]) == {3}
    assert all(len(set(sources)) == 3 for sources in shown[90:])
