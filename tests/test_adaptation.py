"""The default recipe's training, its guard, and ``unposed train``."""

import shutil
import signal

import numpy as np
import pytest
import torch
from support import filmed, pdj, save_clip, unposed_cli

import unposed
from unposed.evaluation import metrics
from unposed.template.adaptation.cropping import plan_crops
from unposed.template.adaptation.flow import carry
from unposed.template.adaptation.lessons import Lessons
from unposed.template.body import BODIES, Template
from unposed.template.figures.painter import Painter
from unposed.template.settings import AdaptationSettings, StarterSettings
from unposed.template.starter import train_starter
from unposed.video.clips import Clip


def same_weights(one, other):
    return all(map(torch.equal, one.network.parameters(), other.network.parameters()))


def test_joints_are_carried_along_the_flow(tmp_path):
    frames, truth = filmed(end=(0.7, 0.5))
    store = plan_crops([Clip("a", save_clip(tmp_path / "a.mp4", frames))], {"a": truth}, 100).build(tmp_path / "store")
    start, end = store["joints"][[8, 10]]
    misses = np.linalg.norm(carry(store, 8, 10, start) - end, axis=1)
    assert np.isfinite(misses).mean() > 0.6
    assert np.nanmedian(misses) < 1


def test_adaptation_improves_the_poses_of_hard_footage(tmp_path, starter):
    frames, truth = filmed(frames=80, posture="exercising", yaw=(-30, 30))
    noisy = np.clip(frames + np.random.default_rng(0).normal(0, 45, (*frames.shape[:3], 1)), 0, 255).astype(np.uint8)
    path = save_clip(tmp_path / "noisy.mp4", noisy)
    model = unposed.train(path, tmp_path / "model", settings={"loop": {"steps": 60, "batch_size": 16}, "guard": False})
    before, after = (unposed.predict(path, which) for which in (starter, tmp_path / "model"))
    assert not same_weights(model, starter)
    assert pdj(after, truth) > pdj(before, truth)
    assert "How the model learnt" in (tmp_path / "model" / "report.html").read_text()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model", "noisy.mp4"]


def test_the_guard_keeps_the_starter_when_training_does_harm(clip, tmp_path, starter):
    model = unposed.train(
        clip, tmp_path / "model", settings={"learning_rate": 0.3, "loop": {"steps": 12, "batch_size": 8}}
    )
    assert {"figures", "places", "framing"} <= {text.split()[0] for text in model.card.training["guard"]["objections"]}
    assert same_weights(unposed.load_model(tmp_path / "model"), starter)
    assert "this is the starter, unchanged" in (tmp_path / "model" / "report.html").read_text()


def test_interrupted_training_resumes_to_the_same_model_unless_its_settings_changed(clip, tmp_path, monkeypatch):
    steps, teach = [], Lessons.__call__

    def interrupt_once(lessons, draw):
        steps.append(draw.step)
        if len(steps) == 3:
            signal.raise_signal(signal.SIGINT)
        return teach(lessons, draw)

    def train(name, rate=1e-4):
        settings = {"learning_rate": rate, "guard": False, "loop": {"steps": 6, "batch_size": 4}}
        return unposed.train(clip, tmp_path / name, settings=settings)

    whole = train("whole")
    monkeypatch.setattr(Lessons, "__call__", interrupt_once)
    with pytest.raises(KeyboardInterrupt):
        train("resumed")
    assert not (tmp_path / "resumed").exists()
    shutil.copytree(tmp_path / ".resumed.work", tmp_path / ".changed.work")
    assert same_weights(train("resumed"), whole)
    train("changed", rate=2e-4)
    assert steps.count(0) == 2


@pytest.mark.parametrize("showings", [1, 4])
def test_figures_teach_a_new_body_from_nothing(showings):
    template = Template.read(BODIES / "quadruped.yml")
    pictures, joints = Painter(template).paint(np.random.default_rng(9), 100, 48)

    def hit_rate(steps):
        settings = {
            "side": 48,
            "early_steps": 0,
            "imagenet": False,
            "showings": showings,
            "learning_rate": 3e-3,
            "loop": {"steps": steps, "batch_size": 16},
        }
        reading = train_starter(template, StarterSettings.parse(settings)).reader().read(pictures)
        return metrics.hit_rate(metrics.errors(reading.xy, joints), 6)

    assert hit_rate(200) > hit_rate(1) + 20


def test_training_on_nobody_is_refused(tmp_path):
    wall = save_clip(tmp_path / "wall.mp4", np.full((7, 90, 120, 3), 90, np.uint8))
    result = unposed_cli("train", wall, "--out", tmp_path / "model")
    assert (result.exit_code, (tmp_path / "model").exists()) == (1, False)
    assert f"Nobody was found in {wall}" in result.stderr


def test_a_model_is_replaced_only_on_request_and_a_broken_clip_still_fails_the_run(clip, tmp_path, starter):
    starter.save(tmp_path / "model")
    assert "already holds a model" in unposed_cli("train", clip, "--out", tmp_path / "model").stderr
    assert "holds other files" in unposed_cli("train", clip, "--out", clip.parent, "--overwrite").stderr
    (clip.parent / "broken.mp4").touch()
    result = unposed_cli("train", clip.parent, "--out", tmp_path / "model", "--overwrite", "--minutes", "0.01")
    assert (result.exit_code, "broken.mp4" in result.stderr) == (1, True)
    assert unposed.load_model(tmp_path / "model").card.training["clips"] == ["walk"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--minutes", "0"], "greater than 0"),
        (["--labels", "a.csv"], "uses no labels"),
        (["--method", "biposelets"], "need --labels"),
        (["--large", "--template", BODIES / "quadruped.yml"], "only the human skeleton"),
        (["--large", "--method", "biposelets", "--labels", "a.csv"], "not for biposelets"),
        (["--settings", "gone.yml"], "gone.yml"),
    ],
)
def test_a_request_that_makes_no_sense_is_refused(clip, tmp_path, options, cause):
    result = unposed_cli("train", clip, "--out", tmp_path / "model", *options)
    assert (result.exit_code, cause in result.stderr) == (1, True)


def test_settings_keep_their_other_defaults_and_name_a_misspelt_key():
    settings = AdaptationSettings.parse({"loop": {"seed": 3, "steps": None}, "frames": None})
    assert settings == AdaptationSettings().changed({"loop": {"seed": 3}})
    assert settings.loop.steps == AdaptationSettings().loop.steps != 1000
    with pytest.raises(unposed.UnposedError, match=r"loop\.stpes: unknown key"):
        AdaptationSettings.parse({"loop": {"stpes": 3}})
