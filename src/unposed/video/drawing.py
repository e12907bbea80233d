"""Drawing a skeleton on frames."""

import cv2
import numpy as np

from unposed.poses import extent
from unposed.skeleton import Skeleton

# Okabe and Ito's colours, which stay apart for colour-blind viewers.
LEFT, RIGHT, MIDDLE = (230, 159, 0), (86, 180, 233), (240, 240, 240)
_SUBPIXEL_BITS = 4


def joint_colours(skeleton: Skeleton) -> list[tuple[int, int, int]]:
    """RGB for each joint: orange on the subject's left, blue on its right."""
    sides = {name: colour for pair in skeleton.mirror_pairs for name, colour in zip(pair, (LEFT, RIGHT), strict=True)}
    return [sides.get(name, MIDDLE) for name in skeleton.joints]


def draw_pose(picture: np.ndarray, skeleton: Skeleton, xy: np.ndarray) -> np.ndarray:
    """Draw joints (joints, 2), in the RGB picture's own pixels, on it in place. Returns the picture."""
    seen = np.isfinite(xy).all(axis=-1)
    if not seen.any():
        return picture
    thickness = int(np.clip(round(float(extent(xy)) / 130), 1, 12))
    points = np.round(np.nan_to_num(xy).clip(-1e5, 1e5) * 2**_SUBPIXEL_BITS).astype(int).tolist()
    colours = joint_colours(skeleton)
    for start, end in skeleton.pair_indices(skeleton.bones):
        if seen[start] and seen[end]:
            cv2.line(picture, points[start], points[end], colours[end], thickness, cv2.LINE_AA, _SUBPIXEL_BITS)
    for joint in np.flatnonzero(seen):
        radius = round(1.4 * thickness * 2**_SUBPIXEL_BITS)
        cv2.circle(picture, points[joint], radius, colours[joint], -1, cv2.LINE_AA, _SUBPIXEL_BITS)
    return picture
