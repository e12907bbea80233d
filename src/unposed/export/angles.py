"""Joint angles as CSV."""

from pathlib import Path

import numpy as np

from unposed.evaluation.angles import joint_angles
from unposed.export.csv import write_table
from unposed.poses import Poses
from unposed.video.clips import Clip


def write(path: Path, poses: Poses, clip: Clip) -> None:
    angles = {f"{joint}_angle": degrees for joint, degrees in joint_angles(poses).items()}
    write_table(path, {"frame": np.arange(len(poses)), "time": poses.times, **angles})
