"""PCP@0.5 of default biposelets trained on a set's train/ and scored on whole frames of its test/, less each part."""

import argparse
import copy
import tempfile
import time
from pathlib import Path
from typing import Any

from common import predict_test_clips, show

import unposed
from unposed.biposelets.model import BiposeletModel
from unposed.models import Model


def train(footage_set: Path, **settings: Any) -> Model:
    with tempfile.TemporaryDirectory() as scratch:
        labels = footage_set / "labels.csv"
        return unposed.train(
            footage_set / "train", Path(scratch) / "model", method="biposelets", labels=labels, settings=settings
        )


def detecting(model: BiposeletModel, **detection: Any) -> BiposeletModel:
    settings = model.architecture.changed({"detection": detection}).model_dump()
    return BiposeletModel(model.card.model_copy(update={"settings": settings}), copy.deepcopy(model.network))


def measure(model: Model, footage_set: Path) -> dict[str, float]:
    started = time.perf_counter()
    predictions = predict_test_clips(model, footage_set)
    seconds = time.perf_counter() - started
    scores = unposed.evaluate(predictions, footage_set / "labels.csv")
    return {
        "upper arms": scores["pcp"]["upper_arm"]["0.5"],
        "lower arms": scores["pcp"]["lower_arm"]["0.5"],
        "lower at 0.2": scores["pcp"]["lower_arm"]["0.2"],
        "jitter": scores["jitter"],
        "frames a second": round(scores["frames"] / seconds),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path)
    folder = parser.parse_args().set
    started = time.perf_counter()
    model = train(folder)
    print(f"Training took {time.perf_counter() - started:.0f} s")
    unweighted = detecting(model)
    unweighted.network.weights.copy_(BiposeletModel.build(model.architecture).network.weights)
    variants = {
        "default": model,
        "without flow (retrained)": train(folder, flow=False),
        "without the SVM": unweighted,
        "without offsets": detecting(model, offsets=False),
        "without stitching": detecting(model, stitching=False),
    }
    show({title: measure(variant, folder) for title, variant in variants.items()}, 2)


if __name__ == "__main__":
    main()
