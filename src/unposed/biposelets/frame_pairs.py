"""Two frames and the optical flow between them, and patches cut from all three alike."""

from dataclasses import dataclass

import cv2
import numpy as np

_OVERSAMPLING = 1.3  # pairs are kept this much finer than the network sees them
_LEAST_SIDE = 32  # optical flow needs this many pixels


@dataclass(frozen=True, eq=False)
class FramePair:
    first: np.ndarray  # (height, width, 3) RGB uint8
    second: np.ndarray
    flow: np.ndarray  # (height, width, 2) float32 pixels, from first to second

    @classmethod
    def measure(cls, first: np.ndarray, second: np.ndarray, shrink: float = 1.0, flow: bool = True) -> "FramePair":
        """Shrink two frames and compute their flow: inverse search, refined by Brox's energy."""
        size = tuple(max(_LEAST_SIDE, round(side * min(shrink, 1))) for side in first.shape[1::-1])
        still = not flow or first is second
        first, second = (cv2.resize(rgb, size, interpolation=cv2.INTER_AREA) for rgb in (first, second))
        motion: np.ndarray = np.zeros((*first.shape[:2], 2), dtype=np.float32)
        if not still:
            grey = [cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY) for rgb in (first, second)]
            motion = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM).calc(grey[0], grey[1], motion)
        return cls(first, second, motion)

    @property
    def size(self) -> np.ndarray:
        """(width, height)."""
        return np.array(self.first.shape[1::-1])

    def warp(self, linear: np.ndarray, shift: np.ndarray, size: tuple[int, int]) -> "FramePair":
        """The patch in which pixel p lands on ``linear @ p + shift``. Flow turns, flips and scales with it."""
        matrix = np.column_stack([linear, shift])
        first, second, flow = (
            cv2.warpAffine(layer, matrix, size, borderMode=cv2.BORDER_REPLICATE)
            for layer in (self.first, self.second, self.flow)
        )
        return FramePair(first, second, cv2.transform(flow, linear))


def shrink_for(scale: float, window: int) -> float:
    """The factor by which to shrink frames whose subposes fit a square of ``scale`` pixels."""
    return min(1.0, _OVERSAMPLING * window / scale)
