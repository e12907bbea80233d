"""The paper's geometry and losses against independent values, and that the recipe learns."""

import cv2
import numpy as np
import pytest
import torch
import yaml
from safetensors.torch import load_file
from support import ROOT, filmed, save_clip
from torch.nn import functional

import unposed
from unposed.poses import arrange
from unposed.template.paper.cropping import snap
from unposed.template.paper.losses import PerceptualLoss, anchor_loss, boundary_loss
from unposed.template.paper.model import PaperModel
from unposed.template.paper.networks import PaperNetworks, double_by_stencil
from unposed.template.paper.parts import Parts
from unposed.template.paper.settings import ROWS, PaperSettings, Variant
from unposed.template.paper.train import Reconstruction
from unposed.template.paper.transforms import output_count, part_matrices

IDENTITY = torch.eye(2, 3).expand(1, 18, 2, 3)


@pytest.mark.parametrize("size", [(1, 1), (5, 8)])
def test_the_stencil_for_compiling_doubles_as_torch_does(size):
    features = torch.randn(2, 3, *size, generator=torch.Generator().manual_seed(0))
    expected = functional.interpolate(features, scale_factor=2, mode="bilinear")
    torch.testing.assert_close(double_by_stencil(features), expected)


@pytest.mark.parametrize("seed", range(3))
def test_closed_form_rendering_agrees_with_warping_the_drawn_template(seed):
    parts = yaml.safe_load((ROOT / "src/unposed/template/paper/parts.yml").read_text())["parts"]
    matrices = np.eye(2, 3) + np.random.default_rng(seed).normal(0, [0.15, 0.15, 12], (18, 2, 3))
    rendered = Parts(arms_down=False).render(torch.tensor(matrices[None]).float(), 256)[0]
    for part, matrix, heatmap in zip(parts.values(), matrices, rendered, strict=True):
        dx, dy = np.meshgrid(np.arange(256) - part["centre"][0], np.arange(256) - part["centre"][1])
        cos, sin = np.cos(part["angle"]), np.sin(part["angle"])
        drawn = np.exp(
            -((dx * cos + dy * sin) ** 2) / (2 * part["along"] ** 2)
            - (dy * cos - dx * sin) ** 2 / (2 * part["across"] ** 2)
        )
        np.testing.assert_allclose(heatmap, cv2.warpAffine(drawn, matrix, (256, 256)), atol=0.015)


def test_a_singular_matrix_gives_finite_heatmaps_and_gradients():
    matrices = torch.zeros(1, 18, 2, 3, requires_grad=True)
    Parts(arms_down=True).render(matrices, 32).sum().backward()
    assert matrices.grad.isfinite().all()


@pytest.mark.parametrize(("arms_down", "left_wrist"), [(False, [188, 80]), (True, [167, 127])])
def test_both_templates_are_joined_up(arms_down, left_wrist):
    parts = Parts(arms_down)
    assert (len(parts), len(parts.anchors), len(parts.meetings), len(parts.joints)) == (18, 32, 17, 15)
    assert anchor_loss(parts.move_anchors(IDENTITY), parts.meetings) == 0
    assert parts.locate_joints(IDENTITY)[0, parts.joints.index("left_wrist")].tolist() == left_wrist


def test_each_hip_is_the_mean_of_two_parts():
    parts, matrices = Parts(arms_down=True), IDENTITY.clone()
    matrices[0, 3:5, 0, 2] = 10  # the thighs
    hips = parts.locate_joints(matrices)[0, [parts.joints.index(name) for name in ("left_hip", "right_hip")]]
    assert hips.tolist() == [[145, 144], [121, 144]]


@pytest.mark.parametrize(("fine", "constrained", "count"), [(0, 0, 108), (1, 0, 120), (0, 1, 56), (1, 1, 62)])
def test_zero_outputs_leave_the_template_alone(fine, constrained, count):
    parts, variant = Parts(arms_down=True), Variant(coarse_to_fine=fine, constrained=constrained)
    assert output_count(parts, variant) == count
    steps = part_matrices(torch.zeros(1, count), parts, variant)
    assert [torch.equal(step, IDENTITY) for step in steps] == [True] * (1 + fine)


def test_coarse_to_fine_composes_the_papers_matrices():
    outputs = torch.randn(1, 120, generator=torch.manual_seed(0)) / 5
    square = [
        np.eye(3) + np.vstack([matrix * (1, 1, 256), np.zeros(3)]) for matrix in outputs.numpy().reshape(20, 2, 3)
    ]
    coarse, fine = part_matrices(outputs, Parts(arms_down=True), Variant(coarse_to_fine=True))
    second = {9: 14, 11: 15, 15: 16, 10: 17, 12: 18, 16: 19}
    for part, first in enumerate([*range(9), 9, 10, 9, 10, 11, 12, 9, 10, 13]):
        expected = square[second[part]] @ square[first] if part in second else square[first]
        np.testing.assert_allclose(coarse[0, part], square[first][:2], atol=1e-4)
        np.testing.assert_allclose(fine[0, part], expected[:2], atol=1e-4)


def test_the_constrained_transform_is_the_papers_and_scales_once():
    outputs = torch.randn(1, 62, generator=torch.manual_seed(0)) / 3
    values = outputs[0].numpy()

    def turn_after_shift(number):
        angle, x, y = values[3 * number : 3 * number + 3]
        turn = np.array([[np.cos(angle), np.sin(angle), 0], [-np.sin(angle), np.cos(angle), 0], [0, 0, 1]])
        return turn @ [[1, 0, 256 * x], [0, 1, 256 * y], [0, 0, 1]]

    scale = np.diag([1 + values[60], 1 + values[61], 1])
    _, final = part_matrices(outputs, Parts(arms_down=True), ROWS["constrained"])
    np.testing.assert_allclose(final[0, 3], (turn_after_shift(3) @ scale)[:2], atol=1e-4)
    np.testing.assert_allclose(final[0, 11], (turn_after_shift(15) @ turn_after_shift(9) @ scale)[:2], atol=1e-4)


def test_anchor_and_boundary_losses_by_hand():
    anchors = torch.tensor([[[128.0, 128], [320, -64]], [[256, 0], [256, 0]]])
    assert anchor_loss(anchors, torch.tensor([[0, 1]])) == pytest.approx((0.75**2 + 0.75**2) / 3 / 2)
    assert boundary_loss(anchors) == pytest.approx((1.5 + 1.5) / 3 / 2)


def test_the_perceptual_loss_stops_at_relu3_2_and_is_frozen(random_vgg):
    weights, pictures = load_file(random_vgg), torch.randn(2, 3, 16, 16)
    features = pictures
    for layer in (0, 2, 5, 7, 10, 12):
        features = functional.max_pool2d(features, 2) if layer in (5, 10) else features
        features = functional.conv2d(features, weights[f"features.{layer}.weight"], padding=1).relu()
    loss = PerceptualLoss(weights)
    assert loss(pictures[:1], pictures[1:]) == pytest.approx((features[0] - features[1]).abs().mean().item(), rel=1e-4)
    assert not any(weight.requires_grad for weight in loss.parameters())


def test_the_piecemeal_perceptual_loss_has_the_same_value_and_gradient(random_vgg):
    redrawn, frames = torch.randn(2, 3, 3, 160, 160, generator=torch.Generator().manual_seed(0))
    redrawn.requires_grad_()
    whole, pieces = (
        3 * PerceptualLoss(load_file(random_vgg), piecemeal)(redrawn, frames) for piecemeal in (False, True)
    )
    torch.testing.assert_close(pieces, whole)
    expected, actual = (torch.autograd.grad(loss, redrawn)[0] for loss in (whole, pieces))
    assert (actual - expected).norm() < 0.01 * expected.norm()


@pytest.mark.parametrize("row", ROWS)
def test_each_rows_total_has_the_papers_weights(row, random_vgg):
    settings = PaperSettings.parse({"preset": "small", "row": row})
    objective = Reconstruction(PaperNetworks(settings.architecture), PerceptualLoss(load_file(random_vgg)), settings)
    losses = objective({name: torch.randint(255, (2, 32, 32, 3)) for name in ("first", "second")})
    mse = 0 if row in ("baseline", "arms_down") else losses["mse"]
    torch.testing.assert_close(losses["loss"], losses["perceptual"] + mse + 0.5 * losses["anchor"] + losses["boundary"])


def test_the_default_networks_have_the_papers_layers():
    networks = PaperNetworks(PaperSettings().architecture)

    def widths(network):
        return [len(weight) for weight in network.parameters() if weight.ndim > 1]

    assert widths(networks.regressor) == [32, 32, 64, 64, 128, 128, 256, 256, 512, 512, 512, 512, 512, 256, 512]
    assert networks.regressor[-3].in_features == 256 * 6 * 6
    assert widths(networks.reconstructor) == [32, 32, 64, 64, 128, 128, 256, 256, 128, 128, 64, 64, 32, 3]


def test_the_grid_crop_by_hand():
    cells, squares = snap(np.array([[400.0, 200, 520, 650]]), 170)
    assert (cells.tolist(), squares.tolist()) == ([[2, 1, 4, 4]], [[510, 425, 600]])


def test_the_recipe_learns_where_the_body_is(tmp_path, random_vgg):
    frames, truth = filmed(frames=150, size=(200, 150), start=(0.35, 0.5), end=(0.65, 0.5), posture="walking", fps=8)
    path = save_clip(tmp_path / "a.mp4", frames)
    given = {"preset": "small", "perceptual_weights": random_vgg, "loop": {"steps": 300, "batch_size": 16}}
    unposed.train(path, tmp_path / "model", method="paper", settings=given)
    untrained = PaperModel.build(PaperSettings.parse(given).architecture)
    untrained.network.start_at_template()

    def wander(model):
        """How far the figure's middle strays from the body's. No loss fixes a constant offset, so that is left out."""
        poses = unposed.predict(iter(frames), model)
        true_xy = arrange(truth.xy, truth.skeleton.joints, poses.skeleton.joints)
        return np.nanmean(poses.xy - true_xy, axis=1)[:, 0].std()

    assert wander(tmp_path / "model") < 0.4 * wander(untrained)
