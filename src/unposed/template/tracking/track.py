"""From footage to finished poses: follow, name the sides, smooth, and drop what was not seen."""

from itertools import compress, groupby

import numpy as np

from unposed.models import checked_frames, closing_notes
from unposed.poses import Poses, runs
from unposed.template.reader import Reader
from unposed.template.settings import TrackingSettings
from unposed.template.tracking.evidence import VERDICTS, Stirring, convincing, judge
from unposed.template.tracking.sides import hold_sides
from unposed.template.tracking.sighting import FILL, Sighting
from unposed.template.tracking.skimming import read_pending
from unposed.template.tracking.smoothing import smooth
from unposed.template.tracking.subject import Subject
from unposed.template.tracking.tracker import Tracker
from unposed.template.tracking.visibility import bridged, visible
from unposed.training.lanes import serial_opencv
from unposed.video.crops import inside
from unposed.video.cuts import CutDetector
from unposed.video.frames import LONGEST_SIDE, Footage, Frame

_LEAST_LEAP, _TOP_SPEED = 0.3, 6.0  # in extents of the body, and extents a second


@serial_opencv()
def track(
    reader: Reader, footage: Footage, settings: TrackingSettings, person_at: tuple[float, float] | None = None
) -> Poses:
    """One person's joints in every frame of the footage."""
    skeleton = reader.skeleton
    subject = Subject(skeleton, person_at)
    tracker = Tracker(reader, subject, settings)
    detector = CutDetector()
    cuts: list[int] = []

    def shot_of(frame: Frame) -> int:
        if detector.starts_shot(frame.rgb):
            cuts.append(frame.index)
        return len(cuts)

    sightings, stirring = _Sightings(len(skeleton), len(skeleton.mirror_pairs)), Stirring()
    shots = groupby(checked_frames(footage, LONGEST_SIDE, person_at), shot_of)
    for frame, seen in read_pending(reader, (step for _, shot in shots for step in tracker.follow(shot))):
        sightings.add(frame, seen, seen is not None and stirring(frame, seen))
    table = sightings.table()
    times, xy, confidence, extents = table["time"], table["xy"], table["confidence"], table["extent"]

    poses = Poses(
        skeleton, times.copy(), np.full(xy.shape, np.nan), np.zeros(confidence.shape), frame.size, tuple(cuts)
    )
    stretches = runs(extents > 0, poses.shots + np.cumsum(_leaps(times, xy, extents)))
    for run in compress(stretches, convincing([table[run] for run in stretches], len(poses), poses.fps)):
        scale = float(np.median(extents[run]))
        order = hold_sides(skeleton, xy[run], confidence[run], table["side_odds"][run], scale, poses.fps)
        frames = np.arange(run.start, run.stop)[:, None]
        placed, trust, in_view = xy[frames, order], confidence[frames, order], table["in_view"][frames, order]
        if settings.smooth:
            placed = smooth(placed, trust, times[run], scale)
            in_view = bridged(in_view, placed, frame.size, scale, poses.fps)
        shown = visible(skeleton, in_view, trust, poses.fps) & inside(placed, frame.size)
        poses.xy[run] = np.where(shown[..., None], placed, np.nan)
        poses.confidence[run] = trust * shown

    return closing_notes(poses, footage, person_at, subject.has_company)


def _leaps(times: np.ndarray, xy: np.ndarray, extents: np.ndarray) -> np.ndarray:
    """(frames,) true where the body has moved further than one can. Smoothing across that would blend two people."""
    moves = np.median(np.linalg.norm(np.diff(xy, axis=0), axis=-1), axis=-1)
    return np.append(False, moves > extents[1:] * (_LEAST_LEAP + _TOP_SPEED * np.diff(times)))


class _Sightings:
    """A few hundred bytes for each frame, in full-frame pixels; zeros where nobody was seen."""

    def __init__(self, joints: int, pairs: int) -> None:
        scalars = [("time", "f8"), ("extent", "f8"), *((name, "?") for name in VERDICTS)]
        vectors = [("xy", "f8", (joints, 2)), ("confidence", "f4", (joints,)), ("in_view", "f4", (joints,))]
        self._layout = np.dtype([*scalars, *vectors, ("side_odds", "f4", (pairs,))])
        self._rows = bytearray()

    def add(self, frame: Frame, seen: Sighting | None, stirred: bool) -> None:
        row = np.zeros(1, self._layout)
        row["time"] = frame.time
        if seen is not None:
            reading, extent = seen.reading, FILL * seen.square[2] * frame.size[0] / frame.rgb.shape[1]
            joints = (frame.to_full(reading.xy), reading.confidence, reading.in_view, reading.side_odds)
            row[0] = (frame.time, extent, *judge(seen, frame, stirred), *joints)
        self._rows += row.tobytes()

    def table(self) -> np.ndarray:
        return np.frombuffer(self._rows, self._layout)
