"""The paper's Table 2 on Human3.6M, with the default recipe as one more row."""

import logging
from functools import partial
from pathlib import Path

import pandas as pd
from kedro.pipeline import Pipeline
from matplotlib.figure import Figure

from unposed.evaluation.scores import Scores
from unposed.jobs.prediction import predict_clips
from unposed.models import Model
from unposed.pipelines.datasets import Predicted, Prediction
from unposed.pipelines.parameters import Human36mParameters, Raw, TemplateParameters
from unposed.pipelines.stages import Stages, staged, within
from unposed.template import recipes
from unposed.template.body import human
from unposed.template.model import TemplateModel, load_starter
from unposed.template.paper import protocol
from unposed.template.paper.human36m import paper_takes, plan_store
from unposed.template.paper.model import PaperModel
from unposed.template.paper.settings import ROWS
from unposed.template.paper.sheet import error_sheet
from unposed.template.paper.train import make_pairs, train_paper
from unposed.video.clips import Clip
from unposed.video.store import FrameStore, StorePlan

log = logging.getLogger(__name__)

DEFAULT_RECIPE = "default_recipe"
_TRACK_EVERY = 5  # videos; adaptation keeps only some thousands of frames


def crop_takes(root: Path, parameters: Raw) -> tuple[StorePlan, StorePlan]:
    all_takes = Human36mParameters.parse(parameters).all_takes
    return plan_store(paper_takes(root, "train", all_takes)), plan_store(paper_takes(root, "test", all_takes))


def train_row(row: str, crops: FrameStore, checkpoint: Path, parameters: Raw) -> Model:
    settings = TemplateParameters.parse(parameters).paper.changed({"row": row})
    return train_paper(crops, make_pairs(crops, settings), settings, checkpoint)


def track_takes(root: Path, parameters: Raw) -> Prediction:
    """The default recipe finds the person itself, and never sees the dataset's boxes in training."""
    takes = paper_takes(root, "train", Human36mParameters.parse(parameters).all_takes)[::_TRACK_EVERY]
    return partial(predict_clips, load_starter(), [Clip(take.name, take.video) for take in takes])


def crop_tracks(tracks: Predicted, parameters: Raw) -> StorePlan:
    return recipes.plan_crops(tracks.clips, tracks, TemplateParameters.parse(parameters).adaptation)


def adapt_starter(crops: FrameStore, checkpoint: Path, parameters: Raw) -> Model:
    settings = TemplateParameters.parse(parameters).adaptation
    return recipes.train(load_starter(), human(), crops, recipes.pair_crops(crops, settings), settings, checkpoint)


def examine_row(model: PaperModel | TemplateModel, crops: FrameStore) -> tuple[Scores, pd.DataFrame, Figure]:
    examination = protocol.examine(model, crops)
    return examination.scores, examination.frames, error_sheet(examination)


def compare_rows(*scores: Scores) -> pd.DataFrame:
    table = protocol.results_table(dict(zip([*ROWS, DEFAULT_RECIPE], scores, strict=True)))
    log.info("%s", table.to_string(index=False, na_rep=""))
    return table


def create_pipeline() -> Pipeline:
    """Each row is a namespace and a tag, so ``--tags ingest,full`` runs one row from nothing."""
    training: Stages = {
        row: [(partial(train_row, row), ["human36m_train_crops", "row_checkpoint", "params:template"], "row_model")]
        for row in ROWS
    }
    training[DEFAULT_RECIPE] = [
        (track_takes, ["human36m", "params:human36m"], "human36m_tracks"),
        (crop_tracks, ["human36m_tracks", "params:template"], "human36m_tracked_crops"),
        (adapt_starter, ["human36m_tracked_crops", "row_checkpoint", "params:template"], "row_model"),
    ]
    pipeline = staged(
        {"ingest": [(crop_takes, ["human36m", "params:human36m"], ["human36m_train_crops", "human36m_test_crops"])]}
    )
    pipeline += staged({"table": [(compare_rows, [f"human36m_{row}_scores" for row in training], "human36m_table")]})
    for row, nodes in training.items():
        examine = (
            examine_row,
            ["row_model", "human36m_test_crops"],
            [f"human36m_{row}_scores", "frame_errors", "row_figure"],
        )
        part = staged({row: [*nodes, examine]})
        pipeline += within(row, part, shared={name for name in part.datasets() if name.startswith("human36m")})
    return pipeline
