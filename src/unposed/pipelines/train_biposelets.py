"""Toyer's supervised method, stage by stage."""

import logging
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd
from kedro.pipeline import Pipeline
from matplotlib.figure import Figure

from unposed.biposelets import experiments
from unposed.biposelets.clustering import centroid_array, centroid_table, cluster
from unposed.biposelets.crops import positive_crops
from unposed.biposelets.model import BiposeletModel
from unposed.biposelets.negatives import negative_crops
from unposed.biposelets.pair_store import PairStore, plan_pairs
from unposed.biposelets.picture import draw_biposelets
from unposed.biposelets.recipe import steps_for_scoring
from unposed.biposelets.sequence import load_steps, save_steps
from unposed.biposelets.stitching import assemble
from unposed.biposelets.train import train_network
from unposed.biposelets.weighting import learn_weights
from unposed.errors import UnposedError
from unposed.evaluation.plots import plot_curves
from unposed.evaluation.report import render_report
from unposed.evaluation.scores import Scores, score
from unposed.export.csv import write_table
from unposed.jobs.generated import TEST_SEEDS, TRAINING_SEEDS, generated_clips
from unposed.jobs.prediction import ingest
from unposed.pipelines.datasets import Writers
from unposed.pipelines.parameters import BiposeletParameters, Raw
from unposed.pipelines.stages import Stages, staged, within
from unposed.pipelines.summaries import learning_curve, main_metrics
from unposed.results import Results
from unposed.sources.labelled_clips import Dataset, LabelledClip, as_labels, hold_out, label_clips, paired_rows
from unposed.sources.labels import read_labels
from unposed.video.store import FrameStore, StorePlan

log = logging.getLogger(__name__)

_ROOTS = ("videos", "labels", "flic", "piw", "mpii", "human36m", "inria")


def choose_settings(experiment: str | None, parameters: Raw) -> BiposeletParameters:
    return BiposeletParameters.parse({**parameters, "dataset": experiment or parameters.get("dataset")})


def ingest_training(run: BiposeletParameters, *folders: Path) -> Dataset:
    roots = dict(zip(_ROOTS, folders, strict=True))
    if run.dataset == "generated":
        log.warning(
            "No dataset is configured (biposelets.dataset), so biposelets are trained and scored on generated clips."
        )
        return hold_out("generated clips", generated_clips(TRAINING_SEEDS))
    if run.dataset != "own":
        return experiments.training_data(run.dataset, roots)
    labels, found = read_labels(roots["labels"]), ingest([roots["videos"]])
    if found.problems:
        raise UnposedError("\n".join(found.problems))
    return hold_out(str(roots["labels"]), label_clips(found.clips, labels, run.settings.tree.skeleton.joints))


def pair_frames_with_flow(dataset: Dataset, run: BiposeletParameters) -> StorePlan:
    return plan_pairs(dataset, run.settings)


def crop_subposes(store: FrameStore, run: BiposeletParameters) -> pd.DataFrame:
    return positive_crops(PairStore(store, run.settings))


def cluster_biposelets(store: FrameStore, crops: pd.DataFrame, run: BiposeletParameters) -> tuple[pd.DataFrame, Figure]:
    centroids = cluster(PairStore(store, run.settings), crops)
    return centroid_table(centroids, run.settings.tree), draw_biposelets(centroids, run.settings.tree)


def draw_negatives(store: FrameStore, centroids: pd.DataFrame, run: BiposeletParameters) -> pd.DataFrame:
    return negative_crops(PairStore(store, run.settings), centroid_array(centroids))


def train_two_streams(
    store: FrameStore,
    crops: pd.DataFrame,
    negatives: pd.DataFrame,
    centroids: pd.DataFrame,
    checkpoint: Path,
    run: BiposeletParameters,
) -> BiposeletModel:
    model = train_network(PairStore(store, run.settings), crops, negatives, centroid_array(centroids), checkpoint)
    record = {**model.card.training, "generated": run.dataset == "generated"}
    return BiposeletModel(model.card.model_copy(update={"training": record}), model.network)


def fit_svm(network: BiposeletModel, store: FrameStore, run: BiposeletParameters) -> BiposeletModel:
    return learn_weights(network, PairStore(store, run.settings))


def ingest_test(run: BiposeletParameters, *folders: Path) -> list[LabelledClip]:
    """A user's own clips are scored on the validation pairs, which the network did not see."""
    if run.dataset == "generated":
        log.warning("These biposelet scores are on generated clips.")
        return generated_clips(TEST_SEEDS)
    if run.dataset == "own":
        return [paired_rows(clip) for clip in ingest_training(run, *folders).validation if len(clip.pairs)]
    return experiments.testing_data(run.dataset, dict(zip(_ROOTS, folders, strict=True)))


def infer_candidate_pairs(model: BiposeletModel, clips: list[LabelledClip], run: BiposeletParameters) -> Writers:
    detector = model.detector()
    return {
        f"{clip.name}.steps": partial(save_steps, steps=steps_for_scoring(detector, clip, run.settings.labelled_crop))
        for clip in clips
    }


def stitch_candidates(candidates: Path, model: BiposeletModel, clips: list[LabelledClip]) -> Writers:
    def write(name: str, path: Path) -> None:
        poses = assemble(load_steps(candidates / f"{name}.steps"), model.skeleton, model.architecture.detection)
        write_table(path, poses.columns())

    return {f"{clip.name}.csv": partial(write, clip.name) for clip in clips}


def score_sequences(folder: Path, model: BiposeletModel, clips: list[LabelledClip]) -> tuple[Scores, str]:
    predictions = {clip.name: replace(Results(folder)[clip.name], skeleton=model.skeleton) for clip in clips}
    scores = score(predictions, as_labels(clips))
    shown = [(clip.name, predictions[clip.name], clip.footage) for clip in clips]
    return scores, render_report(shown, model.card, scores)


def compare_with_thesis(scores: Scores, run: BiposeletParameters) -> pd.DataFrame:
    table = experiments.beside_published(run.dataset, scores)
    if run.dataset in experiments.EXPERIMENTS:
        log.info("%s", table.to_string(index=False))
    return table


def plot_pck_and_pcp(scores: Scores, run: BiposeletParameters) -> tuple[Figure, Figure]:
    key, unit = ("pck_torso_by_kind", "Share of the torso") if run.dataset == "human36m" else ("pck_by_kind", "Pixels")
    return plot_curves(scores[key] or {}, unit, "PCK (%)"), plot_curves(
        scores["pcp"] or {}, "Share of the limb", "PCP (%)"
    )


def create_pipeline(experiment: str | None = None) -> Pipeline:
    """On the dataset that the parameters name, or on one experiment's."""
    stages: Stages = {
        "network": [
            (ingest_training, ["settings", *_ROOTS], "labelled_clips"),
            (pair_frames_with_flow, ["labelled_clips", "settings"], "pairs_and_flow"),
            (crop_subposes, ["pairs_and_flow", "settings"], "subpose_crops"),
            (cluster_biposelets, ["pairs_and_flow", "subpose_crops", "settings"], ["centroids", "clusters"]),
            (draw_negatives, ["pairs_and_flow", "centroids", "settings"], "negatives"),
            (
                train_two_streams,
                ["pairs_and_flow", "subpose_crops", "negatives", "centroids", "network_checkpoint", "settings"],
                "network",
            ),
            (learning_curve, ["network"], "learning_curve"),
        ],
        "detect": [
            (fit_svm, ["network", "pairs_and_flow", "settings"], "weighted_model"),
            (ingest_test, ["settings", *_ROOTS], "test_clips"),
            (infer_candidate_pairs, ["weighted_model", "test_clips", "settings"], "candidate_pairs"),
            (stitch_candidates, ["candidate_pairs", "weighted_model", "test_clips"], "stitched_poses"),
            (score_sequences, ["stitched_poses", "weighted_model", "test_clips"], ["scores", "report"]),
            (main_metrics, ["scores"], "metrics"),
            (compare_with_thesis, ["scores", "settings"], "pcp_table"),
            (plot_pck_and_pcp, ["scores", "settings"], ["pck_curves", "pcp_curves"]),
        ],
    }
    settings = staged({"network": [(partial(choose_settings, experiment), ["params:biposelets"], "settings")]}).tag(
        "detect"
    )
    return within(f"thesis_{experiment}" if experiment else "biposelets", settings + staged(stages), shared=set(_ROOTS))
