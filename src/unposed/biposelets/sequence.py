"""Candidates for each pair of a clip, with the crop and scale found from the pictures or taken from labels."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from unposed.biposelets.detector import Candidates, Detector
from unposed.biposelets.frame_pairs import FramePair, shrink_for
from unposed.biposelets.subposes import box_of
from unposed.files import atomic
from unposed.video.crops import inside, rescale
from unposed.video.cuts import CutDetector
from unposed.video.frames import Frame

_FOUND, _KEPT = 0.55, 0.3  # mean confidence
_SEARCH_EVERY = 6  # pairs, while nobody is in view
_SURVEY_SECONDS = 5.0  # between looks for other people
_SCALE_STEP = 1.35


@dataclass(frozen=True, eq=False)
class Step:
    """One pair of a clip. Its candidates are in full-frame pixels, and there are none if nobody was found."""

    frames: tuple[int, int]
    times: tuple[float, float]
    size: tuple[int, int]
    scale: float
    candidates: Candidates


NOBODY = Candidates(np.empty((0, 2, 0, 2)), np.empty(0), np.empty((0, 0)), np.empty((0, 0)))


def consecutive(frames: Iterable[Frame], at_cuts: bool = True) -> Iterator[tuple[Frame, Frame]]:
    """Neighbouring frames of each shot. A shot of one frame is paired with itself."""
    cuts = CutDetector()
    previous, paired = None, True
    for frame in frames:
        starts = (at_cuts and cuts.starts_shot(frame.rgb)) or previous is None
        if previous is not None and not (starts and paired):
            yield previous, previous if starts else frame
        previous, paired = frame, not starts
    if previous is not None and not paired:
        yield previous, previous


def follow(
    detector: Detector,
    frames: Iterable[Frame],
    person_at: tuple[float, float] | None = None,
    company: list[int] | None = None,
) -> Iterator[Step]:
    """With no labels: search the whole frame over scales, then look only round the last pose.

    ``company`` gains the number of a frame in which somebody else was noticed.
    """
    tree, factor = detector.tree, detector.architecture.scale_factor
    last, scale, wait, expected = None, 0.0, 0, -1
    survey_due = 0.0
    for first, second in consecutive(frames):
        if first.index != expected:
            last, wait = None, 0
        expected, found = second.index, NOBODY
        if last is not None:
            found = _detect(detector, first, second, box_of(last, 1.1 * scale), scale)
        if _sureness(found) < _KEPT:
            found, wait = NOBODY, wait - 1
            if wait < 0:
                found, scale = _search(detector, first, second, person_at)
                wait = 0 if len(found) else _SEARCH_EVERY
        last = found.points[0] if len(found) else None
        if last is not None:
            scale += 0.3 * (max(float(tree.scale(last, factor)), 8.0) - scale)
            # Whoever was pointed at is looked for where they were last seen.
            person_at = person_at and tuple(last[1].mean(axis=0))
            if company == [] and first.time >= survey_due:
                survey_due = first.time + _SURVEY_SECONDS
                if _somebody_beside(detector, first, second, last, scale):
                    company.append(first.index)
        yield Step((first.index, second.index), (first.time, second.time), first.size, scale, found)


def follow_labels(detector: Detector, frames: Iterable[Frame], points: Mapping[int, np.ndarray]) -> Iterator[Step]:
    """The thesis's protocol: each pair is cropped and scaled by its labelled ``points``, given by frame."""
    tree = detector.tree
    for first, second in consecutive(frames, at_cuts=False):
        labelled = np.array(
            [points.get(frame.index, np.full((len(tree.point_names), 2), np.nan)) for frame in (first, second)]
        )
        region, scale = np.array([0, 0, *first.size]), float(detector.trunk.window)
        if np.isfinite(labelled[..., 0]).any(axis=0).all():
            left, _, right, _ = box_of(labelled[:, tree.members[0]])
            region, scale = (
                box_of(labelled, (right - left) / 2),
                float(tree.scale(labelled, detector.architecture.scale_factor)),
            )
        found = _detect(detector, first, second, region, scale)
        yield Step((first.index, second.index), (first.time, second.time), first.size, scale, found)


def _detect(detector: Detector, first: Frame, second: Frame, region: np.ndarray, scale: float) -> Candidates:
    """As ``Detector.detect``, but in full-frame pixels."""
    shrink = shrink_for(scale * len(first.rgb) / first.size[1], detector.trunk.window)
    pair = FramePair.measure(first.rgb, second.rgb, shrink, detector.architecture.flow)
    factor = pair.size / first.size
    found = detector.detect(pair, rescale(region.reshape(2, 2), factor), scale * factor[1])
    return found.moved(rescale(found.points, 1 / factor))


def _search(
    detector: Detector, first: Frame, second: Frame, near: tuple[float, ...] | None
) -> tuple[Candidates, float]:
    usual = detector.usual_scale
    steps = np.log(np.array([min(0.7, 0.09 / usual), max(1.4, 0.45 / usual)])) / np.log(_SCALE_STEP)
    best, best_scale = NOBODY, 0.0
    for scale in first.size[1] * usual * _SCALE_STEP ** np.arange(round(steps[0]), round(steps[1]) + 1):
        region = np.array([0, 0, *first.size]) if near is None else box_of(np.array(near), 2.5 * scale)
        found = _detect(detector, first, second, region, scale)
        if _sureness(found) > max(_sureness(best), _FOUND) and inside(found.points[0], first.size).mean() > 0.5:
            best, best_scale = found, float(scale)
    return best, best_scale


def _somebody_beside(detector: Detector, first: Frame, second: Frame, points: np.ndarray, scale: float) -> bool:
    """Whether a body of about the same size stands to the left or right of these ``points``."""
    left, _, right, _ = box_of(points, 0.5 * scale)
    width, height = first.size
    strips = [np.array([start, 0, stop, height]) for start, stop in ((0, left), (right, width)) if stop - start > scale]
    return any(_sureness(_detect(detector, first, second, strip, scale)) > _FOUND for strip in strips)


def _sureness(found: Candidates) -> float:
    return float(found.confidence[0].mean()) if len(found) else 0.0


def save_steps(path: Path, steps: Iterable[Step]) -> None:
    """Write a clip's steps one after another, as NumPy arrays."""
    with atomic(path) as draft, draft.open("wb") as file:
        for step in steps:
            np.save(file, np.array([*step.frames, *step.times, *step.size, step.scale]))
            for array in step.candidates.arrays():
                np.save(file, array.astype(np.float32))


def load_steps(path: Path) -> Iterator[Step]:
    with path.open("rb") as file:
        while file.peek(1):
            first, second, start, end, width, height, scale = np.load(file).tolist()
            candidates = Candidates(*(np.load(file) for _ in NOBODY.arrays()))
            yield Step((int(first), int(second)), (start, end), (int(width), int(height)), scale, candidates)
