"""COCO keypoint annotations, with an image for each frame."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from unposed import anatomy
from unposed.files import atomic
from unposed.poses import Poses, arrange, bounds
from unposed.video.clips import Clip

_PAIRED = ("eye", "ear", "shoulder", "elbow", "wrist", "hip", "knee", "ankle")
PERSON = ("nose", *(f"{side}_{joint}" for joint in _PAIRED for side in anatomy.SIDES))


def write(path: Path, poses: Poses, clip: Clip) -> None:
    """A human gets COCO's own 17 joints, which other tools assume; any other skeleton keeps its own."""
    human = anatomy.is_human(poses.skeleton.joints)
    joints = PERSON if human else poses.skeleton.joints
    bones = [[joints.index(name) + 1 for name in bone] for bone in poses.skeleton.bones if set(bone) <= set(joints)]
    name = "person" if human else "subject"
    category = {"id": 1, "name": name, "supercategory": name, "keypoints": joints, "skeleton": bones}
    width, height = poses.size or (0, 0)
    images = (
        {"id": frame + 1, "file_name": f"{clip.name}/{frame:06d}.png", "width": width, "height": height}
        for frame in range(len(poses))
    )
    with atomic(path) as draft, draft.open("w", encoding="utf-8") as file:
        file.write('{"info": {"description": "Predicted by Unposed"}, "licenses": []')
        for key, items in (
            ("categories", [category]),
            ("images", images),
            ("annotations", _annotations(poses, joints)),
        ):
            file.write(f',\n"{key}": [')
            file.writelines(("," if number else "") + "\n" + json.dumps(item) for number, item in enumerate(items))
            file.write("]")
        file.write("}\n")


def _annotations(poses: Poses, joints: tuple[str, ...]) -> Iterator[dict[str, Any]]:
    xy = arrange(poses.xy, poses.skeleton.joints, joints).round(3)
    seen = np.isfinite(xy[..., 0])
    low, high = bounds(poses.xy)
    for frame in np.flatnonzero(seen.any(axis=1)).tolist():
        size = high[frame] - low[frame]
        points = zip(np.nan_to_num(xy[frame]).tolist(), seen[frame].tolist(), strict=True)
        yield {
            "id": frame + 1,
            "image_id": frame + 1,
            "category_id": 1,
            "keypoints": [number for point, visible in points for number in (*point, 2 * visible)],
            "num_keypoints": int(seen[frame].sum()),
            "bbox": np.hstack([low[frame], size]).round(3).tolist(),
            "area": round(float(size.prod()), 3),
            "iscrowd": 0,
            "score": round(
                float(np.nan_to_num(poses.confidence[frame, np.isfinite(poses.xy[frame, :, 0])], nan=1).mean()), 3
            ),
        }
