"""What a camera does to a picture: exposure, colour cast, blur, noise and compression."""

from functools import cache

import cv2
import numpy as np

from unposed.template.figures.chance import Random, log_uniform

_LEVELS = np.linspace(0, 1, 256)[:, None]
_COLOUR_MAPS = (cv2.COLORMAP_BONE, cv2.COLORMAP_HOT, cv2.COLORMAP_INFERNO, cv2.COLORMAP_JET, cv2.COLORMAP_VIRIDIS)


@cache
def _noise(side: int) -> np.ndarray:
    rng = np.random.default_rng(0)
    shape = (2 * side, 2 * side)
    return (0.8 * rng.standard_normal((*shape, 1)) + 0.5 * rng.standard_normal((*shape, 3))).astype(np.float32)


def degrade(rng: Random, picture: np.ndarray) -> np.ndarray:
    """A square RGB uint8 picture as some other camera might have recorded it. Nothing moves."""
    side = len(picture)
    gain = log_uniform(rng, 0.6, 1.35) * np.exp(rng.normal(0, 0.06, 3))
    haze = (0.22 if rng.random() < 0.6 else -0.2) * rng.random() ** 2  # below 0, it crushes the blacks
    curve = haze + (1 - haze) * gain * _LEVELS ** log_uniform(rng, 0.7, 1.5)
    picture = cv2.LUT(picture, np.clip(255 * curve, 0, 255).astype(np.uint8)[None])
    if rng.random() < 0.1:
        picture = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)

    softness = rng.random()
    if softness < 0.3:
        coarse = int(side * log_uniform(rng, 0.3, 0.85))
        picture = cv2.resize(cv2.resize(picture, (coarse, coarse), interpolation=cv2.INTER_AREA), (side, side))
    elif softness < 0.6:
        picture = cv2.GaussianBlur(picture, (5, 5), rng.uniform(0.3, 0.9) * side / 128)
    elif softness < 0.68:
        picture = cv2.blur(picture, (3, 1) if rng.random() < 0.7 else (1, 3))
    elif softness < 0.8:
        picture = cv2.addWeighted(picture, 1.6, cv2.GaussianBlur(picture, (3, 3), 1), -0.6, 0)

    if rng.random() < 0.6:
        top, left = rng.integers(side, size=2)
        noise = _noise(side)[top : top + side, left : left + side]
        picture = cv2.addWeighted(picture, 1, noise, log_uniform(rng, 0.7, 7), 0, dtype=cv2.CV_8U)
    if rng.random() < 0.3:
        _, encoded = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(40, 92))])
        picture = np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR))
    return picture


def as_depth(rng: Random, coverage: np.ndarray, depth: np.ndarray, background: np.ndarray) -> np.ndarray:
    """A figure as a depth camera or a matte shows it: grey by distance, or flat, with ragged edges.

    ``coverage`` (side, side) is uint8, ``depth`` is in body heights, ``background`` is RGB.
    """
    side = len(coverage)
    body = depth < 1e3
    slope = 0 if rng.random() < 0.15 else log_uniform(rng, 120, 700) * (1 if rng.random() < 0.8 else -1)
    middle = np.median(depth[body]) if body.any() else 0
    grey = np.clip(rng.uniform(110, 210) - slope * (depth - middle), 25, 255).astype(np.uint8)
    grey = cv2.dilate(grey * body, np.ones((3, 3), np.uint8)) * ~body + grey * body
    top, left = rng.integers(side, size=2)
    ragged = rng.uniform(0, 45) * _noise(side)[top : top + side, left : left + side, 0]
    outline = cv2.blur(coverage, (3, 3))
    inside = (outline > 0) & (outline + ragged * (outline < 255) > rng.uniform(50, 130))
    behind = cv2.blur(background[..., 0], (5, 5)) // 3 if rng.random() < 0.3 else np.uint8(0)
    picture = np.where(inside & (grey > 0), grey, behind)
    return cv2.cvtColor(255 - picture if rng.random() < 0.12 else picture, cv2.COLOR_GRAY2RGB)


def in_false_colour(rng: Random, picture: np.ndarray) -> np.ndarray:
    """An RGB picture's brightness, or its negative, through a colour map, as thermal and depth viewers show it."""
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    coloured = cv2.applyColorMap(255 - grey if rng.random() < 0.5 else grey, int(rng.choice(_COLOUR_MAPS)))
    return cv2.cvtColor(coloured, cv2.COLOR_BGR2RGB)
