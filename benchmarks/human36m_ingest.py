"""Time and memory of Human3.6M's ingest on a generated tree, and on one ten times the size."""

import argparse
import itertools
import sys
import tempfile
from pathlib import Path

from common import run_process, show

_WRITE = """
import pathlib, sys
sys.path.insert(0, sys.argv[1])
from generated_datasets import H36M_SCENE, write_take
frames = int(sys.argv[3])
H36M_SCENE.update(frames=frames, size=(1000, 1002), fps=50.0, height=0.4)
write_take(pathlib.Path(sys.argv[2]), 1, "Walking", video=frames, poses=frames, masks=frames)
"""
_INGEST = """
import pathlib, sys
from unposed.template.paper.human36m import paper_takes, plan_store
root = pathlib.Path(sys.argv[1])
plan_store(paper_takes(root, "train")).build(root / "store")
"""


def copy_take(source: Path, root: Path, count: int) -> Path:
    """A tree of ``count`` takes, which are hard links to one under other cameras' names."""
    for camera, file in itertools.product(range(count), [path for path in source.rglob("*.*") if path.is_file()]):
        link = (root / file.relative_to(source)).with_stem(f"Walking.{camera:08d}")
        link.parent.mkdir(parents=True, exist_ok=True)
        link.hardlink_to(file)
    return root


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=500, help="in each take")
    parser.add_argument("--takes", type=int, default=3)
    arguments = parser.parse_args()
    rows = {}
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        run_process(
            [sys.executable, "-c", _WRITE, Path(__file__).parents[1] / "tests", scratch / "one", arguments.frames]
        )
        for count in (arguments.takes, 10 * arguments.takes):
            root = copy_take(scratch / "one", scratch / str(count), count)
            seconds, memory = run_process([sys.executable, "-c", _INGEST, root])
            rows[f"{count * arguments.frames} frames"] = {"seconds": seconds, "MB": round(memory)}
    show(rows)


if __name__ == "__main__":
    main()
