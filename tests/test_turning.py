"""People who lie, tumble or are filmed sideways."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from support import filmed, pdj, save_clip

import unposed
from unposed import anatomy
from unposed.template.adaptation.cropping import plan_crops
from unposed.template.adaptation.guard import examine, hold_out
from unposed.template.adaptation.lessons import Lessons
from unposed.template.body import BODIES, Template, human
from unposed.template.figures.painter import Painter
from unposed.template.tracking.turning import turn_back, upright_turns
from unposed.training.loop import Draw
from unposed.video.clips import Clip
from unposed.video.pairs import pairs_in_time

pytestmark = pytest.mark.usefixtures("two_threads")


def spun(degrees):
    """(frames, true poses) of a standing figure, with each frame turned anticlockwise by one of ``degrees``."""
    frames, truth = filmed(frames=len(degrees), size=(280, 280), height=0.6)
    matrices = np.array([cv2.getRotationMatrix2D((139.5, 139.5), float(angle), 1) for angle in degrees])
    turned = [
        cv2.warpAffine(frame, matrix, (280, 280), borderMode=cv2.BORDER_REPLICATE)
        for frame, matrix in zip(frames, matrices, strict=True)
    ]
    return turned, replace(truth, xy=truth.xy @ matrices[..., :2].transpose(0, 2, 1) + matrices[:, None, :, 2])


@pytest.mark.parametrize("turns", range(4))
def test_turning_back_finds_each_pixel_where_it_was(turns):
    rng = np.random.default_rng(turns)
    picture, points = rng.random((9, 9)), rng.integers(9, size=(1, 30, 2))
    x, y = turn_back(points, np.array([turns]), 9)[0].round().astype(int).T
    np.testing.assert_array_equal(picture[y, x], np.rot90(picture, turns)[points[0, :, 1], points[0, :, 0]])


def test_a_crop_is_turned_only_for_a_person_who_clearly_leans():
    _, truth = spun([0, 45, 90, 180, 270])
    assert upright_turns(truth.skeleton, truth.xy).tolist() == [0, 0, 3, 2, 1]
    assert upright_turns(truth.skeleton, truth.xy, 3).tolist() == [0, 3, 3, 2, 1]
    legless = np.where(np.isin(truth.skeleton.joints, anatomy.FOOT_END)[:, None], np.nan, truth.xy)
    assert upright_turns(truth.skeleton, legless, 2).tolist() == [2] * 5
    animal = Template.read(BODIES / "quadruped.yml").skeleton
    assert not upright_turns(animal, np.random.default_rng(0).random((20, len(animal), 2))).any()


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_sideways_camera_gives_the_joints_of_an_upright_one(starter, degrees):
    (upright, _), (turned, truth) = spun([0] * 8), spun([degrees] * 8)
    expected, found = (unposed.predict(frames, starter, fps=25) for frames in (upright, turned))
    assert np.linalg.norm(turn_back(found.xy, np.array([degrees // 90]), 280) - expected.xy, axis=-1).mean() < 1.5
    assert pdj(found, truth) > 85


def test_a_cartwheel_is_followed(starter):
    frames, truth = spun(np.clip(15 * np.arange(-12, 28), 0, 360))
    assert pdj(unposed.predict(frames, starter, fps=25), truth) > 90


def test_adaptation_teaches_and_checks_a_body_as_the_tracker_shows_it(starter, tmp_path):
    frames, truth = spun([180] * 20)
    store = plan_crops([Clip("a", save_clip(tmp_path / "a.mp4", frames))], {"a": truth}, 100).build(tmp_path / "store")
    taught, held_out = hold_out(store, pairs_in_time(store, 0.1))
    lessons = Lessons(store, taught, Painter(human()), [], 128, 0.7)
    real = lessons(Draw(np.random.default_rng(0), step=0, first=0, size=40))["joints"][20:]
    assert (upright_turns(truth.skeleton, real) == 0).mean() > 0.9
    rates = examine(starter.reader(), lessons, held_out)
    assert rates["sides"] > 90
    assert rates["framing"] > 75
