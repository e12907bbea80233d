"""Figures a second for the starter's training, painting included, and frames a second for its prediction.

Both run on the GPU if there is one. Without a clip, it needs neither Kedro nor PyAV, and predicts a generated one.
"""

import argparse
import time
from pathlib import Path

import numpy as np
from common import show, steps_a_second

import unposed
from unposed.template.body import human
from unposed.template.figures.animation import Animation, Scene
from unposed.template.model import load_starter
from unposed.template.settings import StarterSettings
from unposed.template.starter import train_starter
from unposed.training.device import best_device


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clip", type=Path, nargs="?")
    parser.add_argument("--batch", type=int, default=64)
    parser.add_argument("--steps", type=int, default=60, help="the first ten are not timed")
    arguments = parser.parse_args()
    starter = load_starter()

    loop = {"steps": max(20, arguments.steps), "batch_size": arguments.batch}
    settings = StarterSettings.parse({"early_steps": 0, "loop": loop})
    figures = arguments.batch * steps_a_second(train_starter(human(), settings, kin=starter.network))

    source = arguments.clip or np.array(list(Animation(Scene(frames=500, size=(640, 360), seed=1))))
    unposed.predict(source, starter)  # the first run also prepares the kernels
    started = time.perf_counter()
    frames = len(unposed.predict(source, starter)) / (time.perf_counter() - started)
    show({best_device().type: {"figures a second": figures, "frames a second": frames}}, 0)


if __name__ == "__main__":
    main()
