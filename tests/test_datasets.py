"""The dataset readers, on generated trees and on the real label files."""

import logging

import numpy as np
import pandas as pd
import pytest
from generated_datasets import write_flic, write_human36m, write_inria, write_mpii, write_piw, write_take
from scipy.io import savemat
from support import SHARED, boxes_round, filmed, needs_shared

from unposed.biposelets.subposes import SubposeTree
from unposed.errors import UnposedError
from unposed.poses import arrange
from unposed.sources import flic, human36m, inria, mpii, piw
from unposed.sources.image_sets import ARMS
from unposed.template.paper.human36m import paper_takes, plan_store
from unposed.template.paper.protocol import examine
from unposed.video.crops import to_frame

TO_POINTS = SubposeTree.named("upper_body").derive


@pytest.mark.parametrize("fetched", [False, True], ids=["official", "h36m-fetch"])
def test_human36m_with_every_quirk(tmp_path, fetched, caplog):
    root = write_human36m(tmp_path / "h36m", fetched)
    store = plan_store(paper_takes(root, "train")).build(tmp_path / "train")
    assert dict(zip(store.names, np.bincount(store["clip"]), strict=True)) == {
        "S1 Directions.54138969": 12,
        "S1 Walking.54138969": 10,
        "S5 Walking.54138969": 9,
        "S5 Walking.55011271": 8,
    }
    groups = [set(store["group"][store["clip"] == clip]) for clip in range(4)]
    assert [bool(groups[a] & groups[b]) for a, b in ((0, 1), (1, 2), (2, 3))] == [True, False, False]
    assert {take.title for take in paper_takes(root, "train", all_takes=True)} == {
        "Directions",
        "Directions 1",
        "TakingPhoto",
        "Walking",
    }
    with caplog.at_level(logging.WARNING):
        assert plan_store(paper_takes(root, "test")).build(tmp_path / "test").names == [
            "S9 Greeting.54138969",
            "S11 Posing.54138969",
        ]
    assert "Directions.54138969.mp4: not a readable video" in caplog.text
    assert "S9 Greeting.54138969: these labels are reported to be offset" in caplog.text


def test_human36m_crops_line_up_with_their_labels(tmp_path, starter):
    truth = write_take(tmp_path, 9, "Posing")
    store = plan_store(paper_takes(tmp_path, "test")).build(tmp_path / "store")
    expected = arrange(truth.xy, truth.skeleton.joints, store.joints)
    np.testing.assert_allclose(to_frame(store["joints"], store["square"], 256), expected, atol=0.01)
    boxes = to_frame(store["box"].reshape(-1, 2, 2), store["square"], 256).reshape(-1, 4)
    np.testing.assert_allclose(boxes, boxes_round(truth.xy).astype(int), atol=0.01)
    assert store.picture(0)[-1, -1].max() < 5
    assert examine(starter, store).scores["pdj"] > 85


def test_the_protocols_scores_by_hand(tmp_path, starter, monkeypatch):
    write_take(tmp_path, 9, "Posing")
    store = plan_store(paper_takes(tmp_path, "test")).build(tmp_path / "store")
    guess = arrange(store["joints"], store.joints, starter.skeleton.joints)
    guess[:, starter.skeleton.joints.index("left_wrist"), 0] += 64
    monkeypatch.setattr(starter, "read_crops", lambda crops: guess)
    scores = examine(starter, store).scores
    assert (scores["labelled_frames"], scores["pdj"], scores["l2"]) == (12, 93.3, 1.67)
    assert [scores["by_side"][side]["pdj"] for side in ("left", "right")] == [83.33, 100]
    assert scores["by_region"]["legs"] == {"pdj": 100, "l2": 0}
    assert scores["bplp_c_as_published"] == pytest.approx(scores["bplp_c"] * 13 / 12, abs=0.02)


def test_human36m_without_box_files_says_so(tmp_path, caplog):
    write_take(tmp_path, 9, "Posing", fetched=True, masks=0)
    assert len(plan_store(paper_takes(tmp_path, "test")).build(tmp_path / "store")) == 12
    assert "have no box file" in caplog.text


@pytest.mark.parametrize(
    ("read", "source"),
    [
        (lambda root: human36m.find_takes(root, [1]), "vision.imar.ro"),
        (lambda root: flic.read_flic(root, TO_POINTS), "flic-dataset"),
        (piw.read_piw, "posesinthewild"),
        (mpii.read_test, "MPIICookingActivities"),
        (inria.read_negatives, "INRIAPerson.tar"),
    ],
)
def test_a_missing_dataset_says_how_to_get_it_and_where_it_goes(tmp_path, read, source):
    with pytest.raises(UnposedError, match=rf"{tmp_path}.*{source}.*globals\.yml"):
        read(tmp_path)


def true_arms(seed, count):
    truth = filmed(seed=seed, frames=count, size=(200, 150))[1]
    return arrange(truth.xy, truth.skeleton.joints, ARMS)


def test_flic_pairs_are_split_by_film(tmp_path):
    training, validation = flic.read_flic(write_flic(tmp_path), TO_POINTS)
    assert (len(training), len(validation)) == (10, 5)
    np.testing.assert_allclose(validation[1].xy, true_arms(1, 6)[1:3])


def test_flic_full_drops_the_rejected_pairs(tmp_path, monkeypatch):
    savemat(write_flic(tmp_path) / "flic-bad-pairs.mat", {"flic_bad_pairs": np.int32([[1, 2], [3, 4]])})
    monkeypatch.setattr(flic, "FULL_RECORDS", 18)
    assert [clip.name for clip in flic.read_flic(tmp_path, TO_POINTS)[0][:3]] == ["flic-1", "flic-3", "flic-4"]


def test_piw_splits_at_a_gap_and_trusts_the_visible_flag(tmp_path):
    first, second = piw.read_piw(write_piw(tmp_path))
    assert np.isnan(first.xy).any(axis=(0, 2)).tolist() == [name == "left_wrist" for name in ARMS]
    np.testing.assert_allclose(second.xy, true_arms(1, 6)[3:], atol=0.5)


def test_mpii_splits_scenes_and_drops_mislabelled_frames(tmp_path):
    training, validation = mpii.read_training(write_mpii(tmp_path), TO_POINTS)
    assert [len(scene.frames) for scene in training] == [8, 8, 8]
    assert [[len(scene.pairs) for scene in split] for split in (training, validation)] == [[5, 5, 2], [0, 0, 3]]
    assert training[0].pairs[0].tolist() == [0, 3]
    np.testing.assert_allclose(training[0].xy, true_arms(1, 8), atol=0.5)
    assert [len(clip.frames) for clip in mpii.read_test(tmp_path)] == [3, 2]


def test_inria_counts_each_picture_once_and_makes_it_rgb(tmp_path):
    assert [next(clip.footage.frames()).rgb.shape for clip in inria.read_negatives(write_inria(tmp_path))] == [
        (90, 120, 3),
        (130, 80, 3),
    ]


@needs_shared
def test_real_flic_gives_the_check_values():
    records = flic.read_records(SHARED / "formats/flic/examples.mat")
    pairs = flic.form_pairs(records, np.arange(len(records.xy)), TO_POINTS)
    assert (len(records.xy), len(pairs), set(np.diff(records.frames[pairs]).ravel())) == (5003, 1599, {10})
    assert (records.xy[:, 0, 0] > records.xy[:, 1, 0]).mean() == pytest.approx(0.95, abs=0.01)
    assert len(flic.rejected_pairs(SHARED / "formats/flic/flic-bad-pairs.mat")) == 4002


@needs_shared
def test_real_piw_and_mpiis_sequences_match_the_thesis():
    sequences = [xy for _, xy in piw.read_sequences(SHARED / "formats/piw/poses_in_the_wild_data.mat")]
    assert (len(sequences), min(map(len, sequences)), max(map(len, sequences))) == (32, 3, 30)
    published = pd.read_csv(SHARED / "published/piw/labels.csv")[[f"{joint}_{axis}" for joint in ARMS for axis in "xy"]]
    np.testing.assert_allclose(np.concatenate(sequences).reshape(-1, 12) + 1, published, atol=1e-3)
    lengths = pd.read_csv(SHARED / "published/mpii/labels.csv").groupby("clip").size()
    assert [last - first + 1 for first, last in mpii.TEST_SEQUENCES] == lengths.tolist()
