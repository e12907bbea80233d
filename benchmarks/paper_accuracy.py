"""PDJ of the paper's recipe at its small preset, beside the untrained template, on one footage set."""

import argparse
import tempfile
import time
from pathlib import Path

from common import predict_test_clips, show

import unposed
from unposed.models import Model
from unposed.template.paper.model import PaperModel
from unposed.template.paper.settings import PaperSettings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path)
    parser.add_argument("--seeds", type=int, default=1)
    arguments = parser.parse_args()

    def measure(model: Model) -> dict[str, float]:
        scores = unposed.evaluate(predict_test_clips(model, arguments.set), arguments.set / "labels.csv")
        return {"PDJ": scores["pdj"], "L2": scores["l2"]}

    untrained = PaperModel.build(PaperSettings.parse({"preset": "small"}).architecture)
    untrained.network.start_at_template()
    rows = {"untrained": measure(untrained)}
    for seed in range(arguments.seeds):
        with tempfile.TemporaryDirectory() as scratch:
            started = time.perf_counter()
            settings = {"preset": "small", "loop": {"seed": seed}}
            model = unposed.train(arguments.set, Path(scratch) / "model", method="paper", settings=settings)
        rows[f"seed {seed}"] = {"seconds": time.perf_counter() - started, **measure(model)}
    show(rows)


if __name__ == "__main__":
    main()
