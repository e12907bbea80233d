"""Whole-process time and memory of every command, pipeline and API call, on a generated clip and on ten times it.

Training takes a few steps only, so that what shows is the cost round it: tracking, crops, pairs and reports.
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

import yaml
from common import UNPOSED, run_process, show

ROOT = Path(__file__).parents[1]
_FILM = """
import pathlib, sys
sys.path.insert(0, sys.argv[1])
from support import filmed, save_clip, save_labels
frames, truth = filmed(frames=int(sys.argv[3]), size=(640, 360), seed=5)
raw = pathlib.Path(sys.argv[2])
save_clip(raw / "videos" / "clip.mp4", frames)
save_labels(raw / "labels.csv", {"clip": truth})
"""
_BRIEF = {"loop": {"steps": 20}}


def commands(project: Path) -> dict[str, list[object]]:
    """In an order in which each finds what it needs."""
    clip, labels = "data/01_raw/videos/clip.mp4", "data/01_raw/labels.csv"
    (project / "brief.yml").write_text(yaml.safe_dump(_BRIEF))
    (project / "paper.yml").write_text(yaml.safe_dump({"preset": "small", **_BRIEF}))
    predict, train = [*UNPOSED, "predict", clip, "--out"], [*UNPOSED, "train", clip, "--out"]
    kedro = [sys.executable, "-m", "kedro", "run", "--pipelines"]
    formats = [f"--format={name}" for name in ("deeplabcut", "coco", "openpose", "trc")]

    def python(call: str) -> list[object]:
        return [sys.executable, "-c", f"import unposed; {call}"]

    return {
        "predict": [*predict, "out"],
        "predict, already done": [*predict, "out"],
        "then every format, and angles": [*predict, "out", *formats, "--angles"],
        "then --overlay": [*predict, "out", "--overlay"],
        "--help": [*UNPOSED, "--help"],
        "evaluate": [*UNPOSED, "evaluate", "out", labels],
        "evaluate --report": [*UNPOSED, "evaluate", "out", labels, "--report", "report.html"],
        "train": [*train, "adapted", "--settings", "brief.yml"],
        "train --method paper": [*train, "paper", "--method", "paper", "--settings", "paper.yml"],
        "train --method biposelets": [
            *train,
            "pairs",
            "--method=biposelets",
            "--labels",
            labels,
            "--settings=brief.yml",
        ],
        "predict, paper's model": [*predict, "paper_out", "--model", "paper"],
        "unposed.predict": python(f"unposed.predict({clip!r})"),
        "unposed.train": python(f"unposed.train({clip!r}, 'api', settings='brief.yml')"),
        "unposed.evaluate": python(f"unposed.evaluate('out', {labels!r})"),
        "read_poses and plot": python("unposed.plot(unposed.read_poses('out/clip.csv')).savefig('plot.png')"),
        "kedro train_template": [*kedro, "train_template", "--params", "template.adaptation.loop.steps=20"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=200)
    small = parser.parse_args().frames
    rows: dict[str, dict[str, float]] = {}
    for frames in (small, 10 * small):
        with tempfile.TemporaryDirectory() as name:
            project = Path(name)
            for part in ("conf", "src"):
                shutil.copytree(ROOT / part, project / part)
            for part in ("pyproject.toml", ".telemetry"):
                shutil.copy(ROOT / part, project)
            run_process([sys.executable, "-c", _FILM, ROOT / "tests", project / "data/01_raw", frames])
            for title, command in commands(project).items():
                seconds, memory = run_process(command, project)
                rows.setdefault(title, {}).update({f"s, {frames}": seconds, f"MB, {frames}": round(memory)})
    show(rows)


if __name__ == "__main__":
    main()
