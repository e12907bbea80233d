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
from common import show, steps_a_second

import unposed
from unposed.template.body import human
from unposed.template.figures.animation import Animation, Scene
from unposed.template.settings import StarterSettings
from unposed.template.starter import train_starter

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


def train(batch: int, showings: int, steps: int) -> Row:
    loop = {"steps": max(20, steps), "batch_size": batch, "compile": "gpu" if showings > 1 else "never"}
    settings = StarterSettings.parse({"early_steps": 0, "showings": showings, "thaw": showings > 1, "loop": loop})
    row: Row = {}
    with watching_gpu(row, last_seconds=6):
        row["a second"] = batch * steps_a_second(train_starter(human(), settings, kin=unposed.load_model().network))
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
    parser.add_argument("--batch", type=int, default=64)
    parser.add_argument("--showings", type=int, default=1, help="above 1, the rest is also as in conf/gpu")
    parser.add_argument("--steps", type=int, default=60, help="the second half is timed")
    parser.add_argument("--copies", type=int, default=1, help="also predict in this many processes at once")
    parser.add_argument("--large", action="store_true", help="also predict with the large model")
    arguments = parser.parse_args()
    show({"figures trained on": train(arguments.batch, arguments.showings, arguments.steps)}, 0)
    for copies in sorted({1, arguments.copies}):
        show({f"frames predicted, {copies} at once": predict(arguments.clip, None, copies)}, 0)
    if arguments.large:
        show({"frames predicted, large model": predict(arguments.clip, unposed.LARGE, 1)}, 0)


if __name__ == "__main__":
    main()
