"""Pairs a second for the paper's training, data loading included: in plain float32, and with each measure for speed.

It needs neither Kedro nor PyAV. Without --store, the crops are painted figures.
"""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from common import show, steps_a_second

from unposed.template.body import human
from unposed.template.figures.painter import Painter
from unposed.template.paper.settings import PaperSettings
from unposed.template.paper.train import make_pairs, train_paper
from unposed.training import loop
from unposed.video.store import ClipCrops, Crop, FrameStore, StorePlan

_FLOAT32 = {"mixed_precision": False, "channels_last": False, "compile": "never"}
MEASURES = {
    "plain float32": {"piecemeal": False, "loop": {**_FLOAT32, "keep_memory": False}},
    "float32, piecemeal, memory kept": {"loop": _FLOAT32},
    "also bfloat16, channels last": {"loop": {"compile": "never"}},
    "compiled": {"piecemeal": False, "loop": {"compile": "always"}},
}


def painted_store(folder: Path, side: int) -> FrameStore:
    def crops() -> Iterator[Crop]:
        pictures, joints = Painter(human()).paint(np.random.default_rng(0), 512, side)
        for frame, (picture, xy) in enumerate(zip(pictures, joints, strict=True)):
            yield Crop(picture, frame, 0.0, 0, np.zeros(3), xy, np.ones(len(xy)), np.zeros(4))

    return StorePlan(side, human().skeleton.joints, [ClipCrops("figures", "figures", crops)]).build(folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--store", type=Path, help="a frame store, such as data/04_feature/human36m_train")
    parser.add_argument("--side", type=int, default=256)
    parser.add_argument("--batch", type=int, default=48)
    parser.add_argument("--steps", type=int, default=200, help="the second half is timed")
    parser.add_argument("--weights", help="VGG weights as a safetensors file, for a host with no network")
    parser.add_argument("--skip-compiled", action="store_true", help="it is the default only on a GPU")
    arguments = parser.parse_args()
    loop.STEPS_PER_ROW = max(1, arguments.steps // 10)
    rows: dict[str, dict[str, float]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        store = FrameStore(arguments.store) if arguments.store else painted_store(Path(scratch), arguments.side)
        for title, measures in list(MEASURES.items())[: -1 if arguments.skip_compiled else None]:
            budget = {"steps": max(2, arguments.steps), "batch_size": arguments.batch}
            settings = PaperSettings.parse(
                {"side": arguments.side, "perceptual_weights": arguments.weights, "loop": budget}
            ).changed(measures)
            rate = arguments.batch * steps_a_second(train_paper(store, make_pairs(store, settings), settings))
            rows[title] = {
                "pairs a second": rate,
                "ratio": rate / rows.get("plain float32", {}).get("pairs a second", rate),
            }
            if torch.cuda.is_available():
                rows[title]["peak GB"] = torch.cuda.max_memory_allocated() / 1e9
                torch.cuda.reset_peak_memory_stats()
    show(rows, 2)


if __name__ == "__main__":
    main()
