"""Which joints of a track to report, and which to leave empty."""

import cv2
import numpy as np

from unposed.skeleton import Skeleton

_SECONDS = 3.0
_LAPSE_SECONDS = 0.25
_EDGE = 0.1  # of the body's extent
_GUESSING, _SURE, _CERTAIN = 0.3, 0.7, 0.9  # confidences


def bridged(in_view: np.ndarray, xy: np.ndarray, size: tuple[int, int], scale: float, fps: float) -> np.ndarray:
    """``in_view`` (frames, joints) without its brief lapses, wherever the smoothed ``xy`` is far from the frame's edge.

    Dark feet on dark ground can pass for legs behind a desk, but a desk does not come and go.
    """
    lapse = np.ones((2 * round(_LAPSE_SECONDS * fps / 2) + 1, 1), np.uint8)
    well_inside = (np.minimum(xy, np.array(size) - xy) > _EDGE * scale).all(axis=-1)
    return np.where(well_inside, cv2.morphologyEx(in_view, cv2.MORPH_CLOSE, lapse), in_view)


def visible(skeleton: Skeleton, in_view: np.ndarray, confidence: np.ndarray, fps: float) -> np.ndarray:
    """(frames, joints) from the network's two probabilities of that shape.

    Shown only a torso, the network makes legs of whatever is nearby. So a joint needs more confidence
    if it keeps slipping out of view, and more still if no chain of bones in view joins it to the body.
    """
    span = (1, max(1, round(_SECONDS * fps)))
    usual, usually_in_view = (cv2.blur(rate, span, borderType=cv2.BORDER_REFLECT) for rate in (confidence, in_view))
    steady = (in_view >= 0.5) & np.where(usually_in_view > 0.8, usual >= _GUESSING, confidence >= _SURE)
    links = np.eye(len(skeleton))
    starts, ends = skeleton.pair_indices(skeleton.bones).T
    links[starts, ends] = links[ends, starts] = 1
    passable = steady | ((in_view >= 0.5) & (usually_in_view > 0.8))
    joined = passable & (np.maximum(usual, confidence) >= _CERTAIN)
    joined[np.arange(len(joined)), (confidence * passable).argmax(axis=1)] = True
    for _ in skeleton.bones:
        joined = passable & (joined @ links > 0)
    return steady & joined
