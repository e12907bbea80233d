"""Nodes that both methods use to give DVC its metrics and plots."""

import logging

import pandas as pd

from unposed.evaluation.scores import Scores, headlines, score_table
from unposed.models import Model

log = logging.getLogger(__name__)


def main_metrics(scores: Scores) -> dict[str, float]:
    log.info("%s", score_table(scores))
    return {name.partition(" (")[0].replace(" ", "_"): value for name, value in headlines(scores).items()}


def learning_curve(model: Model) -> pd.DataFrame:
    return pd.DataFrame(model.card.training["history"])
