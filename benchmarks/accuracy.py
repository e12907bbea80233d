"""PDJ of the starter, and of the default adaptation, on whole frames.

Each folder is one set: clips in test/, optionally more in train/, and labels.csv. Adaptation sees the
pixels of both, and never the labels.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
from common import predict_test_clips, show

import unposed
from unposed import anatomy
from unposed.evaluation import metrics
from unposed.models import Model
from unposed.poses import arrange
from unposed.sources.labels import for_clips, read_labels


def measure(model: Model, footage_set: Path) -> dict[str, float | None]:
    predictions = predict_test_clips(model, footage_set)
    scores = unposed.evaluate(predictions, footage_set / "labels.csv")
    labels = for_clips(read_labels(footage_set / "labels.csv"), predictions)
    xy = np.array([predictions[clip].xy[frame] for clip, frame in zip(labels.clips, labels.frames, strict=True)])
    named, swapped = (
        metrics.errors(arrange(guess, model.skeleton.joints, labels.joints), labels.xy)
        for guess in (xy, xy[:, model.skeleton.mirror_order])
    )
    radius = metrics.PDJ_RADIUS * np.linalg.norm(labels.boxes[:, 2:] - labels.boxes[:, :2], axis=1, keepdims=True)
    forgiven = named.copy()
    for region in ("arms", "legs"):
        limbs = np.isin(labels.joints, anatomy.REGIONS[region])
        better = ((swapped < radius) @ (1 * limbs) > (named < radius) @ (1 * limbs))[:, None] & limbs
        forgiven[better] = swapped[better]
    wrists = metrics.pdj(named[:, np.char.endswith(labels.joints, "wrist")], labels.boxes)
    bands = {f"conf. {band}": rate for band, rate in scores["pdj_by_confidence"].items()}
    return {"PDJ": scores["pdj"], "sides forgiven": metrics.pdj(forgiven, labels.boxes), "wrists": wrists, **bands}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--adapt", action="store_true", help="also adapt to each set, with the default settings")
    parser.add_argument("--large", action="store_true", help="score the large model, and adapt by its tracks")
    parser.add_argument("--model", type=Path, help="score this model in place of the starter")
    arguments = parser.parse_args()
    sets = [folder for folder in arguments.sets if (folder / "labels.csv").exists()]
    model = unposed.load_model(unposed.LARGE if arguments.large else arguments.model)
    show({folder.name: measure(model, folder) for folder in sets})
    adapted = {}
    for folder in sets if arguments.adapt else ():
        with tempfile.TemporaryDirectory() as scratch:
            started = time.perf_counter()
            model = unposed.train(folder, Path(scratch) / "model", large=arguments.large)
        kept = "starter" if model.card.training["guard"]["objections"] else "adapted"
        adapted[folder.name] = {"guard kept": kept, "seconds": time.perf_counter() - started, **measure(model, folder)}
        print(folder.name, adapted[folder.name]["PDJ"], model.card.training["guard"], flush=True)
    if adapted:
        show(adapted)


if __name__ == "__main__":
    main()
