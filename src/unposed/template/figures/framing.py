"""Where the camera stands, and how much of a figure its crop shows.

A window is the (left, top, right, bottom) of the part of a crop that lies inside the video's frame.
"""

import cv2
import numpy as np

from unposed.template.figures.chance import Random, log_uniform, pick
from unposed.template.figures.raycast import Lens

# What the tracker shows the network: a followed body, one cut off by the frame, and its searches.
FRAMINGS = {"followed": 52, "cut_off": 21, "distant": 8, "close": 3, "empty": 5, "decoy": 11}
_EDGES = {"bottom": 0.84, "left": 0.065, "right": 0.065, "top": 0.03}


def view_rotation(yaw: float, pitch: float, roll: float) -> np.ndarray:
    """(3, 3) from body to camera coordinates. At 0 degrees the body is upright and faces the camera."""
    about_x, about_y, about_z = (cv2.Rodrigues(turn)[0] for turn in np.diag(np.radians([pitch, yaw, roll])))
    return about_z @ np.diag([1.0, -1.0, -1.0]) @ about_x @ about_y


def draw_view(rng: Random, frontal: float) -> np.ndarray:
    """A ``view_rotation``. People mostly film from the front, or square on from the side."""
    around = rng.random()
    if around < frontal:
        yaw = rng.normal(0, 25)
    elif around < frontal + 0.18:
        yaw = rng.normal(90, 14) * (1 if rng.random() < 0.5 else -1)
    else:
        yaw = rng.uniform(-180, 180)
    height = rng.random()
    pitch = rng.normal(5, 9) if height < 0.76 else rng.uniform(-20, 55) if height < 0.98 else rng.uniform(55, 90)
    tilt = rng.random()
    return view_rotation(yaw, pitch, rng.normal(0, 3 if tilt < 0.72 else 22 if tilt < 0.94 else 110))


def stand_back(rng: Random, framing: str, positions: np.ndarray) -> np.ndarray:
    """Move pivots (P, 3) out before the camera. One that sees only part of a body is often close to it."""
    near = framing in ("cut_off", "close") and rng.random() < 0.6
    positions = positions - positions.mean(axis=0)
    distance = log_uniform(rng, 0.55, 1.5) if near else log_uniform(rng, 1.3, 7)
    # A near camera is at about the height of what it films.
    lift = rng.uniform(0.3, 0.9) * positions[:, 1].min() if near else 0
    return positions + np.array([0, -lift, max(distance, 0.4 - positions[:, 2].min())])


def draw_window(rng: Random, side: int) -> np.ndarray:
    trims = (rng.random(4) < 0.12) * rng.uniform(0, 0.3, 4) * side
    return np.round(np.array([0, 0, side, side]) + trims * (1, 1, -1, -1))


def aim(rng: Random, framing: str, joints: np.ndarray, side: int, window: np.ndarray) -> tuple[Lens, np.ndarray]:
    """Aim the camera at ``joints`` (J, 3). Returns the lens and the window, which a cut narrows."""
    flat = joints[:, :2] / joints[:, 2:]
    low, high = flat.min(axis=0), flat.max(axis=0)
    body = max((high - low).max(), 0.45 / joints[:, 2].mean())
    edge = pick(rng, _EDGES)
    axis, far_end = int(edge in ("top", "bottom")), edge in ("bottom", "right")
    if framing == "cut_off":
        kept = rng.triangular(0.25, 0.5, 0.98) * (high - low)[axis]
        ordered, fewest = np.sort(flat[:, axis]), 2 * len(flat) // 5
        if far_end:
            high[axis] = max(low[axis] + kept, ordered[fewest])
        else:
            low[axis] = min(high[axis] - kept, ordered[-1 - fewest])
        across = flat[(flat[:, axis] >= low[axis]) & (flat[:, axis] <= high[axis]), 1 - axis]
        low[1 - axis], high[1 - axis] = across.min(), across.max()
    if framing in ("distant", "close"):
        fill = log_uniform(rng, 0.2, 0.6) if framing == "distant" else rng.uniform(0.9, 1.7)
        centre = rng.uniform(window[:2] + 0.1 * side, window[2:] - 0.1 * side)
    else:
        fill = rng.triangular(0.52, 0.82, 0.98) if framing == "followed" else rng.triangular(0.47, 0.72, 0.95)
        centre = side * (0.5 + rng.normal(0, 0.035, 2))
    focal = fill * side / max((high - low).max(), 0.4 * body)
    principal = centre - focal * (low + high) / 2
    low, high = focal * low + principal, focal * high + principal
    if framing in ("followed", "cut_off"):
        # The frame's edge may come close to a followed body, but cuts it only where that is meant.
        window = np.hstack([np.minimum(window[:2], low - 3), np.maximum(window[2:], high + 3)])
    if framing == "cut_off":
        window[axis + 2 * far_end] = (high if far_end else low)[axis]
    return Lens((side, side), focal, principal), np.clip(window.round(), 0, side)
