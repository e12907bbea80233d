"""Square crops of a frame, and the mapping between their pixels and the frame's.

A square is ``(centre x, centre y, side)`` in frame pixels. In frames and crops alike, the centre
of the top-left pixel is (0, 0).
"""

import math

import cv2
import numpy as np

PADDING = 118  # the grey shown where a crop reaches past the frame
_FINE_STEPS = (1.3, 4.5)  # the range of frame pixels per crop pixel that two samples each way suit


def to_crop(points: np.ndarray, squares: np.ndarray, size: int) -> np.ndarray:
    """Frame pixels (..., points, 2) to those of ``size``-pixel crops of ``squares`` (..., 3)."""
    return (points - squares[..., None, :2]) * size / squares[..., None, 2:] + (size - 1) / 2


def to_frame(points: np.ndarray, squares: np.ndarray, size: int) -> np.ndarray:
    """The inverse of ``to_crop``."""
    return (points - (size - 1) / 2) * squares[..., None, 2:] / size + squares[..., None, :2]


def cut(frame: np.ndarray, square: np.ndarray, size: int, padding: int = PADDING) -> np.ndarray:
    """The (size, size, 3) crop of an RGB frame, smoothed where it shrinks."""
    step = square[2] / size
    # Sampling a large frame at scattered places is slow. It is quicker to take what is needed first, in order.
    block = 1 << max(0, math.ceil(math.log2(step / _FINE_STEPS[1])))
    reach = square[2] / 2 + 2 * block
    low, high = np.clip([square[:2] - reach, square[:2] + reach + 1], 0, frame.shape[1::-1]).astype(int)
    (left, top), (right, bottom) = low, high - (high - low) % block
    if right == left or bottom == top:
        return np.full((size, size, 3), padding, frame.dtype)
    region = _shrink(frame[top:bottom, left:right], block) if block > 1 else frame[top:bottom, left:right].copy()

    # Bilinear sampling aliases when it shrinks, so sample finely and halve.
    samples = 2 if step > _FINE_STEPS[0] else 1
    origin = rescale(square[:2] - step * (size - 1 / samples) / 2 - low, 1 / block)
    crop = cv2.warpAffine(
        region,
        np.column_stack([np.eye(2) * step / samples / block, origin]),
        (size * samples,) * 2,
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderValue=(padding,) * 3,
    )
    return _shrink(crop, samples)


def _shrink(picture: np.ndarray, factor: int) -> np.ndarray:
    """By a power of two, in halvings, which OpenCV does fastest."""
    for _ in range(factor.bit_length() - 1):
        picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return picture


def resize(crop: np.ndarray, size: int) -> np.ndarray:
    """A square picture at another size."""
    if len(crop) == size:
        return crop
    return cv2.resize(crop, (size, size), interpolation=cv2.INTER_AREA if size < len(crop) else cv2.INTER_LINEAR)


def rescale(points: np.ndarray, factor: np.ndarray | float) -> np.ndarray:
    """Where points (..., 2) go when their picture is resized."""
    return (points + 0.5) * factor - 0.5


def inside(points: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Which points (..., 2) lie in a picture of (width, height). NaN does not."""
    return ((points >= -0.5) & (points <= np.array(size) - 0.5)).all(axis=-1)
