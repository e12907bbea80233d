"""OpenPose's JSON: a folder with a file for each frame."""

import json
from pathlib import Path

import numpy as np

from unposed import anatomy
from unposed.files import atomic
from unposed.poses import Poses, arrange
from unposed.video.clips import Clip


def _right_then_left(*joints: str) -> list[str]:
    return [f"{side}_{joint}" for side in ("right", "left") for joint in joints]


# OpenPose's "Neck" lies between the shoulders, where our chest is.
BODY_25 = (
    "nose",
    "chest",
    *_right_then_left("shoulder", "elbow", "wrist"),
    "pelvis",
    *_right_then_left("hip", "knee", "ankle"),
    *_right_then_left("eye"),
    *_right_then_left("ear"),
    *(f"{side}_{joint}" for side in ("left", "right") for joint in ("big_toe", "small_toe", "heel")),
)
_UNUSED = [
    *(f"{part}_keypoints_2d" for part in ("face", "hand_left", "hand_right")),
    *(f"{part}_keypoints_3d" for part in ("pose", "face", "hand_left", "hand_right")),
]


def write(path: Path, poses: Poses, clip: Clip) -> None:
    """A human's joints take their places in BODY_25; any other skeleton keeps its own order."""
    joints = BODY_25 if anatomy.is_human(poses.skeleton.joints) else poses.skeleton.joints
    triples = arrange(np.dstack([poses.xy, np.nan_to_num(poses.confidence, nan=1)]), poses.skeleton.joints, joints)
    triples = np.where(np.isfinite(triples[..., :1]), triples, 0).round(3)
    with atomic(path) as draft:
        draft.mkdir()
        for frame, points in enumerate(triples):
            person = {"person_id": [-1], "pose_keypoints_2d": points.ravel().tolist(), **{key: [] for key in _UNUSED}}
            content = {"version": 1.3, "people": [person] if points.any() else []}
            (draft / f"{clip.name}_{frame:012d}_keypoints.json").write_text(json.dumps(content), encoding="utf-8")
