"""Square crops of a frame, and the mapping between their pixels and the frame's.

A square is ``(centre x, centre y, side)`` in frame pixels. In frames and crops alike, the centre
of the top-left pixel is (0, 0).
"""

import cv2
import numpy as np

PADDING = 118  # the grey shown where a crop reaches past the frame


def to_crop(points: np.ndarray, squares: np.ndarray, size: int) -> np.ndarray:
    """Frame pixels (..., points, 2) to those of ``size``-pixel crops of ``squares`` (..., 3)."""
    return (points - squares[..., None, :2]) * size / squares[..., None, 2:] + (size - 1) / 2


def to_frame(points: np.ndarray, squares: np.ndarray, size: int) -> np.ndarray:
    """The inverse of ``to_crop``."""
    return (points - (size - 1) / 2) * squares[..., None, 2:] / size + squares[..., None, :2]


def cut(frame: np.ndarray, square: np.ndarray, size: int, padding: int = PADDING) -> np.ndarray:
    """The (size, size, 3) crop of an RGB frame, smoothed where it shrinks."""
    # Bilinear sampling aliases when it shrinks, so sample finely and halve, which OpenCV does fastest.
    halvings = int(np.searchsorted((1.3, 4.5), square[2] / size))
    fine = size << halvings
    step = square[2] / fine
    origin = square[:2] - step * (fine - 1) / 2
    crop = cv2.warpAffine(
        frame,
        np.array([[step, 0, origin[0]], [0, step, origin[1]]]),
        (fine, fine),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderValue=(padding,) * 3,
    )
    for _ in range(halvings):
        crop = resize(crop, len(crop) // 2)
    return crop


def resize(crop: np.ndarray, size: int) -> np.ndarray:
    """A square picture at another size."""
    if len(crop) == size:
        return crop
    return cv2.resize(crop, (size, size), interpolation=cv2.INTER_AREA if size < len(crop) else cv2.INTER_LINEAR)


def rescale(points: np.ndarray, factor: np.ndarray) -> np.ndarray:
    """Where points (..., 2) go when their picture is resized."""
    return (points + 0.5) * factor - 0.5


def inside(points: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Which points (..., 2) lie in a picture of (width, height). NaN does not."""
    return ((points >= -0.5) & (points <= np.array(size) - 0.5)).all(axis=-1)
