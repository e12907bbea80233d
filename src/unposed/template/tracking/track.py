"""From footage to finished poses: follow, name the sides, smooth, and drop what was not seen."""

from itertools import groupby

import numpy as np
from scipy.ndimage import uniform_filter1d

from unposed.models import checked_frames, closing_notes
from unposed.poses import Poses, runs
from unposed.template.reader import Reader
from unposed.template.settings import TrackingSettings
from unposed.template.tracking.evidence import Stirring, clear, convincing, plausible
from unposed.template.tracking.sides import hold_sides
from unposed.template.tracking.sighting import FILL, Sighting
from unposed.template.tracking.smoothing import smooth
from unposed.template.tracking.subject import Subject
from unposed.template.tracking.tracker import Tracker
from unposed.video.crops import inside
from unposed.video.cuts import CutDetector
from unposed.video.frames import Footage, Frame

LONGEST_SIDE = 1920  # larger frames are shrunk to this as they are decoded
_IN_VIEW = 0.5
_GUESSING, _GUESSING_SECONDS = 0.35, 3.0


def track(
    reader: Reader, footage: Footage, settings: TrackingSettings, person_at: tuple[float, float] | None = None
) -> Poses:
    """One person's joints in every frame of the footage."""
    skeleton = reader.skeleton
    subject = Subject(skeleton, person_at)
    tracker = Tracker(reader, subject, settings.mirror)
    detector = CutDetector()
    cuts: list[int] = []

    def shot_of(frame: Frame) -> int:
        if detector.starts_shot(frame.rgb):
            cuts.append(frame.index)
        return len(cuts)

    sightings, stirring = _Sightings(len(skeleton), len(skeleton.mirror_pairs)), Stirring()
    for _, shot in groupby(checked_frames(footage, LONGEST_SIDE, person_at), shot_of):
        for frame, seen in tracker.follow(shot):
            sightings.add(frame, seen, seen is not None and stirring(frame, seen))
    table = sightings.table()
    times, xy, confidence, extents = table["time"], table["xy"], table["confidence"], table["extent"]

    poses = Poses(
        skeleton, times.copy(), np.full(xy.shape, np.nan), np.zeros(confidence.shape), frame.size, tuple(cuts)
    )
    for run in runs(table["extent"] > 0, poses.shots):
        if not convincing(table["clear"][run], table["plausible"][run], table["stirred"][run], len(poses)):
            continue
        order = hold_sides(skeleton, xy[run], confidence[run], table["side_odds"][run], extents[run], poses.fps)
        frames = np.arange(run.start, run.stop)[:, None]
        placed, trust = xy[frames, order], confidence[frames, order]
        if settings.smooth:
            placed = smooth(placed, trust, times[run], float(np.median(extents[run])))
        shown = _seen(table["in_view"][frames, order], trust, poses.fps) & inside(placed, frame.size)
        poses.xy[run] = np.where(shown[..., None], placed, np.nan)
        poses.confidence[run] = trust * shown

    if subject.has_company and poses.seen.any():
        hint = "; --person-at X,Y chooses which" if person_at is None else ""
        poses = poses.with_notes(f"several people are in view, and one was followed{hint}")
    return closing_notes(poses, footage, person_at)


def _seen(in_view: np.ndarray, confidence: np.ndarray, fps: float) -> np.ndarray:
    """(frames, joints): in the crop, and not merely guessed at for seconds on end, as legs under a desk are."""
    usual = uniform_filter1d(confidence, max(1, round(_GUESSING_SECONDS * fps)), axis=0)
    return (in_view >= _IN_VIEW) & (usual >= _GUESSING)


class _Sightings:
    """A few hundred bytes for each frame, in full-frame pixels; zeros where nobody was seen."""

    def __init__(self, joints: int, pairs: int) -> None:
        scalars = [("time", "f8"), ("extent", "f8"), ("clear", "?"), ("plausible", "?"), ("stirred", "?")]
        vectors = [("xy", "f8", (joints, 2)), ("confidence", "f4", (joints,)), ("in_view", "f4", (joints,))]
        self._layout = np.dtype([*scalars, *vectors, ("side_odds", "f4", (pairs,))])
        self._rows = bytearray()

    def add(self, frame: Frame, seen: Sighting | None, stirred: bool) -> None:
        row = np.zeros(1, self._layout)
        row["time"] = frame.time
        if seen is not None:
            reading, extent = seen.reading, FILL * seen.square[2] * frame.size[0] / frame.rgb.shape[1]
            verdict = (extent, clear(seen, frame), plausible(seen, frame), stirred)
            row[0] = (
                frame.time,
                *verdict,
                frame.to_full(reading.xy),
                reading.confidence,
                reading.in_view,
                reading.side_odds,
            )
        self._rows += row.tobytes()

    def table(self) -> np.ndarray:
        return np.frombuffer(self._rows, self._layout)
