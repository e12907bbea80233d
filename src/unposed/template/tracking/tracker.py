"""Following one person from frame to frame, and searching only when they are lost."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from itertools import islice

import numpy as np

from unposed.template.reader import Reader
from unposed.template.tracking.search import FOUND, search
from unposed.template.tracking.sighting import Sighting, look, settle
from unposed.template.tracking.subject import Subject
from unposed.video.frames import Frame

KEPT = 0.5  # the score below which a followed person counts as lost
_BATCH = 8  # frames that are cropped from one estimate of the person's motion
_BATCH_SECONDS = 0.35
_SEARCH_SECONDS = 0.3
_THOROUGH_EVERY = 4  # searches
_BACKLOG = 32  # frames kept, to follow a newly found person backwards through
_SURVEY_SECONDS = 4.0

Step = tuple[Frame, Sighting | None]


class Tracker:
    """Follows one subject through the shots of one clip. Memory does not grow with the clip."""

    def __init__(self, reader: Reader, subject: Subject, mirror: bool) -> None:
        self.reader, self.subject, self.mirror = reader, subject, mirror
        self._surveyed = 0.0

    def follow(self, shot: Iterable[Frame]) -> Iterator[Step]:
        """Yield every frame of one shot in order, with the subject's sighting or None."""
        frames = iter(shot)
        waiting: deque[Frame] = deque()

        def upcoming() -> Iterator[Frame]:
            while frame := (waiting.popleft() if waiting else next(frames, None)):
                yield frame

        while start := (yield from self._find(upcoming())):
            for frame, sighting in self._pursue(start, upcoming(), waiting):
                if sighting.score >= FOUND and frame.index % _BATCH == 0:
                    self.subject.remember(frame, sighting)
                    self._survey(frame, sighting)
                yield frame, sighting

    def _find(self, frames: Iterator[Frame]) -> Generator[Step, None, tuple[Frame, Sighting] | None]:
        """Yield frames up to the one in which the subject is found, and return that one."""
        backlog: deque[Frame] = deque()
        searches, searched = 0, -np.inf
        for frame in frames:
            if frame.time - searched >= _SEARCH_SECONDS or (len(backlog) >= _BACKLOG and frame.index % _BATCH == 0):
                thorough = searches % _THOROUGH_EVERY == 0
                bodies = search(self.reader, frame, thorough, self.subject.expected_at(frame))
                searches, searched = searches + 1, frame.time
                if found := self.subject.choose(frame, bodies):
                    self.subject.remember(frame, found)
                    self._surveyed = frame.time
                    earlier = dict(self._pursue((frame, found), reversed(backlog), deque()))
                    yield from ((missed, earlier.get(missed)) for missed in backlog)
                    yield frame, found
                    return frame, found
            backlog.append(frame)
            if len(backlog) > _BACKLOG:
                yield backlog.popleft(), None
        yield from ((missed, None) for missed in backlog)
        return None

    def _pursue(
        self, start: tuple[Frame, Sighting], frames: Iterator[Frame], unused: deque[Frame]
    ) -> Iterator[tuple[Frame, Sighting]]:
        """Follow through ``frames``, forwards or backwards, until lost. Frames left over go to ``unused``."""
        frame, last = start
        velocity = np.zeros(3)  # of the square, per frame
        size = 2
        batch: list[Frame] = []
        while batch := batch + list(islice(frames, max(0, size - len(batch)))):
            squares = [last.next_square + velocity * ahead for ahead in range(1, min(size, len(batch)) + 1)]
            sightings = look(self.reader, batch[:size], squares, self.mirror)
            sightings = settle(self.reader, batch, sightings, 2, least_score=0.25, tolerance=0.13, mirror=self.mirror)
            kept = next((count for count, seen in enumerate(sightings) if seen.score < KEPT), len(sightings))
            if kept == 0:
                unused.extendleft(reversed(batch))
                return
            yield from zip(batch[:kept], sightings, strict=False)
            # The median joint's motion, unlike the square's, does not swing with a waving arm.
            moved = sightings[kept - 1].sure_joints - last.sure_joints
            moved = moved[np.isfinite(moved[:, 0])]
            velocity[:2] = np.median(moved, axis=0) / kept if len(moved) else 0
            interval = abs(batch[kept - 1].time - frame.time) / kept
            size = int(np.clip(_BATCH_SECONDS / max(interval, 1e-3), 1, _BATCH)) if kept == len(sightings) else 1
            frame, last, batch = batch[kept - 1], sightings[kept - 1], batch[kept:]

    def _survey(self, frame: Frame, sighting: Sighting) -> None:
        """Now and then, look for anybody else who has come into view."""
        if frame.time - self._surveyed >= _SURVEY_SECONDS:
            self._surveyed = frame.time
            self.subject.note_others(frame, search(self.reader, frame, thorough=False), sighting)
