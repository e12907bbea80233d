"""TRC marker files, in pixels, laid out as Sports2D's are."""

from pathlib import Path

import numpy as np
import pandas as pd

from unposed.files import atomic
from unposed.poses import Poses
from unposed.video.clips import Clip

_KEYS = (
    "DataRate",
    "CameraRate",
    "NumFrames",
    "NumMarkers",
    "Units",
    "OrigDataRate",
    "OrigDataStartFrame",
    "OrigNumFrames",
)


def write(path: Path, poses: Poses, clip: Clip) -> None:
    """X is to the right, Y is down and Z is 0. ``Units`` says ``px``, since there is no scale in metres."""
    joints, rate, frames = poses.skeleton.joints, f"{poses.fps:.6g}", len(poses)
    header = [
        ["PathFileType", "4", "(X/Y/Z)", "_".join(path.name.split())],
        _KEYS,
        [rate, rate, frames, len(joints), "px", rate, 1, frames],
        ["Frame#", "Time", *(cell for joint in joints for cell in (joint, "", ""))],
        ["", "", *(f"{axis}{number + 1}" for number in range(len(joints)) for axis in "XYZ")],
    ]
    markers = np.dstack([poses.xy, np.where(poses.seen, 0.0, np.nan)]).reshape(frames, -1).round(3)
    # Readers insist that time rises, and some videos repeat a timestamp.
    ticks = np.arange(frames) * 1e-6
    times = (np.maximum.accumulate(poses.times - ticks) + ticks).round(6)
    table = pd.DataFrame(np.column_stack([times, markers]), index=np.arange(1, frames + 1))
    with atomic(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        file.writelines("\t".join(map(str, row)) + "\n" for row in header)
        table.to_csv(file, sep="\t", header=False, na_rep="NaN", lineterminator="\n")
