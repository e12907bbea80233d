"""Steadying joints without delaying or blunting fast movement."""

import numpy as np
from scipy.linalg import solveh_banded

_CUT_OFF_HERTZ = 2.8  # for a joint at rest
_BRISK = 1.5  # acceleration, in body extents per second squared, past which smoothing gives way
_OUTLIER = 0.04  # of the body's extent


def smooth(xy: np.ndarray, confidence: np.ndarray, times: np.ndarray, scale: float) -> np.ndarray:
    """The paths (frames, joints, 2) that best trade closeness to ``xy`` against acceleration.

    This is a Whittaker smoother, reweighted so that a true swerve costs little and a stray frame
    counts for little. It looks both ways in time, so nothing lags. ``scale`` is the body's extent.
    """
    if len(xy) < 5:
        return xy
    gaps = np.diff(times)
    usual = float(np.median(gaps[gaps > 0])) if gaps.any() else 1 / 30
    gaps = np.maximum(gaps / usual, 0.25)
    before, after = 1 / gaps[:-1], 1 / gaps[1:]
    bend = np.stack([before, -before - after, after]) * 2 / (gaps[:-1] + gaps[1:])
    stiffness = (2 * np.pi * _CUT_OFF_HERTZ * usual) ** -4

    smoothed = np.empty_like(xy)
    for joint in range(xy.shape[1]):
        path, trust = xy[:, joint], confidence[:, joint] ** 2 + 1e-3
        weights, rigidity = trust, np.full(len(xy) - 2, stiffness)
        for _ in range(4):
            fitted = _solve(path, weights, bend, rigidity)
            acceleration = sum(bend[tap, :, None] * fitted[tap : len(xy) - 2 + tap] for tap in range(3))
            rigidity = stiffness / (1 + np.linalg.norm(acceleration, axis=-1) / (_BRISK * scale * usual**2))
            weights = trust / (1 + (np.linalg.norm(fitted - path, axis=-1) / (_OUTLIER * scale)) ** 2)
        smoothed[:, joint] = fitted
    return smoothed


def _solve(path: np.ndarray, weights: np.ndarray, bend: np.ndarray, rigidity: np.ndarray) -> np.ndarray:
    bands = np.zeros((3, len(path)))
    bands[0] = weights
    for tap in range(3):
        for other in range(tap, 3):
            bands[other - tap, tap : len(path) - 2 + tap] += rigidity * bend[tap] * bend[other]
    return solveh_banded(bands, weights[:, None] * path, lower=True)
