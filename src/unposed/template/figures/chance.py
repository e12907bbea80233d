"""Random draws that the painter makes many thousands of times a second."""

import math
from collections.abc import Mapping

import cv2
import numpy as np

Random = np.random.Generator


def pick(rng: Random, weights: Mapping[str, float]) -> str:
    """One key, in proportion to its weight. ``Generator.choice`` costs ten times as much."""
    remaining = rng.random() * sum(weights.values())
    for name, weight in weights.items():
        remaining -= weight
        if remaining <= 0:
            return name
    return name


def log_uniform(rng: Random, low: float, high: float) -> float:
    return low * math.exp(rng.random() * math.log(high / low))


def any_colours(rng: Random, count: int, vividness: float = 1.0) -> np.ndarray:
    """(count, 3) RGB in 0..1; as in photographs, muted and warm colours are the likeliest."""
    hue = rng.random((count, 3))
    hue = np.where(rng.random((count, 1)) < 0.35, -np.sort(-hue), hue)
    hue /= hue.max(axis=1, keepdims=True)
    saturation = np.minimum(1.0, 1.5 * vividness * rng.random((count, 1)))
    return (1 - saturation * (1 - hue**2)) * rng.uniform(0.08, 1.0, (count, 1))


def smooth_noise(rng: Random, cells: tuple[int, int], size: tuple[int, int]) -> np.ndarray:
    """(height, width) float32 noise of about unit deviation. Both arguments are (across, down)."""
    coarse = rng.standard_normal(cells[::-1], dtype=np.float32)
    return cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC)
