"""Whole-process time and memory of every command, API call and pipeline, on generated inputs and on ten times them.

Training takes a few steps only, so that what shows is the cost round it: tracking, crops, pairs and reports.
"""

import argparse
import re
import shutil
import sys
import tempfile
from pathlib import Path

import yaml
from common import UNPOSED, run_process, show

ROOT = Path(__file__).parents[1]
_CLIP, _LABELS = "data/01_raw/videos/clip.mp4", "data/01_raw/labels.csv"
_BRIEF = {"loop": {"steps": 20}}
_GENERATE = """
import pathlib, sys
sys.path.insert(0, sys.argv[1])
import generated_datasets as datasets
from support import filmed, save_clip, save_labels
data, count = pathlib.Path(sys.argv[2]), int(sys.argv[3])
frames, truth = filmed(frames=count, size=(640, 360), seed=1)
save_clip(data / "01_raw/videos/clip.mp4", frames)
save_labels(data / "01_raw/labels.csv", {"clip": truth})
datasets.write_flic(data / "external/FLIC-full", count // 20)
datasets.write_piw(data / "external/poses_in_the_wild_public")
datasets.write_mpii(data / "external/mpii", count // 20)
datasets.write_inria(data / "external/INRIAPerson")
take = datasets.H36M_SCENE["frames"] = count // 4
for subject in (1, 5, 9):
    datasets.write_take(data / "external/human36m", subject, "Walking", video=take, poses=take, masks=take)
"""


def commands(project: Path) -> dict[str, list[object]]:
    """In an order in which each finds what it needs."""
    (project / "brief.yml").write_text(yaml.safe_dump(_BRIEF))
    (project / "paper.yml").write_text(yaml.safe_dump({"preset": "small", **_BRIEF}))
    predict, train = [*UNPOSED, "predict", _CLIP, "--out"], [*UNPOSED, "train", _CLIP, "--out"]
    formats = [f"--format={name}" for name in ("deeplabcut", "coco", "openpose", "trc")]
    biposelets = ["--method=biposelets", "--labels", _LABELS, "--settings=brief.yml"]
    return {
        "predict": [*predict, "out"],
        "predict, already done": [*predict, "out"],
        "then every format, and angles": [*predict, "out", *formats, "--angles"],
        "then --overlay": [*predict, "out", "--overlay"],
        "predict --large": [*predict, "large_out", "--large"],
        "--help": [*UNPOSED, "--help"],
        "evaluate": [*UNPOSED, "evaluate", "out", _LABELS],
        "evaluate --report": [*UNPOSED, "evaluate", "out", _LABELS, "--report", "report.html"],
        "train": [*train, "adapted", "--settings", "brief.yml"],
        "train --large": [*train, "taught", "--large", "--settings", "brief.yml"],
        "train --method paper": [*train, "paper", "--method", "paper", "--settings", "paper.yml"],
        "train --method biposelets": [*train, "pairs", *biposelets],
        "predict, paper's model": [*predict, "paper_out", "--model", "paper"],
        "predict, biposelets": [*predict, "pairs_out", "--model", "pairs"],
    }


def calls() -> dict[str, list[object]]:
    programs = {
        "unposed.load_model": "unposed.load_model()",
        "unposed.predict": f"unposed.predict({_CLIP!r})",
        "unposed.predict, large": f"unposed.predict({_CLIP!r}, unposed.LARGE)",
        "unposed.train": f"unposed.train({_CLIP!r}, 'api', settings='brief.yml')",
        "unposed.evaluate": f"unposed.evaluate('out', {_LABELS!r})",
        "unposed.read_poses and plot": "unposed.plot(unposed.read_poses('out/clip.csv')).savefig('plot.png')",
    }
    return {title: [sys.executable, "-c", f"import unposed; {program}"] for title, program in programs.items()}


def pipelines(frames: int) -> dict[str, list[object]]:
    """The papers' pipelines run at their small presets. The starter's input is its number of steps."""
    brief = [f"{method}.loop.steps=20" for method in ("template.adaptation", "template.paper", "biposelets.training")]
    runs = {
        "train_template": [],
        "train_template --tags track": ["template.large=true"],
        "train_template --env paper": ["template.paper.preset=small"],
        "train_biposelets": ["biposelets.dataset=own"],
        "build_starter": [f"starter.training.loop.steps={frames // 20}"],
        "human36m": ["template.paper.preset=small"],
        # Few biposelets, since generated datasets this small hold few poses.
        **{f"thesis_{name}": ["biposelets.training.types=1"] for name in ("piw", "mpii", "human36m")},
    }
    kedro = [sys.executable, "-m", "kedro", "run", "--pipelines"]
    return {f"kedro {run}": [*kedro, *run.split(), "--params", ",".join(brief + own)] for run, own in runs.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=200, help="in the smaller clip; the datasets grow with it")
    parser.add_argument("--only", default="", help="a pattern for the rows to run; some need the rows above them")
    arguments = parser.parse_args()
    rows: dict[str, dict[str, float]] = {}
    for frames in (arguments.frames, 10 * arguments.frames):
        with tempfile.TemporaryDirectory() as name:
            project = Path(name)
            for part in ("conf", "src"):
                shutil.copytree(ROOT / part, project / part)
            for part in ("pyproject.toml", ".telemetry"):
                shutil.copy(ROOT / part, project)
            run_process([sys.executable, "-c", _GENERATE, ROOT / "tests", project / "data", frames])
            for title, command in (commands(project) | calls() | pipelines(frames)).items():
                if re.search(arguments.only, title):
                    seconds, memory = run_process(command, project)
                    rows.setdefault(title, {}).update({f"s, {frames}": seconds, f"MB, {frames}": round(memory)})
    show(rows)


if __name__ == "__main__":
    main()
