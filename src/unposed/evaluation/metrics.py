"""Pose metrics on arrays. Rates are in percent, and one that the data cannot support is None.

``guess`` and ``truth`` are (frames, joints, 2) pixels, NaN where unseen or unlabelled. A labelled
joint with no guess is a miss.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from unposed import anatomy
from unposed.poses import Poses, arrange, extent

PDJ_RADIUS = 0.05  # of the diagonal of the person's box


def errors(guess: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """(frames, joints) distances: NaN where unlabelled, and infinite where labelled but not guessed."""
    distance = np.linalg.norm(guess - truth, axis=-1)
    return np.where(np.isfinite(truth[..., 0]) & np.isnan(distance), np.inf, distance)


def hit_rate(error: np.ndarray, radius: np.ndarray | float) -> float | None:
    """The share of errors strictly below the radius, where both are known."""
    known = ~np.isnan(error + radius)
    return 100 * float((error < radius)[known].mean()) if known.any() else None


def mean_of(rates: Iterable[float | None]) -> float | None:
    known = [rate for rate in rates if rate is not None]
    return float(np.mean(known)) if known else None


def pdj(error: np.ndarray, boxes: np.ndarray) -> float | None:
    """Percentage of detected joints, given boxes (frames, 4)."""
    return hit_rate(error, PDJ_RADIUS * np.linalg.norm(boxes[:, 2:] - boxes[:, :2], axis=1, keepdims=True))


def l2(error: np.ndarray, scale: np.ndarray) -> float | None:
    """Mean error of the joints that were guessed, in percent of ``scale`` (frames,)."""
    relative = error / np.where(scale > 0, scale, np.nan)[:, None]
    return 100 * float(relative[np.isfinite(relative)].mean()) if np.isfinite(relative).any() else None


def pck(error: np.ndarray, radius: np.ndarray | float) -> float | None:
    """Percentage of correct keypoints: each joint is rated by itself, and the rates are averaged."""
    return mean_of(hit_rate(column, radius) for column in error.T)


def lengths(xy: np.ndarray, joints: tuple[str, ...], limb: Sequence[str]) -> np.ndarray:
    """(frames,) distance between two joints by name; NaN if the skeleton lacks one."""
    ends = arrange(xy, joints, tuple(limb))
    return np.linalg.norm(ends[:, 0] - ends[:, 1], axis=-1)


def pcp(
    error: np.ndarray, truth: np.ndarray, joints: tuple[str, ...], limbs: Sequence[Sequence[str]], share: float
) -> float | None:
    """Percentage of limbs with both ends within ``share`` of the labelled length, averaged over ``limbs``."""
    return mean_of(
        hit_rate(arrange(error, joints, tuple(limb)).max(axis=1), share * lengths(truth, joints, limb))
        for limb in limbs
    )


def bplp_c(xy: np.ndarray, joints: tuple[str, ...]) -> float | None:
    """Body part length proportion consistency: 1 / the mean deviation of limb length over torso length."""
    torso = lengths(xy, joints, anatomy.TORSO)
    ratios = [lengths(xy, joints, limb) / np.where(torso > 0, torso, np.nan) for limb in anatomy.PROPORTION_LIMBS]
    deviation = mean_of(float(np.nanstd(ratio, ddof=1)) for ratio in ratios if np.isfinite(ratio).sum() > 1)
    return 1 / deviation if deviation else None


def jitter(clips: Iterable[Poses]) -> float | None:
    """Median distance of a joint from the midpoint of its neighbours in time, in percent of the body's extent."""
    wobbles = [np.empty(0)]
    for poses in clips:
        wobble = np.linalg.norm(np.diff(poses.xy, 2, axis=0), axis=-1) / 2
        size = extent(poses.xy[1:-1])
        wobbles.append(
            (wobble / np.where(size > 0, size, np.nan)[:, None])[poses.shots[2:] == poses.shots[:-2]].ravel()
        )
    pooled = np.concatenate(wobbles)
    return 100 * float(np.nanmedian(pooled)) if np.isfinite(pooled).any() else None


def coverage(clips: Iterable[Poses]) -> float | None:
    """The share of frames in which any joint is seen."""
    present = np.concatenate([np.empty(0), *(poses.seen.any(axis=1) for poses in clips)])
    return 100 * float(present.mean()) if len(present) else None
