"""A fixed bank of small tiles from which cloth takes its patterns and folds."""

from functools import cache

import cv2
import numpy as np

from unposed.template.figures.chance import Random, smooth_noise

TILE = 64
TILES = 64


@cache
def tiles() -> np.ndarray:
    """(2, TILES, TILE, TILE) float32: patterns in 0..1, then folds of about unit deviation."""
    rng = np.random.default_rng(0)
    return np.array([[make(rng) for _ in range(TILES)] for make in (_pattern, _folds)], dtype=np.float32)


def _pattern(rng: Random) -> np.ndarray:
    def stripes() -> np.ndarray:
        wave = np.sin(np.arange(TILE) * 2 * np.pi * rng.integers(1, 9) / TILE)
        return np.tile(wave > rng.uniform(-0.2, 0.8), (TILE, 1)).astype(np.float32)

    kind = rng.random()
    if kind < 0.25:
        return stripes().T
    if kind < 0.35:
        return stripes()
    if kind < 0.5:
        return (stripes() + stripes().T) / 2
    cells = int(rng.integers(3, 20))
    return np.clip(4 * (smooth_noise(rng, (cells, cells), (TILE, TILE)) - rng.uniform(0, 1)), 0, 1)


def _folds(rng: Random) -> np.ndarray:
    size = (2 * TILE, 2 * TILE)
    creases = np.abs(smooth_noise(rng, (int(rng.integers(4, 10)), int(rng.integers(10, 26))), size))
    cloth = 1.6 * (np.sqrt(creases) - 0.8) + 0.5 * smooth_noise(rng, (8, 8), size)
    turn = cv2.getRotationMatrix2D((TILE, TILE), rng.uniform(0, 180), 1)
    return cv2.warpAffine(cloth, turn - np.array([0, 0, TILE / 2]), (TILE, TILE))
