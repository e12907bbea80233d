"""The Kedro pipelines and DVC stages, run in a copy of the project."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import av
import pandas as pd
import pytest
import yaml
from generated_datasets import write_flic, write_human36m, write_inria, write_mpii, write_piw, write_take
from support import ROOT, filmed, save_clip, save_labels

from unposed.config import merge
from unposed.errors import UnposedError
from unposed.pipelines.datasets import ModelDataset
from unposed.sources import sample

BRIEF = {"steps": 2, "batch_size": 4}


class Project:
    def __init__(self, root):
        self.root, self.data = root, root / "data"
        shutil.copytree(
            ROOT / "conf", root / "conf", ignore=lambda folder, names: names if folder.endswith("local") else []
        )
        for name in ("pyproject.toml", "dvc.yaml", ".telemetry"):
            shutil.copy(ROOT / name, root)
        shutil.copytree(ROOT / "src", root / "src")
        (self.data / "01_raw" / "videos").mkdir(parents=True)

    def set(self, file, values):
        path = self.root / "conf" / file
        path.write_text(yaml.safe_dump(merge(yaml.safe_load(path.read_text()), values)))

    def run(self, command, status=0):
        environment = os.environ | {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "DVC_NO_ANALYTICS": "1",
        }
        result = subprocess.run(command.split(), cwd=self.root, env=environment, text=True, capture_output=True)
        output = result.stdout + result.stderr
        assert (result.returncode, "Traceback" in output) == (status, False), output
        return output


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project")


def test_the_main_job_runs_to_the_end_despite_a_broken_clip(project):
    frames, truth = filmed()
    save_clip(project.data / "01_raw/videos/walk.mp4", frames)
    save_labels(project.data / "01_raw/labels.csv", {"walk": truth})
    (project.data / "01_raw/videos/broken.mp4").touch()
    project.set("base/parameters_train_template.yml", {"template": {"adaptation": {"loop": BRIEF}}})
    assert "broken.mp4: not a readable video" in project.run("kedro run --pipeline=train_template", status=1)
    scores = json.loads((project.data / "08_reporting/template/scores.json").read_text())
    assert (scores["pdj"] > 85, scores["coverage"]) == (True, 100)
    with av.open(str(project.data / "08_reporting/template/overlays/walk.overlay.mp4")) as overlay:
        assert len(list(overlay.decode())) == 20


def test_a_misspelt_parameter_is_named_before_anything_runs(project):
    output = project.run("kedro run --pipeline=train_template --params template.adaptation.learning_rat=1", status=1)
    assert "template.adaptation.learning_rat: unknown key" in output
    assert not (project.data / "02_intermediate").exists()


def test_human36m_gives_table_2(project, random_vgg):
    write_human36m(project.data / "external/human36m")
    small = {"preset": "small", "width": 4, "perceptual_weights": random_vgg, "loop": BRIEF}
    project.set("paper/parameters.yml", {"template": {"paper": small, "adaptation": {"loop": BRIEF}}})
    project.run("kedro run --pipelines human36m --env paper")
    table = pd.read_csv(project.data / "08_reporting/paper_human36m/table.csv", index_col="row")
    assert table.pdj.notna().sum() == 9
    assert table.pdj["default_recipe"] > 85 > table.published_pdj["full"] == 42.6
    assert table.reconstruction_error.notna().sum() == 8


def test_the_thesiss_experiments_run_on_their_datasets(project):
    external = project.data / "external"
    for write, name in (
        (write_flic, "FLIC-full"),
        (write_piw, "poses_in_the_wild_public"),
        (write_mpii, "mpii"),
        (write_inria, "INRIAPerson"),
    ):
        write(external / name)
    for subject in (1, 5, 9):
        write_take(external / "human36m", subject, "Eating 2")
    small = {"network": "light", "imagenet": False, "types": 1, "loop": BRIEF}
    project.set("paper/parameters.yml", {"biposelets": {"training": small, "detection": {"candidates": 5, "grid": 1}}})
    output = project.run("kedro run --pipelines thesis_piw,thesis_mpii,thesis_human36m --env paper")
    for name, published, frames in (("piw", 81.88, 6), ("mpii", 87.44, 5), ("human36m", 52.94, 2)):
        folder = project.data / f"08_reporting/paper_thesis_{name}"
        assert pd.read_csv(folder / "table.csv", index_col="measure").published["PCP@0.5 upper_arm"] == published
        assert json.loads((folder / "scores.json").read_text())["labelled_frames"] == frames
        assert str(published) in output


def test_the_full_protocol_is_one_setting_and_has_a_stage_for_each_row(project):
    from unposed.pipelines.registry import register_pipelines

    project.run("dvc init --no-scm")
    assert "human36m" not in project.run("dvc stage list --name-only")
    project.set("base/globals.yml", {"full_protocol": ["paper"]})
    rows = {
        name.partition("@paper-")[2] for name in project.run("dvc stage list --name-only").split() if "_row@" in name
    }
    pipelines = register_pipelines()
    assert rows | {"ingest", "table"} == {tag for node in pipelines["human36m"].nodes for tag in node.tags}
    stages = yaml.safe_load((ROOT / "dvc.yaml").read_text())["stages"].values()
    staged = {stage["cmd"].split()[-1] for stage in stages if "--env base" in stage.get("cmd", "")}
    assert staged == {tag for node in pipelines["__default__"].nodes for tag in node.tags}


def test_a_pipeline_moves_an_earlier_model_aside(tmp_path, starter):
    starter.save(tmp_path / "model", half=True)
    earlier = (tmp_path / "model" / "weights.safetensors").read_bytes()
    for _ in range(2):
        ModelDataset(str(tmp_path / "model")).save(starter)
    assert [path.read_bytes() for path in tmp_path.glob("earlier/*/weights.safetensors")] == [earlier]


def test_a_failed_download_of_the_sample_says_where_videos_go(tmp_path, monkeypatch):
    monkeypatch.setattr(
        subprocess, "run", lambda command, **_: subprocess.CompletedProcess(command, 1, "", "no network")
    )
    with pytest.raises(UnposedError, match=r"no network.*Put your own videos in my_videos"):
        sample.fetch_sample(tmp_path, Path("my_videos"))
