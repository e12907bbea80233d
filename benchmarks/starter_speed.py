"""Figures a second for the starter's training, painting included, and frames a second for prediction.

Both run on the GPU if there is one, and nvidia-ml-py then tells how busy it is. Without a clip, this needs neither
Kedro nor PyAV, and predicts a generated one.
"""

import argparse
import multiprocessing
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.queues import Queue
from multiprocessing.synchronize import Barrier
from pathlib import Path
from statistics import mean

import numpy as np
import torch
import yaml
from common import show, steps_a_second

import unposed
from unposed.template.body import human
from unposed.template.figures.animation import Animation, Scene
from unposed.template.settings import StarterSettings
from unposed.template.starter import train_starter

_GPU_PARAMETERS = Path(__file__).parents[1] / "conf/gpu/parameters.yml"
_SAMPLE_SECONDS = 0.1

Row = dict[str, float]


@contextmanager
def watching_gpu(row: Row, last_seconds: float) -> Iterator[None]:
    """Note the share of the block's last seconds in which a kernel was running."""
    samples: deque[float] = deque(maxlen=round(last_seconds / _SAMPLE_SECONDS))
    done = threading.Event()

    def watch() -> None:
        while torch.cuda.is_available() and not done.wait(_SAMPLE_SECONDS):
            samples.append(torch.cuda.utilization(0))

    threading.Thread(target=watch, daemon=True).start()
    yield
    done.set()
    if samples:
        row["GPU busy, %"] = mean(list(samples))


def train(steps: int) -> Row:
    """As ``build_starter`` does, with ``--env gpu`` if there is one."""
    chosen = yaml.safe_load(_GPU_PARAMETERS.read_bytes())["starter"]["training"] if torch.cuda.is_available() else {}
    settings = StarterSettings.parse(chosen).changed({"early_steps": 0, "loop": {"steps": max(20, steps)}})
    row: Row = {}
    with watching_gpu(row, last_seconds=6):
        model = train_starter(human(), settings, kin=unposed.load_model().network)
        row["a second"] = settings.loop.batch_size * steps_a_second(model)
    return row


def predict_twice(clip: Path | None, folder: Path | None, barrier: Barrier, runs: Queue) -> None:
    """The first run prepares the kernels. Every process starts the second at once."""
    source = clip or np.array(list(Animation(Scene(frames=600, size=(640, 360), seed=1))))
    model = unposed.load_model(folder)
    unposed.predict(source, model)
    barrier.wait()
    started = time.perf_counter()
    runs.put((len(unposed.predict(source, model)), time.perf_counter() - started))


def predict(clip: Path | None, folder: Path | None, copies: int) -> Row:
    context = multiprocessing.get_context("spawn")
    barrier, runs = context.Barrier(copies), context.Queue()
    row: Row = {}
    with watching_gpu(row, last_seconds=1):
        for _ in range(copies):
            context.Process(target=predict_twice, args=(clip, folder, barrier, runs)).start()
        frames, seconds = zip(*(runs.get(timeout=600) for _ in range(copies)), strict=True)
    return {"a second": sum(frames) / max(seconds), **row}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clip", type=Path, nargs="?")
    parser.add_argument("--steps", type=int, default=120, help="the second half is timed")
    parser.add_argument("--copies", type=int, default=1, help="also predict in this many processes at once")
    parser.add_argument("--large", action="store_true", help="also predict with the large model")
    arguments = parser.parse_args()
    show({"figures trained on": train(arguments.steps)}, 0)
    for copies in sorted({1, arguments.copies}):
        show({f"frames predicted, {copies} at once": predict(arguments.clip, None, copies)}, 0)
    if arguments.large:
        show({"frames predicted, large model": predict(arguments.clip, unposed.LARGE, 1)}, 0)


if __name__ == "__main__":
    main()
