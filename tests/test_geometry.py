"""Crops, the frame store and frame pairs."""

import cv2
import numpy as np
import pytest

from unposed.errors import UnposedError
from unposed.skeleton import Skeleton
from unposed.template.body import human
from unposed.video.crops import cut, to_crop, to_frame
from unposed.video.pairs import flip, pairs_in_groups, pairs_in_time
from unposed.video.store import ClipCrops, Crop, FrameStore, StorePlan


@pytest.mark.parametrize("seed", range(12))
def test_a_spot_lands_where_the_crop_mapping_says(seed):
    rng = np.random.default_rng(seed)
    square = np.array([*rng.uniform(120, 180, 2), rng.uniform(50, 280)])
    point = square[:2] + rng.uniform(-0.2, 0.2, 2) * square[2]
    grid = np.stack(np.meshgrid(np.arange(300), np.arange(300)), axis=-1)
    spot = 255 * np.exp(-((grid - point) ** 2).sum(axis=-1) / (2 * (square[2] / 25) ** 2))
    crop = cut(np.dstack([spot] * 3).round().astype(np.uint8), square, 64, padding=0)
    moments = cv2.moments(crop[..., 0].astype(float))
    centre = np.array([[moments["m10"], moments["m01"]]]) / moments["m00"]
    np.testing.assert_allclose(centre, to_crop(point[None], square, 64), atol=0.06)
    np.testing.assert_allclose(to_frame(to_crop(point[None], square, 64), square, 64), point[None])


@pytest.mark.parametrize("seed", range(8))
def test_a_crop_at_any_zoom_and_past_any_edge_is_close_to_averaging_the_padded_frame(seed):
    rng = np.random.default_rng(seed)
    frame = cv2.resize(rng.integers(256, size=(7, 9, 3), dtype=np.uint8), (901, 703))
    side = 32 * int(rng.integers(1, 30))
    left, top = rng.integers(-side, 950, 2)
    padded = np.pad(frame, ((1000, 1300), (1000, 1100), (0, 0)), constant_values=9)
    plain = cv2.resize(padded[top + 1000 :, left + 1000 :][:side, :side], (32, 32), interpolation=cv2.INTER_AREA)
    crop = cut(frame, np.array([left + (side - 1) / 2, top + (side - 1) / 2, side]), 32, padding=9)
    assert np.abs(crop - plain.astype(int)).mean() < 1


def test_a_flip_swaps_left_and_right():
    skeleton = human().skeleton
    joints = np.random.default_rng(0).integers(0, 40, (len(skeleton), 2)).astype(float)
    picture = np.zeros((40, 40, 3), np.uint8)
    x, y = joints[skeleton.joints.index("left_wrist")].astype(int)
    picture[y, x] = 255
    mirrored, moved = flip(picture, joints, skeleton.mirror_order)
    x, y = moved[skeleton.joints.index("right_wrist")].astype(int)
    assert mirrored[y, x, 0] == 255


@pytest.mark.parametrize(
    ("skeleton", "cause"),
    [
        ({"joints": ["a", "a"]}, "twice"),
        ({"joints": ["a"], "bones": [["a", "b"]]}, "unknown joints"),
        ({"joints": ["a", "b", "c"], "mirror_pairs": [["a", "b", "c"]]}, "mirror_pairs.0"),
        ({"joints": ["=SUM(A1)"]}, "joints.0"),
    ],
)
def test_a_bad_skeleton_is_refused(skeleton, cause):
    with pytest.raises(UnposedError, match=cause):
        Skeleton.parse(skeleton)


def _clip(name, frames, shots, made=None):
    def make():
        made is None or made.append(name)
        for frame, shot in zip(frames, shots, strict=True):
            picture = np.full((16, 16, 3), (frame, 0, 200), np.uint8)
            yield Crop(picture, frame, frame / 10, shot, np.ones(3), np.zeros((1, 2)), np.ones(1), np.zeros(4))

    return ClipCrops(name, name, make)


def test_pairs_stay_within_one_clip_and_one_shot(tmp_path):
    clips = [_clip("a", [0, 1, 2, 3, 4, 50], [0, 0, 0, 1, 1, 1]), _clip("b", [51, 52], [1, 1])]
    store = StorePlan(16, ("nose",), clips).build(tmp_path)
    pairs = pairs_in_time(store, 0.1)
    assert pairs[["first", "second"]].to_numpy().tolist() == [[0, 1], [1, 2], [3, 4], [6, 7]]
    assert not pairs.flipped.any()
    np.testing.assert_allclose(store.picture(5)[8, 8], (50, 0, 200), atol=2)


@pytest.mark.parametrize("flips", [False, True])
def test_the_papers_pairs_share_a_group_and_use_no_crop_twice(flips):
    groups = np.random.default_rng(0).permutation(np.repeat([7, 8, 9], [40, 9, 1]))
    pairs = pairs_in_groups(groups, flips, np.random.default_rng(1))
    assert (groups[pairs["first"]] == groups[pairs["second"]]).all()
    assert (len(pairs), pairs.flipped.sum()) == (24, 12 * flips)
    plain = pairs[~pairs.flipped][["first", "second"]].to_numpy().ravel()
    assert len(set(plain)) == len(plain)


def test_an_interrupted_store_is_unusable_and_then_resumes(tmp_path):
    def fail():
        yield from _clip("b", [0], [0]).make()
        raise KeyboardInterrupt

    made = []
    with pytest.raises(KeyboardInterrupt):
        StorePlan(16, ("nose",), [_clip("a", [0, 1], [0, 0], made), ClipCrops("b", "b", fail)]).build(tmp_path)
    with pytest.raises(UnposedError, match="not a finished frame store"):
        FrameStore(tmp_path)
    store = StorePlan(16, ("nose",), [_clip(name, [0, 1], [0, 0], made) for name in "ab"]).build(tmp_path)
    assert (made, len(store)) == (["a", "b"], 4)
