"""From footage to finished poses: follow, name the sides, smooth, and drop what was not seen."""

from array import array
from itertools import groupby

import numpy as np

from unposed.models import checked_frames, closing_notes
from unposed.poses import Poses, frame_rate, runs
from unposed.template.reader import Reader
from unposed.template.settings import TrackingSettings
from unposed.template.tracking.search import FOUND
from unposed.template.tracking.sides import hold_sides
from unposed.template.tracking.sighting import FILL
from unposed.template.tracking.smoothing import smooth
from unposed.template.tracking.subject import Subject
from unposed.template.tracking.tracker import Tracker
from unposed.video.crops import inside
from unposed.video.cuts import CutDetector
from unposed.video.frames import Footage, Frame

LONGEST_SIDE = 1920  # larger frames are shrunk to this as they are decoded
_IN_VIEW = 0.5


def track(
    reader: Reader, footage: Footage, settings: TrackingSettings, person_at: tuple[float, float] | None = None
) -> Poses:
    """One person's joints in every frame of the footage."""
    skeleton = reader.skeleton
    joints, pairs = len(skeleton), skeleton.pair_indices(skeleton.mirror_pairs)
    subject = Subject(skeleton, person_at)
    tracker = Tracker(reader, subject, settings.mirror)
    detector = CutDetector()
    cuts: list[int] = []

    def shot_of(frame: Frame) -> int:
        if detector.starts_shot(frame.rgb):
            cuts.append(frame.index)
        return len(cuts)

    # A flat row of numbers per frame: time, score, extent, then joints, confidence, in view, side odds.
    rows = array("d")
    widths = [1, 1, 1, 2 * joints, joints, joints, len(pairs)]
    for _, shot in groupby(checked_frames(footage, LONGEST_SIDE, person_at), shot_of):
        for frame, seen in tracker.follow(shot):
            row = np.zeros(sum(widths) - 1)
            if seen is not None:
                reading = seen.reading
                extent = FILL * seen.square[2] * frame.size[0] / frame.rgb.shape[1]
                full = frame.to_full(reading.xy).ravel()
                row = np.hstack([seen.score, extent, full, reading.confidence, reading.in_view, reading.side_odds])
            rows.extend([frame.time, *row.tolist()])
    table = np.frombuffer(rows).reshape(-1, sum(widths))
    times, scores, extents = table[:, :3].T
    _, xy, confidence, in_view, odds = np.split(table, np.cumsum(widths)[2:-1], axis=1)

    xy = xy.reshape(-1, joints, 2)
    poses = Poses(
        skeleton, times.copy(), np.full(xy.shape, np.nan), np.zeros(confidence.shape), frame.size, tuple(cuts)
    )
    for run in runs(scores > 0, poses.shots):
        if not _convincing(scores[run], len(poses)):
            continue
        order = hold_sides(xy[run], confidence[run], odds[run], pairs, extents[run], frame_rate(times))
        frames = np.arange(run.start, run.stop)[:, None]
        placed, trust = xy[frames, order], confidence[frames, order]
        if settings.smooth:
            placed = smooth(placed, trust, times[run], float(np.median(extents[run])))
        shown = (in_view[frames, order] >= _IN_VIEW) & inside(placed, frame.size)
        poses.xy[run] = np.where(shown[..., None], placed, np.nan)
        poses.confidence[run] = trust * shown

    if subject.has_company and poses.seen.any():
        hint = "; --person-at X,Y chooses which" if person_at is None else ""
        poses = poses.with_notes(f"several people are in view, and one was followed{hint}")
    return closing_notes(poses, footage, person_at)


def _convincing(scores: np.ndarray, clip_length: int) -> bool:
    """Whether a stretch of track was a body, and not an object that looked like one for a moment."""
    return bool((scores >= FOUND).sum() >= max(min(3, clip_length), 0.2 * len(scores)))
