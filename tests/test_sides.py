"""Left and right over a whole track."""

import itertools

import numpy as np
import pytest

from unposed.skeleton import Skeleton
from unposed.template.tracking.sides import cheapest_states, hold_sides

LIMB = Skeleton(
    joints=tuple(f"{side}_{joint}" for joint in ("root", "middle", "tip") for side in ("left", "right")),
    bones=[
        (f"{side}_{a}", f"{side}_{b}") for side in ("left", "right") for a, b in (("root", "middle"), ("middle", "tip"))
    ],
    mirror_pairs=[(f"left_{joint}", f"right_{joint}") for joint in ("root", "middle", "tip")],
)


def limbs(across, down=(0, 25, 50)):
    """(frames, 6, 2) mirror-image limbs, from the left joints' x (frames, 3)."""
    x = np.repeat(across, 2, axis=1) * np.tile([1, -1], 3)
    return np.dstack([x, np.broadcast_to(np.repeat(down, 2), x.shape)]).astype(float)


def renamed(truth, swapped, odds, fps):
    """The track as it is named, given a network that has the pairs in ``swapped`` (frames, 3) the wrong way round."""
    read = np.where(np.repeat(swapped, 2, axis=1)[..., None], truth[:, LIMB.mirror_order], truth)
    order = hold_sides(LIMB, read, np.ones(truth.shape[:2]), np.broadcast_to(odds, swapped.shape), 100.0, fps)
    return np.take_along_axis(read, order[..., None], axis=1)


@pytest.mark.parametrize("seed", range(10))
def test_the_choice_of_sides_equals_exhaustive_search(seed):
    rng = np.random.default_rng(seed)
    on, change = rng.normal(size=(8, 2)), rng.normal(1, 2, size=(6, 2, 2, 2))

    def cost(states, chain):
        changes = np.abs(np.diff(states))
        return on[:, chain] @ states + change[np.arange(6), chain, changes[:-1], changes[1:]].sum()

    best = [min(itertools.product([0, 1], repeat=8), key=lambda states: cost(states, chain)) for chain in (0, 1)]
    np.testing.assert_array_equal(cheapest_states(on, change).T, best)


@pytest.mark.parametrize("pairs", [[0, 1, 2], [2]], ids=["limb", "pair"])
def test_a_one_frame_swap_is_repaired(pairs):
    truth, swapped = limbs(np.full((20, 3), 10)), np.zeros((20, 3), bool)
    swapped[9, pairs] = True
    np.testing.assert_array_equal(renamed(truth, swapped, 3.0, 30), truth)


@pytest.mark.parametrize("fps", [25, 60, 120])
def test_legs_pass_each_other_though_the_network_takes_every_step_for_the_same_legs(fps):
    swing = np.sin(2 * np.pi * 1.2 * np.arange(3 * fps) / fps)[:, None]
    truth = limbs(swing * (0, 10, 22)) + np.random.default_rng(0).normal(0, 0.4, (3 * fps, 6, 2))
    named = renamed(truth, np.repeat(swing < 0, 3, axis=1), np.where(swing < 0, 1.0, 2.0), fps)
    assert np.abs(named - truth)[:, 2:].max() < 8


def test_clapping_hands_do_not_pass_each_other():
    apart = np.abs(np.sin(2 * np.pi * 1.2 * np.arange(75) / 25))[:, None]
    truth = limbs((10, 12, 1) + apart * (0, 6, 22))
    np.testing.assert_array_equal(renamed(truth, np.zeros((75, 3), bool), 4.0, 25), truth)


def test_folded_arms_stay_folded():
    folding = np.clip(np.arange(150) / 25 - 2, 0, 1)[:, None]
    truth = limbs((10, 13, 13) + folding * (0, 0, -21), down=(0, 18, 0))
    truth[:, 4:, 1] = 18 + 21 * np.sqrt(1 - folding**2)
    np.testing.assert_array_equal(renamed(truth, np.zeros((150, 3), bool), 3.0, 25), truth)


def test_a_body_that_the_network_turns_round_for_a_second_keeps_its_sides():
    truth, swapped = limbs(np.full((100, 3), 10)), np.zeros((100, 3), bool)
    swapped[40:65] = True
    np.testing.assert_array_equal(renamed(truth, swapped, np.where(swapped, 1.0, 3.0), 25), truth)


def test_a_long_track_is_repaired_across_its_blocks():
    truth, swapped = limbs(np.full((12001, 3), 10)), np.zeros((12001, 3), bool)
    swapped[[10, 5999, 6000, 11990]] = True
    np.testing.assert_array_equal(renamed(truth, swapped, 3.0, 30), truth)
