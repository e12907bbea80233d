"""Every metric for a set of predictions, as one JSON object."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from unposed import anatomy
from unposed.errors import UnposedError
from unposed.evaluation import metrics
from unposed.poses import Labels, Poses, arrange

PCK_PIXELS = [2.5 * step for step in range(1, 41)]
PCK_TORSO_SHARES = [step / 40 for step in range(1, 41)]
PCP_SHARES = [step / 10 for step in range(1, 11)]
CONFIDENCE_BANDS = [0, 0.5, 0.7, 0.9, 1]

Scores = dict[str, Any]


def score(predictions: Mapping[str, Poses], labels: Labels | None = None) -> Scores:
    """Score clips by name. Without labels, the measures that need them are None."""
    from unposed.sources.labels import for_clips  # it imports pandas, which a report of predictions does without

    joints = tuple(dict.fromkeys(name for poses in predictions.values() for name in poses.skeleton.joints))
    pooled = np.concatenate([arrange(poses.xy, poses.skeleton.joints, joints) for poses in predictions.values()])
    scores: Scores = {
        "clips": len(predictions),
        "frames": len(pooled),
        "coverage": rounded(metrics.coverage(predictions.values())),
        "jitter": rounded(metrics.jitter(predictions.values()), 3),
        "bplp_c": rounded(metrics.bplp_c(pooled, joints)),
    }
    if labels is None:
        nothing = np.empty((0, len(joints), 2))
        return scores | score_joints(joints, nothing, nothing, np.empty((0, 4)))
    labels = for_clips(labels, predictions)
    if not set(labels.joints) & set(joints):
        raise UnposedError(f"{labels.source}: labels none of the predicted joints ({', '.join(joints)})")
    # A labelled joint that the model does not have says nothing about the model.
    shared = tuple(name for name in labels.joints if name in joints)
    guesses = np.full((len(labels), len(shared), 3), np.nan)
    for name, rows in labels.rows_by_clip().items():
        poses = predictions[name]
        rows = rows[labels.frames[rows] < len(poses)]
        guesses[rows] = arrange(
            np.dstack([poses.xy, poses.confidence])[labels.frames[rows]], poses.skeleton.joints, shared
        )
    truth = arrange(labels.xy, labels.joints, shared)
    return scores | score_joints(shared, guesses[..., :2], truth, labels.boxes, confidence=guesses[..., 2])


def score_joints(
    joints: tuple[str, ...],
    guess: np.ndarray,
    truth: np.ndarray,
    boxes: np.ndarray,
    l2_scale: np.ndarray | None = None,
    confidence: np.ndarray | None = None,
) -> Scores:
    """The labelled measures. L2 is relative to ``l2_scale`` (frames,), or else to each box's longer side."""
    error = metrics.errors(guess, truth)
    scale = (boxes[:, 2:] - boxes[:, :2]).max(axis=1) if l2_scale is None else l2_scale
    torso = metrics.lengths(truth, joints, anatomy.TORSO_DIAGONAL)
    kinds: dict[str, list[str]] = {}
    for name in joints:
        kinds.setdefault(name.removeprefix("left_").removeprefix("right_"), []).append(name)
    sides = {side: [name for name in joints if name.startswith(f"{side}_")] for side in anatomy.SIDES}

    def part(names: Any) -> np.ndarray:
        return arrange(error, joints, tuple(names))

    def breakdown(groups: Mapping[str, Any]) -> Scores | None:
        return _kept(
            {
                group: _kept({"pdj": metrics.pdj(part(names), boxes), "l2": metrics.l2(part(names), scale)})
                for group, names in groups.items()
            }
        )

    def curve(errors: np.ndarray, thresholds: list[float], unit: np.ndarray | float) -> Scores | None:
        return _kept({f"{limit:g}": metrics.pck(errors, limit * unit) for limit in thresholds})

    band = np.digitize(np.full(error.shape, np.nan) if confidence is None else confidence, [*CONFIDENCE_BANDS[1:-1], 2])
    return {
        "labelled_frames": len(truth),
        "pdj": rounded(metrics.pdj(error, boxes), 1),
        "l2": rounded(metrics.l2(error, scale)),
        "pck": curve(error, PCK_PIXELS, 1.0),
        "pck_torso": curve(error, PCK_TORSO_SHARES, torso),
        "pcp": _kept(
            {
                name: _kept({f"{share:g}": metrics.pcp(error, truth, joints, limbs, share) for share in PCP_SHARES})
                for name, limbs in anatomy.PCP_LIMBS.items()
            }
        ),
        "by_joint": breakdown({name: [name] for name in joints}),
        "by_region": breakdown(anatomy.REGIONS),
        "by_side": breakdown(sides),
        "pck_by_kind": _kept({kind: curve(part(names), PCK_PIXELS, 1.0) for kind, names in kinds.items()}),
        "pck_torso_by_kind": _kept(
            {kind: curve(part(names), PCK_TORSO_SHARES, torso) for kind, names in kinds.items()}
        ),
        "pdj_by_confidence": _kept(
            {
                f"{low:g}-{high:g}": metrics.pdj(np.where(band == number, error, np.nan), boxes)
                for number, (low, high) in enumerate(pairwise(CONFIDENCE_BANDS))
            }
        ),
    }


def headlines(scores: Scores) -> dict[str, float]:
    """The main measures that have values, under readable names."""
    lines = {
        "PDJ@0.05 (%)": scores["pdj"],
        "L2 (%)": scores["l2"],
        "PCK@20 px (%)": (scores["pck"] or {}).get("20"),
        "PCK@0.2 torso (%)": (scores["pck_torso"] or {}).get("0.2"),
        **{
            f"PCP@{share} {limb.replace('_', ' ')} (%)": rates[share]
            for limb, rates in (scores["pcp"] or {}).items()
            for share in ("0.3", "0.5", "0.8")
        },
        "BPLP-C": scores["bplp_c"],
        "Jitter (% of body)": scores["jitter"],
        "Coverage (% of frames)": scores["coverage"],
    }
    return {name: value for name, value in lines.items() if value is not None}


def score_table(scores: Scores) -> str:
    """The headlines as aligned text."""
    counts = f"Clips: {scores['clips']}. Frames: {scores['frames']}. Labelled: {scores['labelled_frames']}."
    return "\n".join([counts, *(f"{name:<26}{value:>8}" for name, value in headlines(scores).items())])


def rounded(value: float | None, digits: int = 2) -> float | None:
    return None if value is None else round(value, digits)


def _kept(values: Scores) -> Scores | None:
    """Without its empty entries, or None if all are."""
    known = {key: value for key, value in values.items() if value is not None}
    return {key: rounded(value) if isinstance(value, float) else value for key, value in known.items()} or None
