"""What earlier releases stored still opens, and means the same.

Real weights are too large to keep, so each example lists its tensors' shapes and the values come from a formula.
"""

import json
import shutil
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
import torch
from safetensors.numpy import save_file

import unposed

STORED = Path(__file__).parent / "stored"


def wavy(shape, phase):
    return np.sin(phase + 0.7 * np.arange(np.prod(shape, dtype=int)) ** 1.5).reshape(shape).astype(np.float32)


def wavy_weights(shapes):
    weights = {}
    for phase, (name, shape) in enumerate(json.loads(shapes.read_text()).items()):
        size = np.sqrt(2 / np.prod(shape[1:])) if len(shape) > 1 else 0.1
        weights[name] = np.asarray(
            np.float32(size) * wavy(shape, phase) + (len(shape) == 1 and name.endswith(("var", "weight")))
        )
    return weights


def rebuild(example, folder):
    def public(_):
        return {name: torch.from_numpy(weight) for name, weight in wavy_weights(example / "public.json").items()}

    save_file(wavy_weights(example / "shapes.json"), folder / "weights.safetensors")
    shutil.copy(example / "model.json", folder)
    with mock.patch("unposed.template.large_network.pretrained", public):
        return unposed.load_model(folder)


@torch.no_grad()
def answer(model):
    picture = 128 + 100 * torch.from_numpy(wavy((1, 32, 32, 3), 0))
    if model.method == "paper":
        return model.read_crops(picture.byte().numpy()).ravel()[:12]
    output = (
        model.network(picture)
        if model.method != "biposelets"
        else model.network(picture, picture.flip(1), picture[..., :2] / 99)[1]
    )
    return output.flatten()[::83][:12].numpy()


@pytest.mark.parametrize("example", sorted(STORED.glob("*/models/*")), ids=lambda path: f"{path.parts[-3]}-{path.name}")
def test_a_stored_model_opens_and_answers_as_it_did(example, tmp_path):
    expected = json.loads((example / "answer.json").read_text())
    np.testing.assert_allclose(answer(rebuild(example, tmp_path)), expected, rtol=2e-3, atol=2e-3)


def test_stored_predictions_open_whole():
    poses = unposed.read_poses(STORED / "format1/predictions/walk.csv")
    assert (len(poses), poses.size, poses.cuts, poses.notes) == (3, (320, 240), (2,), ("a note",))
    assert (len(poses.skeleton.bones), len(poses.skeleton.mirror_pairs)) == (15, 6)
    np.testing.assert_array_equal(poses.joint("chest"), [[2, 3], [np.nan, np.nan], [66, 67]])
    np.testing.assert_array_equal(poses.times, [0, 0.04, 0.1])
