"""Backgrounds and props: clutter with the statistics of photographs, and nobody in it."""

import cv2
import numpy as np

from unposed.template.figures.chance import Random, any_colours, log_uniform, smooth_noise
from unposed.template.figures.raycast import Lens, Light, render
from unposed.template.figures.wardrobe import Individual


def overlay(picture: np.ndarray, layer: np.ndarray) -> np.ndarray:
    """Premultiplied RGBA ``layer`` over RGB ``picture``; both uint8 and of one size."""
    clear = cv2.cvtColor(255 - layer[..., 3], cv2.COLOR_GRAY2RGB)
    return cv2.add(cv2.multiply(picture, clear, scale=1 / 255), cv2.cvtColor(layer, cv2.COLOR_RGBA2RGB))


def paint_background(rng: Random, size: tuple[int, int]) -> np.ndarray:
    """A wall, a floor and things of power-law sizes: (height, width, 3) uint8 for (width, height)."""
    width, height = size
    side = max(size)
    palette = any_colours(rng, int(rng.integers(3, 12)), vividness=log_uniform(rng, 0.15, 1.2)) ** 0.75
    count = int(log_uniform(rng, 3, 300))
    shades = palette[rng.integers(len(palette), size=count + 2)] * rng.uniform(190, 290, (count + 2, 1))
    wall, floor, *colours = np.minimum(shades, 255).tolist()
    picture = np.empty((height, width, 3), dtype=np.uint8)
    cv2.rectangle(picture, (0, 0), size, wall, -1)
    cv2.rectangle(picture, (0, int(height * rng.uniform(0.45, 1.1))), size, floor, -1)

    extents = np.sort(np.minimum(0.025 / rng.random(count) ** 0.7 * log_uniform(rng, 1, 5), 0.8))[::-1] * side
    manmade = rng.random() ** 0.5
    for colour, extent, (x, y, aspect, kind, turn, upright) in zip(
        colours, extents.tolist(), rng.random((count, 6)).tolist(), strict=True
    ):
        x, y, across, down = x * width, y * height, extent * 4 ** (aspect - 0.5), extent / 4 ** (aspect - 0.5)
        degrees = 90 * round(turn) if upright < manmade else 180 * turn
        if kind < 0.22:
            cv2.ellipse(picture, ((x, y), (across, down), degrees), colour, -1, cv2.LINE_AA)
        elif kind < 0.94:
            extent_of_box = (across, down) if kind < 0.7 else (6 * across, 0.08 * down)
            corners = cv2.boxPoints(((x, y), extent_of_box, degrees))
            cv2.fillConvexPoly(picture, corners.astype(np.int32), colour, cv2.LINE_AA)
        else:
            for repeat in range(2 + int(6 * turn)):  # shelves, windows, fences
                left = x + repeat * 0.6 * across
                cv2.rectangle(picture, (int(left), int(y)), (int(left + 0.4 * across), int(y + 2 * down)), colour, -1)

    grain = np.ones((height, width), dtype=np.float32)
    for cells, depth in ((4, 0.2), (14, 0.12), (48, 0.12)):
        grain += np.float32(depth * rng.random() ** 3) * smooth_noise(
            rng, (cells, int(cells * log_uniform(rng, 0.6, 2))), size
        )
    return cv2.multiply(picture, cv2.cvtColor(grain, cv2.COLOR_GRAY2RGB), dtype=cv2.CV_8U)


def paint_room(rng: Random, wall: np.ndarray, surfaces: list[np.ndarray]) -> np.ndarray:
    """A floor and some furniture, in perspective before a wall. All pictures are square and of one size."""
    side = len(wall)
    horizon, lean = rng.uniform(0.3, 0.8), rng.normal(0, 0.12)
    outlines = [np.array([[-0.1, horizon - lean], [1.1, horizon + lean], [2.2, 1.3], [-1.2, 1.3]])]
    square = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    for _ in range(rng.integers(5)):
        skewed = square - 0.5 + rng.normal(0, 0.1, (4, 2)) + np.outer(square[:, 0] - 0.5, (0, rng.normal(0, 0.3)))
        outlines.append(rng.uniform(0.1, 0.9, 2) + skewed * rng.uniform(0.1, 0.5, 2))
    room = wall.copy()
    for outline in outlines:
        slant = cv2.getPerspectiveTransform((side * square).astype(np.float32), (side * outline).astype(np.float32))
        surface = surfaces[rng.integers(len(surfaces))]
        cv2.warpPerspective(surface, slant, (side, side), room, borderMode=cv2.BORDER_TRANSPARENT)
    return room


def paint_props(rng: Random, size: tuple[int, int], paints: np.ndarray, count: int) -> np.ndarray:
    """Loose capsules made like a figure's limbs, so that roundness alone does not mark a body.

    Returns premultiplied RGBA (height, width, 4); ``paints`` are rows of an ``Individual``'s.
    """
    starts = rng.uniform(-0.5, 0.5, (count, 3))
    ends = np.stack([starts, starts + rng.normal(0, (0.08, 0.13, 0.05), (count, 3))], axis=1)
    return paint_capsules(rng, size, paints, ends, np.exp(rng.uniform(-4.8, -2.9, (count, 1))))


def paint_capsules(
    rng: Random, size: tuple[int, int], paints: np.ndarray, ends: np.ndarray, radii: np.ndarray
) -> np.ndarray:
    """``ends`` (capsules, 2, 3) and ``radii`` (capsules, 1) are in picture sides, from the picture's middle."""
    count = len(ends)
    capsules = Individual(
        lengths=np.ones(1),
        pivots=np.zeros(count, dtype=np.int64),
        ends=ends,
        radii=radii * rng.uniform(0.7, 1.2, (count, 2)),
        stretch=rng.uniform((0.7, 0.3, 0.7), 1.3, (count, 3)),
        paints=paints[rng.integers(len(paints), size=count)],
    )
    lens = Lens(size, 5.0 * max(size), np.array(size) / 2)
    return render(capsules, np.array([[0.0, 0.0, 5.0]]), np.eye(3)[None], lens, Light.draw(rng))[0]
