"""Which frames to keep for adaptation, and how to frame the tracked subject in them."""

from collections.abc import Mapping

import numpy as np

from unposed.poses import Poses, bounds
from unposed.template.tracked_crops import crops_of, frames_with_subject
from unposed.template.tracking.sighting import crop_sides
from unposed.video.clips import Clip
from unposed.video.store import StorePlan, evenly

MARGIN = 1.375  # a stored crop is this much wider than the tracker's, to leave room for augmentation
SIZE = 176
_BURST = 8  # consecutive frames kept together, so that they can be paired


def plan_crops(clips: list[Clip], tracks: Mapping[str, Poses], most_frames: int) -> StorePlan:
    """Crops of about ``most_frames`` frames at most, spread evenly over all in which the subject is seen."""
    found = frames_with_subject(clips, tracks)
    share = min(1.0, most_frames / sum(len(frames) for _, _, frames in found))
    planned = []
    for clip, poses, present in found:
        burst = np.arange(len(present)) // max(_BURST, round(poses.fps / 4))
        frames = present[evenly(burst, share)]
        low, high = bounds(poses.xy[frames])
        sides = MARGIN * crop_sides(high - low, poses.seen[frames])
        squares = np.column_stack([(low + high) / 2, sides])
        planned.append(crops_of(clip, poses, frames, squares, poses.shots[frames], SIZE))
    return StorePlan(SIZE, poses.skeleton.joints, planned)
