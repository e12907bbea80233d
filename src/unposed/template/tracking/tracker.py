"""Following one person from frame to frame, and searching only when they are lost."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, takewhile

import numpy as np

from unposed.template.reader import Reader
from unposed.template.settings import Mirror, TrackingSettings
from unposed.template.tracking.evidence import clear
from unposed.template.tracking.search import prominence, search, search_beside
from unposed.template.tracking.sighting import DOUBTFUL, KEPT, MISFIT, WORTH_REFRAMING, Sighting, Step, look, settle
from unposed.template.tracking.skimming import interleave
from unposed.template.tracking.subject import STRANGE, Subject
from unposed.video.frames import Frame

_SHRINK = 0.92
# The most (frames, seconds) that are cropped from one estimate of the person's motion: as a rule, and while
# those estimates keep proving right.
_USUAL_BATCH, _LONGEST_BATCH = (8, 0.35), (32, 1.3)
_CHECK_SECONDS = 0.19  # between looks at the subject's clothes
_DOUBT_SECONDS = 2.0  # after which other clothes are put down to the light
_ALTERNATE_SECONDS = 0.045
_SEARCH_SECONDS = 0.3
_THOROUGH_EVERY = 4  # searches
_BACKLOG = 32  # frames kept, to follow a newly found person backwards through
_SURVEY_SECONDS = (3.0, 30.0)  # after finding somebody, and at most; the wait triples
_DOUBTFUL_SURVEY_SECONDS = 1.0

_Seen = tuple[Frame, Sighting]


class _Queue(Iterator[Frame]):
    """Frames that can be looked at before they are taken."""

    def __init__(self, frames: Iterable[Frame]) -> None:
        self._frames = iter(frames)
        self._ahead: deque[Frame] = deque()

    def __next__(self) -> Frame:
        return self._ahead.popleft() if self._ahead else next(self._frames)

    def peek(self, count: int) -> list[Frame]:
        self._ahead.extend(islice(self._frames, max(0, count - len(self._ahead))))
        return list(islice(self._ahead, count))


def _held_open(sightings: list[Sighting]) -> list[Sighting]:
    """A doubtful sighting may not shrink the crop much, or the track would close in on a hand."""

    def hold(seen: Sighting) -> Sighting:
        shrinking = seen.score < DOUBTFUL and seen.next_square[2] < _SHRINK * seen.square[2]
        return replace(seen, next_square=seen.square * (1, 1, _SHRINK)) if shrinking else seen

    return list(map(hold, sightings))


def _batch_size(interval: float, wanted: int) -> int:
    """Frames, ``interval`` seconds apart, to crop at once. An even number can be skimmed."""
    usual, longest = (min(most, int(seconds / (interval + 1e-6))) for most, seconds in (_USUAL_BATCH, _LONGEST_BATCH))
    return max(1, max(usual, min(wanted, longest)) // 2 * 2)


class Tracker:
    """Follows one subject through the shots of one clip. Memory does not grow with the clip."""

    def __init__(self, reader: Reader, subject: Subject, settings: TrackingSettings) -> None:
        self.reader, self.subject, self.settings = reader, subject, settings
        self._found = self._surveyed = 0.0

    def follow(self, shot: Iterable[Frame]) -> Iterator[Step]:
        """Yield every frame of one shot in order, with the subject's sighting, which may be pending, or None."""
        frames = _Queue(shot)
        start: _Seen | None = None
        while start := start or (yield from self._find(frames)):
            start = yield from self._keep(start, frames)

    def _keep(self, start: _Seen, frames: _Queue) -> Generator[Step, None, _Seen | None]:
        """Yield frames while the subject is kept. If the track passes to somebody else, return where they went."""
        self.subject.remember(*start)
        self._found = self._surveyed = checked = start[0].time
        proven, recognised = clear(start[1], start[0]), start
        unchecked: deque[Step] = deque()  # held back until they are known to be of the subject
        for frame, sighting in self._pursue(start, frames):
            if len(unchecked) == _BACKLOG:
                yield unchecked.popleft()
            unchecked.append((frame, sighting))
            if sighting.pending:
                continue
            proven |= clear(sighting, frame)
            if self._survey(frame, sighting, proven):
                unchecked[-1] = frame, None
                break
            if frame.time - checked < _CHECK_SECONDS:
                continue
            checked = frame.time
            if self.subject.strangeness(frame, sighting) <= STRANGE:
                recognised = frame, sighting
            elif checked - recognised[0].time < _DOUBT_SECONDS:
                if found := (yield from self._recover(recognised, [step[0] for step in unchecked], sighting)):
                    return frame, found
                continue
            self.subject.remember(frame, sighting)
            yield from unchecked
            unchecked.clear()
        yield from unchecked
        return None

    def _recover(
        self, recognised: _Seen, frames: list[Frame], followed: Sighting
    ) -> Generator[Step, None, Sighting | None]:
        """If the last frame shows the subject beside the ``followed`` body, yield the frames anew and return them."""
        (then, known), (*since, now) = recognised, frames
        found = self.subject.rather_than(now, followed, search_beside(self.reader, now, known))
        if found is None:
            return None
        # Going backwards, the track can pass to the other person too.
        midway = (self.subject.strangeness(now, found) + self.subject.strangeness(now, followed)) / 2
        (_, before), *steps = (
            (frame, None if seen and self.subject.strangeness(frame, seen) > max(STRANGE, midway) else seen)
            for frame, seen in self._retrace((now, found), [then, *since])
        )
        if before and not before.same_body(known):
            return None  # somebody who is dressed alike, and was there all along
        yield from steps
        return found

    def _retrace(self, start: _Seen, backlog: Sequence[Frame]) -> list[Step]:
        """The frames that lead up to a sighting, followed backwards from it, and then its own."""
        earlier = dict(self._pursue(start, _Queue(reversed(backlog))))
        return [*((frame, earlier.get(frame)) for frame in backlog), start]

    def _find(self, frames: Iterator[Frame]) -> Generator[Step, None, _Seen | None]:
        """Yield frames up to the one in which the subject is found, and return that one."""
        backlog: deque[Frame] = deque()
        searches, searched = 0, -np.inf
        for frame in frames:
            overdue = len(backlog) >= _BACKLOG and frame.index % (_BACKLOG // 4) == 0
            if frame.time - searched >= _SEARCH_SECONDS or overdue:
                thorough = searches % _THOROUGH_EVERY == 0
                bodies = search(self.reader, frame, thorough, self.subject.expected_at(frame))
                searches, searched = searches + 1, frame.time
                if found := self.subject.choose(frame, bodies):
                    yield from self._retrace((frame, found), backlog)
                    return frame, found
            backlog.append(frame)
            if len(backlog) > _BACKLOG:
                yield backlog.popleft(), None
        yield from ((missed, None) for missed in backlog)
        return None

    def _pursue(self, start: _Seen, frames: _Queue) -> Iterator[_Seen]:
        """Follow through ``frames``, forwards or backwards, taking only those in which the subject is kept."""
        frame, last = start
        velocity = np.zeros(3)  # of the square, per frame
        size = 2
        while batch := frames.peek(size):
            # Frames far apart in time cannot be averaged, so each gets both readings.
            sparse = abs(batch[0].time - frame.time) > _ALTERNATE_SECONDS
            mirror = "both" if sparse and self.settings.mirror == "alternate" else self.settings.mirror
            stride = 2 if self.settings.smooth and mirror == "alternate" and len(batch) % 2 == 0 else 1
            squares = [last.next_square + velocity * ahead for ahead in range(stride, len(batch) + 1, stride)]
            read, steady = self._read(batch[stride - 1 :: stride], squares, last.next_turns, mirror, stride)
            held = list(takewhile(lambda seen: seen.score >= KEPT, read))
            if not held and stride == 1:
                return
            size = 1
            if held:
                kept = stride * len(held)
                yield from ((next(frames), seen) for seen in (interleave(last, held) if stride == 2 else held))
                # The median joint's motion, unlike the square's, does not swing with a waving arm.
                moved = held[-1].sure_joints - last.sure_joints
                moved = moved[np.isfinite(moved[:, 0])]
                velocity[:2] = np.median(moved, axis=0) / kept if len(moved) else 0
                if len(held) == len(read):
                    size = _batch_size(abs(batch[kept - 1].time - frame.time) / kept, 2 * kept if steady else 0)
                frame, last = batch[kept - 1], held[-1]

    def _read(
        self, frames: list[Frame], squares: list[np.ndarray], turns: int, mirror: Mirror, stride: int
    ) -> tuple[list[Sighting], bool]:
        """Sightings in the first of ``frames``, which are ``stride`` apart, and whether the squares were right."""
        sightings = _held_open(look(self.reader, frames, squares, turns, mirror, stride))
        # A tumbling body is soon upside down, and may then be taken for one that stands.
        turning = np.flatnonzero([seen.next_turns != turns for seen in sightings])
        sightings = sightings[: turning[0] + 1] if len(turning) else sightings
        misfits = np.array([seen.misfit for seen in sightings])
        # Once the subject has left a stale square, whoever is in it may be somebody else.
        left = np.flatnonzero(misfits > 2 * MISFIT)
        sightings = sightings[: max(left[0] + 1, _USUAL_BATCH[0] // stride)] if len(left) else sightings
        settled = settle(self.reader, frames, sightings, 2, WORTH_REFRAMING, MISFIT, mirror)
        return _held_open(settled), bool((misfits > MISFIT).mean() <= 0.1)

    def _survey(self, frame: Frame, sighting: Sighting, proven: bool) -> bool:
        """Now and then, look for anybody else. True if what is being followed should be given up for them."""
        soonest, latest = _SURVEY_SECONDS
        wait = min(soonest + 2 * (self._surveyed - self._found), latest) if proven else _DOUBTFUL_SURVEY_SECONDS
        if frame.time - self._surveyed < wait:
            return False
        self._surveyed = frame.time
        bodies = search(self.reader, frame, thorough=False)
        if not proven:
            # A track that has never been clear may be of an object, and must not hide a person who walks in.
            better = [body for body in bodies if clear(body, frame) and prominence(body) > prominence(sighting)]
            if (chosen := self.subject.choose(frame, better)) and not chosen.same_body(sighting):
                return True
        self.subject.note_others(frame, bodies, sighting)
        return False
