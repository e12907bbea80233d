"""From unlabelled videos to a model, poses and overlays."""

from functools import partial
from pathlib import Path

import pandas as pd
from kedro.pipeline import Pipeline
from matplotlib.figure import Figure

from unposed.errors import UnposedError
from unposed.evaluation.plots import plot
from unposed.evaluation.scores import Scores, score
from unposed.export import SUFFIXES, overlay
from unposed.jobs.prediction import Outcome, ingest, predict_clips
from unposed.jobs.reporting import report
from unposed.models import Model
from unposed.pipelines.datasets import Predicted, Prediction, Writers
from unposed.pipelines.parameters import Raw, TemplateParameters
from unposed.pipelines.stages import Stages, staged
from unposed.pipelines.summaries import learning_curve, main_metrics
from unposed.sources.labels import read_labels
from unposed.sources.sample import fetch_sample
from unposed.template import recipes
from unposed.template.model import load_large, load_starter
from unposed.video.clips import Clip
from unposed.video.store import FrameStore, StorePlan


def ingest_videos(videos: Path, sample_cache: Path) -> Outcome:
    """The clips in the folder, or the sample clip if the folder is empty."""
    sample_cache.mkdir(parents=True, exist_ok=True)
    outcome = ingest([videos if any(videos.glob("[!.]*")) else fetch_sample(sample_cache, videos)])
    if not outcome.clips:
        raise UnposedError("\n".join(outcome.problems))
    return outcome


def locate_person(clips: Outcome, parameters: Raw) -> Prediction:
    """Follow the person through every clip with the starter, or with the large model."""
    settings = TemplateParameters.parse(parameters)
    starter = load_starter(settings.starter)
    return partial(predict_clips, load_large(starter.skeleton) if settings.large else starter, clips.clips)


def crop_frames(tracks: Predicted, parameters: Raw) -> StorePlan:
    return recipes.plan_crops(tracks.clips, tracks, TemplateParameters.parse(parameters).chosen)


def pair_frames(crops: FrameStore, parameters: Raw) -> pd.DataFrame:
    return recipes.pair_crops(crops, TemplateParameters.parse(parameters).chosen)


def train_model(crops: FrameStore, pairs: pd.DataFrame, checkpoint: Path, parameters: Raw) -> Model:
    """Adapt the starter, or train the paper's networks."""
    settings = TemplateParameters.parse(parameters)
    return recipes.train(
        load_starter(settings.starter), settings.read_template(), crops, pairs, settings.chosen, checkpoint
    )


def predict_poses(model: Model, clips: Outcome) -> Prediction:
    return partial(predict_clips, model, clips.clips)


def evaluate_poses(predictions: Predicted, labels: Path) -> Scores:
    """Labels, if there are any, are read here and nowhere else."""
    return score(predictions, read_labels(labels) if labels.exists() else None)


def draw_overlays(predictions: Predicted) -> Writers:
    def write(clip: Clip, path: Path) -> None:
        overlay.write(path, predictions[clip.name], clip)

    return {clip.name + SUFFIXES["overlay"]: partial(write, clip) for clip in predictions.clips}


def plot_trajectories(predictions: Predicted) -> Figure:
    """The first clip's."""
    return plot(next(iter(predictions.values())))


def write_report(predictions: Predicted, model: Model, scores: Scores, clips: Outcome) -> str:
    shown = ((clip.name, predictions[clip.name], clip.path) for clip in predictions.clips)
    return report(shown, model.card, scores, clips.problems)


def create_pipeline() -> Pipeline:
    """The tags are the DVC stages."""
    stages: Stages = {
        "track": [
            (ingest_videos, ["videos", "sample_cache"], "clips"),
            (locate_person, ["clips", "params:template"], "tracks"),
        ],
        "adapt": [
            (crop_frames, ["tracks", "params:template"], "crops"),
            (pair_frames, ["crops", "params:template"], "frame_pairs"),
            (train_model, ["crops", "frame_pairs", "checkpoint", "params:template"], "model"),
            (learning_curve, ["model"], "learning_curve"),
        ],
        "predict": [
            (predict_poses, ["model", "clips"], "predictions"),
            (draw_overlays, ["predictions"], "overlays"),
            (plot_trajectories, ["predictions"], "trajectories"),
        ],
        "evaluate": [
            (evaluate_poses, ["predictions", "labels"], "scores"),
            (main_metrics, ["scores"], "metrics"),
            (write_report, ["predictions", "model", "scores", "clips"], "report"),
        ],
    }
    return staged(stages)
