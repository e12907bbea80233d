"""``unposed predict`` and ``unposed evaluate`` as a user meets them."""

import errno
import json
import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from support import filmed, python, save_clip, save_labels, unposed_cli

from unposed import __version__


def visible(folder):
    return sorted(path.name for path in folder.iterdir() if not path.name.startswith("."))


def test_every_output_is_written_and_scores_well(clip, tmp_path):
    out = tmp_path / "out"
    formats = [word for name in ("deeplabcut", "COCO", "openpose", "trc") for word in ("--format", name)]
    assert unposed_cli("predict", clip.parent, "--out", out, "--overlay", "--angles", *formats).exit_code == 0
    suffixes = ["angles.csv", "coco.json", "csv", "dlc.csv", "openpose", "overlay.mp4", "trc"]
    assert visible(out) == ["report.html", *(f"walk.{suffix}" for suffix in suffixes)]

    labels = save_labels(tmp_path / "labels.csv", {"walk": filmed()[1]})
    scores = json.loads(unposed_cli("evaluate", out, labels, "--json", "--report", tmp_path / "scored.html").stdout)
    assert (scores["clips"], scores["coverage"]) == (1, 100)
    assert scores["pdj"] > 85
    assert f"<td>{scores['pdj']}</td>" in (tmp_path / "scored.html").read_text()
    unlabelled = json.loads(unposed_cli("evaluate", out, "--json").stdout)
    assert [unlabelled[key] for key in ("pdj", "pck", "pcp", "bplp_c")] == [None, None, None, scores["bplp_c"]]


def test_bad_inputs_are_named_and_the_rest_finish(clip, tmp_path):
    (clip.parent / "broken.mp4").write_bytes(b"not a video")
    (tmp_path / "empty").mkdir()
    result = unposed_cli("predict", clip.parent, tmp_path / "empty", tmp_path / "gone.mp4", "--out", tmp_path / "out")
    assert result.exit_code == 1
    for message in ("broken.mp4: not a readable video", "empty: this folder holds no videos", "gone.mp4: no such file"):
        assert message in result.stderr
    assert visible(tmp_path / "out") == ["report.html", "walk.csv"]


def test_a_clip_of_nobody_gets_its_file_a_note_and_a_warning_in_the_report(tmp_path):
    wall = save_clip(tmp_path / "<b>wall&.mp4", np.full((7, 90, 120, 3), 90, np.uint8))
    result = unposed_cli("predict", wall, "--out", tmp_path / "out")
    assert (result.exit_code, "nobody was found" in result.stderr) == (0, True)
    table = pd.read_csv(tmp_path / "out" / "<b>wall&.csv")
    assert (len(table), table.filter(regex="_[xy]$").notna().sum().sum()) == (7, 0)
    page = (tmp_path / "out" / "report.html").read_text()
    assert "Do not trust" in page
    assert "&lt;b&gt;wall&amp;" in page
    assert "<b>wall" not in page


def test_a_good_report_is_self_contained(clip, tmp_path):
    unposed_cli("predict", clip, "--out", tmp_path)
    page = (tmp_path / "report.html").read_text()
    assert page.count('src="data:image/jpeg') == page.count("src=") == 10
    assert all(
        title in page for title in ("Most doubtful", "Joint angles", "Coverage and confidence", "No check found")
    )
    assert "href=" not in page


def test_a_rerun_skips_what_is_finished_and_redoes_what_is_stale(clip, tmp_path):
    def run(*options):
        return unposed_cli("predict", clip, "--out", tmp_path / "out", *options).stderr

    result = tmp_path / "out" / "walk.csv"
    assert "written" in run()
    assert "already done" in run("--angles")
    whole, angles = result.read_text(), result.with_suffix(".angles.csv").read_text()
    result.write_text(whole[: len(whole) // 2])
    assert "written" in run()
    assert result.read_text() == whole
    assert "written" in run("--person-at", "160,120")
    save_clip(clip, filmed(seed=4)[0])
    assert "written" in run("--person-at", "160,120")
    assert result.with_suffix(".angles.csv").read_text() != angles


def test_another_clip_of_the_same_name_and_the_users_own_files_are_not_overwritten(clip, tmp_path):
    out = tmp_path / "out"
    unposed_cli("predict", clip, "--out", out)
    first = (out / "walk.csv").read_text()
    (out / "day2-walk.csv").write_text("my notes")
    other = save_clip(tmp_path / "day2" / "walk.mp4", filmed(seed=4)[0])
    for _ in range(2):
        assert unposed_cli("predict", other, "--out", out).exit_code == 0
    assert visible(out) == ["day2-walk.csv", "report.html", "walk-mp4.csv", "walk.csv"]
    assert ((out / "walk.csv").read_text(), (out / "day2-walk.csv").read_text()) == (first, "my notes")


def test_a_full_disk_leaves_nothing_that_passes_as_complete(clip, tmp_path, monkeypatch):
    def fill_up(file, **options):
        file.write("frame,time,")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patched:
        patched.setattr("csv.writer", fill_up)
        result = unposed_cli("predict", clip, "--out", tmp_path / "out")
    assert (result.exit_code, visible(tmp_path / "out")) == (1, [])
    assert "walk.mp4: No space left" in result.stderr
    assert "written" in unposed_cli("predict", clip, "--out", tmp_path / "out").stderr


def test_a_killed_run_is_carried_on(clip, tmp_path):
    save_clip(clip.with_name("z.mp4"), np.tile(filmed()[0], (10, 1, 1, 1)))
    out = tmp_path / "out"
    command = [sys.executable, "-m", "unposed", "predict", clip.parent, "--out", out]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if "written" in line)
        process.kill()
    assert visible(out) == ["walk.csv"]
    messages = unposed_cli("predict", clip.parent, "--out", out).stderr
    assert "already done (walk.csv)" in messages
    assert "200 frames, written (z.csv)" in messages


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda model: (model / "model.json").unlink(), "not a model"),
        (lambda model: (model / "model.json").write_text('{"format_version": 99}'), "needs a newer release"),
        (lambda model: (model / "weights.safetensors").write_bytes(b"\x80\x04cos\nsystem\n."), "cannot be loaded"),
    ],
)
def test_a_bad_model_is_named(clip, tmp_path, starter, damage, cause):
    starter.save(tmp_path / "model")
    damage(tmp_path / "model")
    result = unposed_cli("predict", clip, "--out", tmp_path / "out", "--model", tmp_path / "model")
    assert result.exit_code == 1
    assert cause in result.stderr
    assert str(tmp_path / "model") in result.stderr


def test_help_imports_nothing_heavy():
    imported = python("-X", "importtime", "-m", "unposed", "--help")
    assert "predict" in imported.stdout
    assert not [name for name in ("torch", "numpy", "pandas", "kedro") if f" {name}\n" in imported.stderr]


@pytest.mark.parametrize(
    ("arguments", "status", "text"),
    [(["--version"], 0, __version__), (["evaluate", "gone"], 1, "gone"), (["predict"], 2, "Missing")],
)
def test_the_program_gives_its_exit_status_and_all_of_its_output(arguments, status, text):
    result = python("-m", "unposed", *arguments)
    assert (result.returncode, text in result.stdout + result.stderr) == (status, True)
