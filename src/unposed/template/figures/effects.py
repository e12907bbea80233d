"""What comes between a clean figure and its picture: shadows, blur, bystanders and things in the way.

Pictures are square RGB uint8, and layers are premultiplied RGBA of the same size.
"""

import cv2
import numpy as np

from unposed.template.figures.chance import Random, any_colours, log_uniform, smooth_noise
from unposed.video.crops import PADDING


def look_around(rng: Random, scene: np.ndarray, side: int) -> np.ndarray:
    """A random square view of a scene of any size, recoloured a little."""
    height, width = scene.shape[:2]
    zoom = side / min(height, width) * log_uniform(rng, 1, 2.2)
    centre = (rng.uniform(0.3, 0.7) * width, rng.uniform(0.3, 0.7) * height)
    matrix = cv2.getRotationMatrix2D(centre, rng.normal(0, 2 if rng.random() < 0.7 else 25), zoom)
    matrix[:, 2] += side / 2 - np.array(centre)
    if rng.random() < 0.5:
        matrix[0] = (0, 0, side) - matrix[0]
    view = cv2.warpAffine(scene, matrix, (side, side), borderMode=cv2.BORDER_REFLECT)
    return cv2.transform(view, np.eye(3) * log_uniform(rng, 0.7, 1.3) + rng.normal(0, 0.04, (3, 3)))


def plain_wall(picture: np.ndarray) -> np.ndarray:
    return cv2.resize(cv2.resize(picture, (2, 3), interpolation=cv2.INTER_AREA), picture.shape[1::-1])


def cover(rng: Random, picture: np.ndarray, pattern: np.ndarray | None = None, at: np.ndarray | None = None) -> None:
    """Hide part of a picture, in place, behind a box that is plain or cut from ``pattern``, near the pixel ``at``."""
    side = len(picture)
    size = rng.uniform(0.06, 0.3, 2) * side
    centre = rng.uniform(0.1, 0.9, 2) * side if at is None else at + rng.uniform(-0.6, 0.6, 2) * size
    corners = cv2.boxPoints((centre.tolist(), size.tolist(), rng.normal(0, 25))).astype(np.int32)
    if pattern is None:
        cv2.fillConvexPoly(picture, corners, (255 * any_colours(rng, 1, 0.5)[0]).tolist(), cv2.LINE_AA)
    else:
        cv2.copyTo(pattern, cv2.fillConvexPoly(np.zeros((side, side), np.uint8), corners, (1,)), picture)


def bar(rng: Random, picture: np.ndarray) -> None:
    """Draw railings or a net over a picture, in place."""
    side = len(picture)
    gap, colour = side * log_uniform(rng, 0.05, 0.4), (255 * any_colours(rng, 1, 0.3)[0]).tolist()
    width = max(1, round(gap * log_uniform(rng, 0.03, 0.18)))
    first = rng.normal(rng.integers(2) * np.pi / 2, 0.05 if rng.random() < 0.7 else 1)
    for angle in (first, first + np.pi / 2)[: rng.integers(1, 3)]:
        along, across = np.array([np.cos(angle), np.sin(angle)]), np.array([-np.sin(angle), np.cos(angle)])
        middles = side / 2 + np.outer(np.arange(-side, side, gap) + rng.uniform(0, gap), across)
        lines = np.stack([middles - side * along, middles + side * along], axis=1)
        cv2.polylines(picture, list(lines.astype(np.int32)), False, colour, width, cv2.LINE_AA)


def fill_outside(picture: np.ndarray, window: np.ndarray, filling: np.ndarray | None = None) -> np.ndarray:
    """Replace all that is outside (left, top, right, bottom) with a picture, or with a crop's padding."""
    left, top, right, bottom = window.astype(int)
    framed = np.full_like(picture, PADDING) if filling is None else filling.copy()
    framed[top:bottom, left:right] = picture[top:bottom, left:right]
    return framed


def dapple(rng: Random, picture: np.ndarray) -> np.ndarray:
    """Uneven light of uneven colour, as from windows, leaves and bright things nearby."""
    cells, size = int(log_uniform(rng, 3, 22)), picture.shape[1::-1]
    shade = rng.uniform(0.04, 0.22) * smooth_noise(rng, (cells, cells), size)
    tint = cv2.resize(rng.normal(1, 0.045, (cells, cells, 3)).astype(np.float32), size)
    return cv2.multiply(picture, tint + cv2.cvtColor(shade, cv2.COLOR_GRAY2RGB), dtype=cv2.CV_8U)


def stand_aside(rng: Random, layer: np.ndarray, in_front: bool) -> np.ndarray:
    """Move a figure from the middle to where a bystander would be."""
    side = len(layer)
    scale, nearest = (rng.uniform(0.9, 1.3), 0.3) if in_front else (rng.uniform(0.35, 1.05), 0.18)
    shift = side * np.array([rng.uniform(nearest, 0.5) * (2 * rng.integers(2) - 1), rng.normal(-0.05, 0.1)])
    return cv2.warpAffine(layer, np.column_stack([scale * np.eye(2), (1 - scale) * side / 2 + shift]), (side, side))


def blur_extremities(rng: Random, layer: np.ndarray, joints: np.ndarray) -> np.ndarray:
    """Motion blur round some of the joints that lie far from the body's middle, as those move fastest."""
    side = len(layer)
    reach = np.linalg.norm(joints - joints.mean(axis=0), axis=1)
    moving: np.ndarray = np.zeros((side, side), dtype=np.float32)
    for x, y in joints[(reach > 0.4 * reach.max()) & (rng.random(len(joints)) < 0.5)].clip(-side, 2 * side):
        cv2.circle(moving, (round(x), round(y)), round(0.3 * min(reach.max(), side)), (1.0,), -1)
    moving = cv2.blur(moving, (9, 9))
    return cv2.blendLinear(smear(rng, layer, 0.05), layer, moving, 1 - moving)


def smear(rng: Random, picture: np.ndarray, reach: float) -> np.ndarray:
    """Motion blur in any direction, by up to ``reach`` of the side each way."""
    last = 2 * max(1, round(rng.uniform(0.4, 1) * reach * len(picture)))
    streak = np.zeros((last + 1, last + 1), dtype=np.float32)
    x, y = rng.integers(last + 1, size=2).tolist()
    cv2.line(streak, (x, y), (last - x, last - y), (1.0,))
    return cv2.filter2D(picture, -1, streak / streak.sum())


def cast_shadow(rng: Random, picture: np.ndarray, layer: np.ndarray, ground: float) -> np.ndarray:
    """The layer's shadow on a wall behind it, or on a floor that it meets at row ``ground``."""
    side = len(picture)
    if rng.random() < 0.5:
        matrix = np.column_stack([np.eye(2), rng.normal(0, 0.05 * side, 2)])
    else:
        lean, squash = rng.normal(0, 0.8), rng.uniform(-0.3, 0.4)
        matrix = np.array([[1, lean, -lean * ground], [0, squash, (1 - squash) * ground + 0.03 * side]])
    softness = int(rng.integers(2, 10))
    shadow = cv2.blur(cv2.warpAffine(layer[..., 3], matrix, (side, side)), (softness, softness))
    light = cv2.convertScaleAbs(shadow, alpha=-rng.uniform(0.1, 0.6), beta=255)
    return cv2.multiply(picture, cv2.cvtColor(light, cv2.COLOR_GRAY2RGB), scale=1 / 255)
