"""Joint angles as CSV."""

from pathlib import Path

from unposed.evaluation.angles import joint_angles
from unposed.export.csv import write_table
from unposed.poses import Poses
from unposed.video.clips import Clip


def write(path: Path, poses: Poses, clip: Clip) -> None:
    write_table(path, joint_angles(poses))
