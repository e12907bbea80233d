"""Reasons not to trust a result, in plain words."""

import numpy as np

from unposed.evaluation.scores import Scores
from unposed.model_card import ModelCard
from unposed.poses import Poses, extent

LOW_CONFIDENCE = 0.7
_SMALLEST_BODY = 40  # pixels


def frame_confidence(poses: Poses) -> np.ndarray:
    """(frames,) mean confidence of the joints that are seen; NaN where there is none."""
    count = poses.seen.sum(axis=1)
    return np.where(poses.seen, poses.confidence, 0).sum(axis=1) / np.where(count > 0, count, np.nan)


def clip_doubts(poses: Poses) -> list[str]:
    present = poses.seen.any(axis=1)
    if not present.any():
        return ["Nobody was found, so there are no joints."]
    doubts = []
    if present.mean() < 0.5:
        doubts.append(f"Somebody was found in only {present.mean():.0%} of the frames. Check that the rest are empty.")
    if (unsure := (frame_confidence(poses)[present] < LOW_CONFIDENCE).mean()) > 0.2:
        doubts.append(
            f"The model is unsure in {unsure:.0%} of the frames with a person. Training on this footage may help."
        )
    if (size := np.median(extent(poses.xy[present]))) < _SMALLEST_BODY:
        doubts.append(f"The person is only about {size:.0f} pixels across, which is too few for exact joints.")
    return doubts


def run_doubts(card: ModelCard | None, scores: Scores | None) -> list[str]:
    doubts = []
    training = card.training if card else {}
    if objections := training.get("guard", {}).get("objections"):
        doubts.append(f"Adaptation made the model worse ({'; '.join(objections)}), so this is the starter, unchanged.")
    if training.get("generated"):
        doubts.append("This model was trained and scored on generated clips. That says nothing of real footage.")
    if card and card.method == "paper":
        doubts.append("The paper's recipe misplaces most joints and cannot tell front from back. It is for study.")
    if scores and scores["pdj"] is not None and scores["pdj"] < 75:
        doubts.append(f"Only {scores['pdj']:.0f}% of the labelled joints were found in the right place.")
    return doubts
