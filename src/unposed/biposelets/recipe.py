"""The training stages in order, and the two protocols for testing."""

from collections.abc import Iterator
from pathlib import Path

from unposed.biposelets.clustering import cluster
from unposed.biposelets.crops import positive_crops
from unposed.biposelets.detector import Detector
from unposed.biposelets.model import BiposeletModel
from unposed.biposelets.negatives import negative_crops
from unposed.biposelets.pair_store import PairStore, plan_pairs
from unposed.biposelets.sequence import Step, follow, follow_labels
from unposed.biposelets.settings import BiposeletSettings
from unposed.biposelets.train import train_network
from unposed.biposelets.weighting import learn_weights
from unposed.poses import arrange
from unposed.sources.labelled_clips import Dataset, LabelledClip
from unposed.training.loop import processes
from unposed.video.frames import LONGEST_SIDE


def train_biposelets(dataset: Dataset, settings: BiposeletSettings, work: Path) -> BiposeletModel:
    """``work`` keeps the pairs and the checkpoint, from which an interrupted run resumes."""
    with processes().main_process_first():
        pairs = PairStore(plan_pairs(dataset, settings).build(work / "pairs"), settings)
    positives = positive_crops(pairs)
    centroids = cluster(pairs, positives)
    model = train_network(
        pairs, positives, negative_crops(pairs, centroids), centroids, work / "checkpoint.safetensors"
    )
    return learn_weights(model, pairs)


def steps_for_scoring(detector: Detector, clip: LabelledClip, labelled_crop: bool) -> Iterator[Step]:
    """A test clip's candidates. Its labels are read only under the thesis's protocol."""
    frames = clip.footage.frames(LONGEST_SIDE)
    if not labelled_crop:
        return follow(detector, frames)
    points = detector.tree.derive(arrange(clip.xy, clip.joints, detector.tree.skeleton.joints))
    return follow_labels(detector, frames, dict(zip(clip.frames.tolist(), points, strict=True)))
