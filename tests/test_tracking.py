"""The starter on whole generated frames, and the steps that steady its track."""

import numpy as np
import pytest
import torch
from support import filmed, pdj

import unposed
from unposed.skeleton import Skeleton
from unposed.template.body import human
from unposed.template.figures.animation import Animation, Scene
from unposed.template.figures.scenery import paint_background
from unposed.template.heatmaps import Reading, heatmap_loss, read_heatmaps
from unposed.template.tracking.evidence import VERDICTS, convincing
from unposed.template.tracking.sighting import _reframe
from unposed.template.tracking.smoothing import smooth
from unposed.template.tracking.visibility import bridged

pytestmark = pytest.mark.usefixtures("two_threads")


@pytest.mark.parametrize(
    "scene",
    [
        {},
        {"size": (960, 540), "height": 0.14, "start": (0.8, 0.3)},
        {"size": (240, 420), "height": 0.85},
        {"height": 0.5, "start": (0.2, 0.5), "end": (0.8, 0.5), "posture": "walking", "yaw": (45, 45)},
        {"posture": "sitting", "yaw": (30, 30)},
    ],
    ids=["still", "small", "large", "moving", "sitting"],
)
def test_the_person_is_found_and_followed(starter, scene):
    frames, truth = filmed(**scene)
    assert pdj(unposed.predict(frames, starter, fps=25), truth) > 85


def test_rows_are_empty_before_somebody_enters_and_after_they_leave(starter):
    frames, truth = filmed(frames=60, height=0.6, start=(-0.5, 0.5), end=(1.5, 0.5), posture="walking", yaw=(50, 50))
    poses = unposed.predict(frames, starter, fps=25)
    assert len(poses) == 60
    assert not poses.seen[~truth.seen.any(axis=1)].any()
    assert poses.seen[truth.seen.all(axis=1)].any(axis=1).all()


def test_joints_outside_the_picture_are_empty(starter):
    frames, truth = filmed(height=1.3, start=(0.5, 0.85))
    poses = unposed.predict(frames, starter, fps=25)
    assert np.isnan(truth.joint("left_ankle")).all()
    assert np.isnan(poses.joint("left_ankle")).all()
    assert np.isnan(poses.joint("right_knee")).all()
    assert pdj(poses, truth) > 75


def test_a_still_person_is_found_with_their_hands_below_the_frame(starter):
    frames, truth = filmed(frames=1, size=(480, 270), posture="walking", seed=1)
    elbows, wrists = (truth.xy[0, np.char.endswith(truth.skeleton.joints, name), 1] for name in ("elbow", "wrist"))
    poses = unposed.predict([frames[0, : int(elbows.max() + wrists.min()) // 2]] * 10, starter)
    assert np.abs(poses.joint("chest") - truth.joint("chest")).max() < 10
    assert np.isnan(poses.joint("left_wrist")).all()


@pytest.mark.parametrize("seed", range(4))
def test_nobody_is_found_in_clutter(starter, seed):
    poses = unposed.predict([paint_background(np.random.default_rng(seed), (320, 240))] * 5, starter)
    assert not poses.seen.any()
    assert poses.notes == ("nobody was found",)


def test_a_wrist_on_a_neighbour_does_not_widen_the_crop():
    skeleton, xy = human().skeleton, np.repeat(filmed()[1].xy[:1], 2, axis=0)
    xy[1, skeleton.joints.index("left_wrist"), 0] += 400
    sure = np.ones(xy.shape[:2])
    bones, squares = skeleton.pair_indices(skeleton.bones), np.array([[320, 120, 640.0]] * 2)
    whole, torn = _reframe(Reading(xy, sure, sure, np.zeros((2, 6))), squares, bones, (1000, 240))
    assert torn[2] < 1.2 * whole[2]


def test_one_of_several_people_is_followed_and_can_be_chosen(starter):
    large, small = (
        Animation(Scene(30, (480, 270), height=height, start=(x, 0.5), seed=seed))
        for height, x, seed in ((0.75, 0.3, 1), (0.55, 0.75, 4))
    )
    frames = [small.paint(frame, large.paint(frame)) for frame in range(30)]
    default = unposed.predict(frames, starter)
    assert pdj(default, large.poses) > 85
    assert "several people" in default.notes[0]
    assert pdj(unposed.predict(frames, starter, person_at=(360, 130)), small.poses) > 85
    assert unposed.predict(frames[:3], starter, person_at=(255, 10)).notes == ("nobody was found at 255,10",)
    with pytest.raises(unposed.UnposedError, match="outside its 480 x 270 frame"):
        unposed.predict(frames, starter, person_at=(500, 10))


def test_the_track_does_not_pass_to_a_bystander_when_its_subject_leaves(starter):
    leaving = Animation(Scene(50, (480, 270), height=0.75, start=(0.3, 0.5), end=(-0.5, 0.5), seed=1))
    staying = Animation(Scene(50, (480, 270), height=0.55, start=(0.75, 0.5), seed=4))
    poses = unposed.predict([staying.paint(frame, leaving.paint(frame)) for frame in range(50)], starter, fps=25)
    assert poses.seen[:8].any(axis=1).all()
    assert not poses.seen[30:].any()


@pytest.mark.parametrize("seed", [7, 8])
def test_the_track_returns_to_a_subject_whom_somebody_has_walked_in_front_of(starter, seed):
    standing = Animation(Scene(60, (480, 270), 20, 0.6, yaw=(60, 60), seed=seed))
    passing = Animation(Scene(60, (480, 270), 20, 0.66, (0.85, 0.52), (0.15, 0.52), (-70, -70), "walking", seed + 1000))
    frames = [passing.paint(frame, standing.paint(frame)) for frame in range(60)]
    poses = unposed.predict(frames, starter, fps=20, person_at=(240, 135))
    assert np.abs(poses.joint("pelvis") - standing.poses.joint("pelvis"))[40:].max() < 15


def test_a_subject_who_steps_into_the_shade_is_not_left_for_a_twin_beside_them(starter):
    subject, twin = (Animation(Scene(30, (480, 270), height=0.6, start=(x, 0.5), seed=1)) for x in (0.35, 0.7))
    frames = np.array([twin.paint(frame, subject.paint(frame)) for frame in range(30)])
    frames[15:, 30:240, 110:230] //= 3
    assert pdj(unposed.predict(frames, starter, fps=25, person_at=(168, 135)), subject.poses) > 85


def test_a_leap_from_one_place_to_another_is_not_smoothed_across(starter):
    (first, start), (second, end) = filmed(start=(0.25, 0.5)), filmed(start=(0.75, 0.5))
    poses = unposed.predict([*first, *second], starter, fps=25)
    assert poses.cuts == ()
    assert np.abs(poses.joint("pelvis") - np.vstack([start.joint("pelvis"), end.joint("pelvis")])).max() < 8


def test_a_cut_is_noticed_and_the_person_is_found_again(starter):
    (first, _), (second, truth) = filmed(start=(0.3, 0.5)), filmed(seed=4, start=(0.7, 0.5))
    poses = unposed.predict([*first, *second], starter, fps=25)
    assert poses.cuts == (20,)
    assert np.abs(poses.joint("pelvis")[20:] - truth.joint("pelvis")).max() < 10


def test_flickering_light_is_no_cut(starter):
    frames, truth = filmed()
    gains = np.resize([1, 1, 1, 1, 1, 1, 0.6, 1.1], len(frames))
    poses = unposed.predict(np.clip(frames * gains[:, None, None, None], 0, 255).astype(np.uint8), starter, fps=25)
    assert poses.cuts == ()
    assert pdj(poses, truth) > 85


def test_a_skeleton_needs_neither_bones_nor_mirror_pairs(starter):
    bare = starter.card.model_copy(update={"skeleton": Skeleton(joints=starter.skeleton.joints)})
    frames, truth = filmed()
    poses = unposed.predict(frames, type(starter)(bare, starter.network))
    assert np.abs(poses.joint("chest") - truth.joint("chest")).max() < 8


def _best_logits(joints):
    """The logits at which the loss is least: its gradient is the softmax less the target."""
    logits = torch.zeros(*joints.shape[:2], 32 * 32 + 1, requires_grad=True)
    heatmap_loss(logits, joints).sum().backward()
    return (logits.detach().softmax(-1) - logits.grad).clamp(min=1e-12).log()


def test_reading_the_ideal_heatmaps_gives_back_the_joints():
    joints = torch.from_numpy(np.random.default_rng(0).uniform(10, 118, (30, 3, 2))).float()
    joints[0, 2], joints[1, 1] = torch.nan, joints[1, 0] + 3
    logits = _best_logits(joints)
    assert heatmap_loss(logits, joints).abs().max() < 1e-3
    reading = read_heatmaps(logits.softmax(-1), torch.tensor([[0, 1]]))
    present = joints[..., 0].isfinite().numpy()
    np.testing.assert_array_equal(reading.in_view > 0.5, present)
    np.testing.assert_allclose(reading.xy[present], joints[present], atol=0.3)


def test_a_pair_of_unsure_sides_is_put_on_two_places_and_not_one():
    ideal = _best_logits(torch.tensor([[[30.0, 60], [90, 60]]])).softmax(-1)
    both_prefer_the_first = torch.stack(
        [0.55 * ideal[:, 0] + 0.45 * ideal[:, 1], 0.52 * ideal[:, 0] + 0.48 * ideal[:, 1]], 1
    )
    reading = read_heatmaps(both_prefer_the_first, torch.tensor([[0, 1]]))
    np.testing.assert_allclose(reading.xy[0, :, 0], [30, 90], atol=0.3)
    assert reading.confidence.min() > 0.9
    assert abs(reading.side_odds[0, 0]) < 0.3


@pytest.mark.parametrize("apart", [(9, 0), (0, -10), (-8, 7)])
@pytest.mark.parametrize("right", [0.55, 0.7])
def test_a_close_pair_of_unsure_sides_is_not_drawn_to_its_midline(apart, right):
    joints = torch.tensor([[[61.0, 58], [61 + apart[0], 58 + apart[1]]]])
    ideal = _best_logits(joints).softmax(-1)
    reading = read_heatmaps(right * ideal + (1 - right) * ideal.flip(1), torch.tensor([[0, 1]]))
    np.testing.assert_allclose(reading.xy, joints, atol=1)
    assert reading.side_odds[0, 0] == pytest.approx(2 * np.log(right / (1 - right)), abs=0.3)


def test_only_a_brief_lapse_from_view_far_from_the_frames_edge_is_bridged():
    in_view, xy = np.ones((60, 3), np.float32), np.full((60, 3, 2), 100.0)
    in_view[20:23], in_view[20:40, 1], xy[:, 2, 0] = 0, 0, 195
    np.testing.assert_array_equal((bridged(in_view, xy, (200, 200), 100, 25) == 0).sum(axis=0), [0, 20, 3])


@pytest.mark.parametrize("fps", [25, 60])
def test_smoothing_halves_jitter_and_keeps_a_fast_gestures_peak(fps):
    times = np.arange(3 * fps) / fps
    noise = np.random.default_rng(0).normal(0, 0.7, (len(times), 2, 2))
    path = np.zeros_like(noise)
    path[:, 1, 0] = 50 * np.exp(-(((times - 1.6) / 0.12) ** 2))
    steady = smooth(path + noise, np.ones((len(times), 2)), times, scale=100)
    assert np.diff(steady[:, 0], 2, axis=0).std() < 0.5 * np.diff(noise[:, 0], 2, axis=0).std()
    assert steady[:, 1, 0].argmax() == path[:, 1, 0].argmax()
    assert steady[:, 1, 0].max() > 45


def test_a_doubtful_likeness_counts_only_if_it_moves_and_lasts_or_somebody_is_surely_there():
    def stretch(frames, *true):
        return np.array([tuple(name in true for name in VERDICTS)] * frames, [(name, "?") for name in VERDICTS])

    brief, lasting = (stretch(frames, "plausible", "stirred") for frames in (10, 40))
    assert convincing([brief, lasting], 1000, 30) == [False, True]
    assert convincing([stretch(200, "plausible"), stretch(4, "plausible", "clear")], 1000, 30) == [False, False]
    assert convincing([brief, stretch(15, "plausible", "clear")], 1000, 30) == [True, True]
    assert convincing([stretch(1, "plausible", "clear")], 1, 30) == [True]
    glimpses = [stretch(frames, "plausible", "clear") for frames in (1, 4, 15)]
    assert convincing(glimpses, 1000, 30) == [False, True, True]
