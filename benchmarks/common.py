"""What the benchmarks share."""

import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

# A child process starts with its parent's peak memory, so this module imports nothing heavy.
if TYPE_CHECKING:
    from unposed.models import Model
    from unposed.poses import Poses

UNPOSED = [sys.executable, "-m", "unposed"]


def run_process(command: Sequence[object], folder: Path | None = None) -> tuple[float, float]:
    """A whole process's seconds, and its peak memory in MB."""
    started = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)), cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"This failed: {' '.join(map(str, command))}")
    return time.perf_counter() - started, usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)


def predict_test_clips(model: "Model", footage_set: Path) -> dict[str, "Poses"]:
    from unposed.video.clips import find_clips
    from unposed.video.decode import open_footage

    return {clip.name: model.predict(open_footage(clip.path)) for clip in find_clips([footage_set / "test"])[0]}


def steps_a_second(model: "Model") -> float:
    """The pace of a model's training, in the second half: after warming up, and after any batches made in advance."""
    history = model.card.training["history"]
    first, last = history[len(history) // 2 - 1], history[-1]
    return (last["step"] - first["step"]) / (last["seconds"] - first["seconds"])


def show(rows: Mapping[str, Mapping[str, object]], decimals: int = 1) -> None:
    import pandas as pd

    print(pd.DataFrame.from_dict(dict(rows), orient="index").round(decimals).to_string(), flush=True)
