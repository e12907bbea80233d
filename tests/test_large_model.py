"""The large model. These tests download DINOv2, and skip where that cannot be done."""

import copy

import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from support import filmed, pdj, unposed_cli

import unposed
from unposed.backbones import DINOV2, pretrained
from unposed.evaluation import metrics
from unposed.template.body import human
from unposed.template.figures.painter import Painter
from unposed.template.settings import StarterSettings
from unposed.template.starter import train_starter


@pytest.fixture(scope="module")
def large():
    try:
        pretrained(DINOV2)
    except unposed.UnposedError as error:
        pytest.skip(str(error))
    return unposed.load_model(unposed.LARGE)


def hit_rate(model, count):
    pictures, joints = Painter(human()).paint(np.random.default_rng(5), count, model.settings.side)
    return metrics.hit_rate(metrics.errors(model.reader().read(pictures).xy, joints), 0.05 * model.settings.side)


def test_it_finds_more_joints_than_the_starter(large, starter):
    assert hit_rate(large, 150) > hit_rate(starter, 150) + 2


def test_merging_its_changes_leaves_its_heatmaps_as_they_were(large):
    pictures = torch.from_numpy(Painter(human()).paint(np.random.default_rng(0), 2, 128)[0])
    merged = copy.deepcopy(large.network)
    merged.merge_changes()
    assert not any(name.endswith(".up") for name in merged.state_dict())
    torch.testing.assert_close(merged(pictures), large.network(pictures), atol=1e-3, rtol=1e-3)


def test_it_predicts_from_the_command_line(large, clip, tmp_path):
    assert unposed_cli("predict", clip, "--out", tmp_path / "out", "--large").exit_code == 0
    assert pdj(unposed.read_poses(tmp_path / "out/walk.csv"), filmed()[1]) > 90


def test_it_cannot_be_asked_for_beside_another_model(clip, tmp_path):
    result = unposed_cli("predict", clip, "--out", tmp_path / "out", "--large", "--model", tmp_path)
    assert (result.exit_code, "not both" in result.stderr) == (2, True)


def test_figures_teach_it_and_only_its_own_weights_are_stored(large, tmp_path):
    def train(steps):
        loop = {"steps": steps, "batch_size": 4}
        return train_starter(human(), StarterSettings.parse({"large": True, "side": 96, "loop": loop}))

    model = train(60)
    assert hit_rate(model, 40) > hit_rate(train(1), 40) + 10
    model.save(tmp_path / "model")
    assert sum(map(torch.numel, load_file(tmp_path / "model/weights.safetensors").values())) < 3.2e6
    assert hit_rate(unposed.load_model(tmp_path / "model"), 40) == hit_rate(model, 40)
