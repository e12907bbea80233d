"""The biposelet stages, and what they learn."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch
from support import filmed, save_clip, save_labels, unposed_cli

import unposed
from unposed.backbones import VGG_STAGES, vgg_features
from unposed.biposelets.clustering import cluster, nearest
from unposed.biposelets.crops import crop_points, positive_crops
from unposed.biposelets.frame_pairs import FramePair
from unposed.biposelets.negatives import negative_crops
from unposed.biposelets.networks import TwoStreamVgg
from unposed.biposelets.pair_store import PairStore, plan_pairs
from unposed.biposelets.recipe import steps_for_scoring
from unposed.biposelets.settings import BiposeletSettings
from unposed.biposelets.stitching import assemble
from unposed.biposelets.subposes import SubposeTree
from unposed.biposelets.train import train_network
from unposed.jobs.generated import generated_clips
from unposed.sources.labelled_clips import Dataset


@pytest.fixture(scope="module")
def thesis_pairs(tmp_path_factory):
    given = {"preset": "paper", "imagenet": False, "restarts": 1, "loop": {"steps": 2, "batch_size": 1}}
    settings = BiposeletSettings.parse(given)
    dataset = Dataset("generated", generated_clips(range(1)), [])
    return PairStore(plan_pairs(dataset, settings).build(tmp_path_factory.mktemp("pairs")), settings)


def test_derived_points_and_the_scale_by_hand():
    tree = SubposeTree.named("upper_body")
    points = tree.derive(np.array([[30, 0], [0, 0], [30, 60], [0, 9], [30, 66], [np.nan, np.nan]]))
    named = dict(zip(tree.point_names, points.tolist(), strict=True))
    assert [named[name] for name in ("between_shoulders", "left_upper_arm", "left_forearm")] == [
        [15, 0],
        [30, 40],
        [30, 62],
    ]
    assert np.isnan(points[:, 0]).sum() == 2
    # The left upper arm spans 40 pixels, and moves 9 more.
    assert tree.scale(np.array([points, points + np.array([0, 9])]), 1.4) == 70
    assert len(SubposeTree.named("whole_body").edges) == 14


def test_flow_turns_flips_and_scales_with_its_pictures():
    first = filmed()[0][0]
    pair = FramePair.measure(first, np.roll(first, (2, 3), axis=(0, 1)))
    linear = 1.5 * np.array([[-0.6, -0.8], [-0.8, 0.6]])
    patch = pair.warp(linear, 60 - linear @ (160, 120), (120, 120))
    measured_again = FramePair.measure(patch.first, patch.second).flow
    for flow in (patch.flow, measured_again):
        np.testing.assert_allclose(np.median(flow, axis=(0, 1)), linear @ (3, 2), atol=0.4)


def test_positives_are_centred_and_flips_swap_sides(thesis_pairs):
    crops, tree = positive_crops(thesis_pairs), thesis_pairs.settings.tree
    assert len(crops) == 19 * 4 * 7 * 2
    points = crop_points(thesis_pairs, crops)
    assert 14 < np.abs(tree.centres(points)[np.arange(len(crops)), crops.subpose]).max() <= 16
    assert 0.3 < crops.flipped.mean() < 0.7
    assert (points[:, 0, 0, 0] > points[:, 0, 1, 0]).all()


def test_negatives_surround_every_subpose_and_match_no_biposelet(thesis_pairs):
    tree, centroids = thesis_pairs.settings.tree, cluster(thesis_pairs, positive_crops(thesis_pairs))
    points = crop_points(thesis_pairs, negative_crops(thesis_pairs, centroids))
    for members, filled, means in zip(tree.members, tree.filled, centroids, strict=True):
        assert (nearest(points[:, :, members], means, filled)[1] / filled.sum() > 224 / 5).all()
    closest = np.abs(tree.centres(points)).max(axis=-1)
    hard = closest.min(axis=1) < 0.42 * 224
    assert set(closest[hard].argmin(axis=1)) == set(range(7))
    assert (~hard).sum() > 100


def test_the_thesis_sized_network_trains_and_detects(thesis_pairs):
    crops = positive_crops(thesis_pairs)
    centroids = cluster(thesis_pairs, crops)
    model = train_network(thesis_pairs, crops, negative_crops(thesis_pairs, centroids), centroids)
    assert (model.network.classify.out_features, len(model.network.weights)) == (701, 32)
    assert model.card.training["history"][-1]["loss"] == pytest.approx(np.log(701), abs=0.2)

    (clip,) = generated_clips(range(1))
    clip = replace(clip, footage=type(clip.footage)([frame.rgb for frame in clip.footage.frames(only=[0, 1])]))
    (step,) = steps_for_scoring(model.detector(), clip, labelled_crop=True)
    assert step.candidates.points.shape == (300, 2, 11, 2)
    assert (np.diff(step.candidates.scores) <= 0).all()
    assert assemble([step], model.skeleton, model.architecture.detection).seen.all()


def test_doubled_imagenet_filters_answer_two_equal_frames_as_they_did_one(monkeypatch):
    trunk, single = TwoStreamVgg(), vgg_features(3, VGG_STAGES)
    weights = {f"features.{name}": weight for name, weight in single.state_dict().items()}
    weights |= {
        f"pre_logits.fc{1 + int(name[0]) // 3}{name[1:]}": weight for name, weight in trunk.dense.state_dict().items()
    }
    monkeypatch.setattr("unposed.biposelets.networks.pretrained", lambda name: weights)
    trunk.load_imagenet()
    picture = torch.randn(1, 3, 32, 32)
    stream = trunk.rgb(torch.cat([picture, picture], dim=1))
    torch.testing.assert_close(trunk.joined(torch.cat([stream, stream], dim=1)), single(picture))


def test_the_light_method_learns_poses_that_it_has_not_seen(tmp_path):
    scenes = {f"take{seed}": filmed(frames=50, fps=10, size=(200, 150), motion_seed=seed) for seed in range(7)}
    paths = [save_clip(tmp_path / f"{name}.mp4", frames) for name, (frames, _) in scenes.items()]
    labels = save_labels(tmp_path / "labels.csv", {name: truth for name, (_, truth) in scenes.items()})
    (tmp_path / "quick.yml").write_text(
        "imagenet: false\nloop: {steps: 350, batch_size: 6}\nexamples: {recolour: false, degrees: 5, zoom: 1.15}"
    )
    options = ["--method", "biposelets", "--labels", labels, "--settings", tmp_path / "quick.yml"]
    result = unposed_cli("train", *paths[:6], "--out", tmp_path / "model", *options)
    assert (result.exit_code, "skipped 50 rows" in result.stderr) == (0, True)
    assert unposed_cli("predict", paths[6], "--out", tmp_path / "out", "--model", tmp_path / "model").exit_code == 0
    pcp = unposed.evaluate(tmp_path / "out", labels)["pcp"]
    assert pcp["upper_arm"]["0.5"] > 70
    assert pcp["lower_arm"]["0.5"] > 45
    assert not unposed.predict(np.full((3, 150, 200, 3), 90, np.uint8), tmp_path / "model").seen.any()

    one = scenes["take4"][0][:6]
    assert unposed.predict(one, tmp_path / "model").notes == ()
    for x in (100, 300):
        poses = unposed.predict(np.concatenate([one, one], axis=2), tmp_path / "model", person_at=(x, 50))
        assert np.abs(poses.joint("left_shoulder")[:, 0] - x).max() < 30
        assert "several people" in poses.notes[0]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda table: table.assign(frame=table.frame + 1), "row 21: frame 20 is past the end of walk"),
        (lambda table: table[::2], "row 2 and all after it: no two consecutive frames"),
        (lambda table: table.filter(regex="clip|frame|knee"), "needed but never labelled: left_shoulder"),
    ],
)
def test_labels_that_do_not_fit_their_video_are_refused_before_training(clip, tmp_path, change, cause):
    labels = save_labels(tmp_path / "labels.csv", {"walk": filmed()[1]})
    change(pd.read_csv(labels)).to_csv(labels, index=False)
    result = unposed_cli("train", clip, "--out", tmp_path / "model", "--method", "biposelets", "--labels", labels)
    assert (result.exit_code, cause in result.stderr) == (1, True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in", "labels.csv"]
