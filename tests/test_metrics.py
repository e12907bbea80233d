"""Metrics against values worked out by hand, an independent scorer, and the thesis's tables."""

import json
from dataclasses import replace

import numpy as np
import pytest
from support import SHARED, filmed, needs_shared, python, save_labels, unposed_cli

import unposed
from unposed.evaluation import metrics
from unposed.evaluation.angles import joint_angles
from unposed.poses import Poses
from unposed.skeleton import Skeleton

NAN = [np.nan, np.nan]


def test_pdj_and_l2_by_hand():
    truth = np.array([[[0.0, 0], [0, 0], [0, 0], NAN]])
    error = metrics.errors(np.array([[[3.0, 0], [3, 4], NAN, [9, 9]]]), truth)
    # The radius is 5: an error of exactly 5 misses, as does a joint with no guess.
    assert metrics.pdj(error, np.array([[0, 0, 60, 80]])) == pytest.approx(100 / 3)
    assert metrics.l2(error, np.array([80])) == pytest.approx(5)
    assert metrics.pdj(error, np.full((1, 4), np.nan)) is None


def test_pck_rates_each_joint_and_then_averages():
    assert metrics.pck(np.array([[1, 9], [1, np.nan], [1, np.nan]]), 5) == 50


def test_bplp_c_by_hand():
    joints = ("pelvis", "neck", "left_hip", "right_hip")
    xy = np.array([[[0, 0], [0, 10], [1, 0], [-2, 0]], [[0, 0], [0, 20], [6, 0], [-4, 0]]], float)
    # The left hip's proportions are 0.1 and 0.3, and the right's are constant.
    assert metrics.bplp_c(xy, joints) == pytest.approx(1 / (0.02**0.5 / 2))
    assert metrics.bplp_c(xy, ("a", "b", "c", "d")) is None


def test_jitter_and_coverage_by_hand():
    xy = np.tile([[0.0, 0], [100, 0]], (6, 1, 1))
    xy[1::2, :, 1], xy[5] = 2, np.nan
    poses = Poses(Skeleton(joints=("a", "b")), np.arange(6.0), xy, np.ones((6, 2)))
    assert (metrics.jitter([poses]), metrics.coverage([poses])) == pytest.approx((2, 500 / 6))


def test_angles_by_hand():
    skeleton = Skeleton(joints=("a", "b", "c"), bones=(("a", "b"), ("b", "c")))
    xy = np.array([[[0, 0], [1, 0], end] for end in ([2, 0], [1, 5], [0, -1], NAN, [1, 0])], float)
    angles = joint_angles(Poses(skeleton, np.arange(5.0), xy, np.ones((5, 3))))
    np.testing.assert_allclose(angles["b"], [180, 90, 45, np.nan, np.nan])


@pytest.mark.parametrize("seed", range(4))
def test_relative_measures_do_not_change_with_the_pictures_scale(tmp_path, seed):
    rng, (_, truth) = np.random.default_rng(seed), filmed()
    noise, zoom = rng.normal(0, 6, truth.xy.shape), rng.uniform(2, 9)
    scores = [
        unposed.evaluate(
            {"a": replace(truth, xy=(truth.xy + noise) * factor)},
            save_labels(tmp_path / "labels.csv", {"a": replace(truth, xy=truth.xy * factor)}),
        )
        for factor in (1, zoom)
    ]
    assert 30 < scores[0]["pdj"] < 95
    for key in ("pdj", "l2", "pcp", "pck_torso", "bplp_c", "jitter"):
        assert scores[0][key] == scores[1][key]
    assert scores[0]["pck"]["20"] > scores[1]["pck"]["20"]


@needs_shared
def test_pdj_equals_the_independent_scorer(tmp_path):
    footage = SHARED / "footage" / "street"
    assert unposed_cli("predict", footage / "test", "--out", tmp_path).exit_code == 0
    holed = tmp_path / "ido_run.csv"
    holed.write_text("".join(holed.read_text().splitlines(keepends=True)[::2]))
    theirs = json.loads(python("-B", SHARED / "tools" / "score.py", tmp_path, footage / "labels.csv").stdout)
    ours = json.loads(unposed_cli("evaluate", tmp_path, footage / "labels.csv", "--json").stdout)
    assert ours["pdj"] == theirs["pdj"] > 80


@needs_shared
@pytest.mark.parametrize(
    ("name", "pcp", "pck"),
    [
        ("piw", [59.46, 81.88, 90.17, 31.97, 52.25, 69.03], [82.68, 60.11, 52.19]),
        ("mpii", [76.59, 87.44, 94.72, 69.21, 85.43, 94.28], [68.52, 67.06, 57.28]),
    ],
)
def test_the_thesis_tables_are_reproduced(name, pcp, pck):
    folder = SHARED / "published" / name
    scores = json.loads(unposed_cli("evaluate", folder / "predictions", folder / "labels.csv", "--json").stdout)
    assert [scores["pcp"][limb][share] for limb in ("upper_arm", "lower_arm") for share in ("0.3", "0.5", "0.8")] == pcp
    assert [scores["pck_by_kind"][kind]["20"] for kind in ("shoulder", "elbow", "wrist")] == pck
    assert [scores[key] for key in ("pdj", "l2", "bplp_c", "pck_torso")] == [None] * 4
