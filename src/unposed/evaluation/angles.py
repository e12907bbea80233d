"""Joint angles in the picture's plane."""

import numpy as np

from unposed import anatomy
from unposed.poses import Poses, arrange
from unposed.skeleton import Skeleton


def joint_angles(poses: Poses) -> dict[str, np.ndarray]:
    """Degrees (frames,) between each joint's two segments, 180 when straight."""
    angles = {}
    for corner in _corners(poses.skeleton):
        first, middle, last = (arrange(poses.xy, poses.skeleton.joints, corner) @ np.array([1, 1j])).T
        turn = (first - middle) * np.conj(last - middle)
        angles[corner[1]] = np.where(turn == 0, np.nan, np.abs(np.angle(turn, deg=True)))
    return angles


def _corners(skeleton: Skeleton) -> list[tuple[str, ...]]:
    """The usual human angles that the skeleton has; failing those, every joint between just two bones."""
    if human := [corner for corner in anatomy.ANGLES if set(corner) <= set(skeleton.joints)]:
        return human
    ends = {joint: [bone[bone[0] == joint] for bone in skeleton.bones if joint in bone] for joint in skeleton.joints}
    return [(others[0], joint, others[1]) for joint, others in ends.items() if len(others) == 2]
