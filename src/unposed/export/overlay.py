"""The clip with its skeleton drawn on it, as H.264."""

from pathlib import Path

from unposed.poses import Poses
from unposed.video.clips import Clip
from unposed.video.decode import open_footage
from unposed.video.drawing import draw_pose
from unposed.video.encode import write_video
from unposed.video.frames import read_ahead

LONGEST_SIDE = 1920


def write(path: Path, poses: Poses, clip: Clip) -> None:
    """Every frame, at its own time."""
    drawn = (
        (frame.time, draw_pose(frame.rgb.copy(), poses.skeleton, frame.from_full(xy)))
        for frame, xy in zip(read_ahead(open_footage(clip.path).frames(LONGEST_SIDE)), poses.xy, strict=True)
    )
    write_video(path, drawn, poses.fps)
