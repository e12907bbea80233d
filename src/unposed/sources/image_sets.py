"""What the datasets of still images and Matlab labels have in common."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy.io import loadmat
from scipy.io.matlab import MatReadError

from unposed.errors import UnposedError
from unposed.sources.labelled_clips import LabelledClip
from unposed.video.decode import ImageSeries

ARMS = ("left_shoulder", "right_shoulder", "left_elbow", "right_elbow", "left_wrist", "right_wrist")
MOST_MOTION = 50  # pixels that a pair's points may move on average

# Maps joints (..., 6, 2) in the order of ARMS to the points whose motion is measured.
ToPoints = Callable[[np.ndarray], np.ndarray]


def read_variable(path: Path, name: str, how_to_get: str) -> np.ndarray:
    if not path.exists():
        raise UnposedError(f"{path} is missing. {how_to_get}")
    try:
        return loadmat(path, squeeze_me=True)[name]
    except (OSError, ValueError, KeyError, IndexError, MatReadError) as error:
        raise UnposedError(f"{path}: has no readable Matlab variable {name} ({error})") from None


def from_matlab(xy: np.ndarray) -> np.ndarray:
    """Pixels counted from 1 to pixels counted from 0. The files' small integer types would wrap round."""
    return xy.astype(float) - 1


def motion(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Mean distance between two sets of points (..., points, 2)."""
    return np.linalg.norm(first - second, axis=-1).mean(axis=-1)


def image_clip(name: str, images: list[Path], xy: np.ndarray, pairs: np.ndarray) -> LabelledClip:
    """Images as the frames of one clip, with labels (images, 6, 2) in the order of ``ARMS``."""
    if missing := [path for path in images if not path.exists()]:
        raise UnposedError(f"{missing[0]} is missing, though the dataset's labels name it")
    signature = repr([(path.name, path.stat().st_size) for path in images])
    return LabelledClip(name, signature, ImageSeries(images, name), ARMS, np.arange(len(images)), xy, pairs)
