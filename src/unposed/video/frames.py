"""What every source of frames looks like to the methods, and frames that are already in memory."""

import logging
import queue
import threading
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import TypeVar

import cv2
import numpy as np
from tqdm import tqdm

from unposed.errors import UnposedError
from unposed.video.crops import rescale

Item = TypeVar("Item")

MAX_SIDE = 8192
LONGEST_SIDE = 1920  # for the networks, larger frames are shrunk to this as they are decoded


@dataclass(frozen=True, eq=False)
class Frame:
    """One upright picture with square pixels. ``rgb`` may be smaller than the full frame's ``size``."""

    index: int
    time: float  # seconds from the first frame
    rgb: np.ndarray  # (height, width, 3) uint8
    size: tuple[int, int]  # (width, height)

    @property
    def _zoom(self) -> np.ndarray:
        return np.array(self.size) / self.rgb.shape[1::-1]

    def to_full(self, points: np.ndarray) -> np.ndarray:
        """Pixels (..., 2) of ``rgb`` to pixels of the full frame."""
        return rescale(points, self._zoom)

    def from_full(self, points: np.ndarray) -> np.ndarray:
        return rescale(points, 1 / self._zoom)


class Footage:
    """A clip that can be read from its start any number of times.

    After a reading, ``notes`` says what was wrong with it, such as a cut-off tail.
    """

    def __init__(self, name: object) -> None:
        self.name = str(name)
        self.notes: list[str] = []

    def frames(self, longest_side: int = MAX_SIDE, only: Collection[int] | None = None) -> Iterator[Frame]:
        """Every frame, or ``only`` those of these numbers, in order and shrunk to fit ``longest_side``."""
        raise NotImplementedError

    def frames_at(self, times: Mapping[int, float], longest_side: int = MAX_SIDE) -> Iterator[Frame]:
        """A few frames, in any order, whose times are known by their numbers. Some footage can skip to them."""
        return self.frames(longest_side, times)

    def working_size(self, size: tuple[int, int], longest_side: int) -> tuple[int, int]:
        """The (width, height) at which to deliver frames of this size."""
        if max(size) > MAX_SIDE:
            raise UnposedError(f"{self.name}: frames of {size[0]} x {size[1]} are past the limit of {MAX_SIDE} a side")
        shrink = min(1.0, longest_side / max(size))
        return max(1, round(size[0] * shrink)), max(1, round(size[1] * shrink))


class Pictures(Footage):
    """Frames held in memory: RGB (height, width, 3) or grey (height, width), uint8."""

    def __init__(self, pictures: Iterable[np.ndarray], fps: float = 30.0, name: object = "frames") -> None:
        super().__init__(name)
        if not fps > 0:
            raise UnposedError(f"fps must be positive, not {fps}")
        self.pictures, self.fps = pictures, fps

    def frames(self, longest_side: int = MAX_SIDE, only: Collection[int] | None = None) -> Iterator[Frame]:
        size, wanted = None, None if only is None else set(only)
        for index, picture in enumerate(map(np.asarray, self.pictures)):
            shaped = picture.ndim >= 2 and picture.shape[2:] in ((), (3,)) and min(picture.shape[:2]) > 3
            if picture.dtype != np.uint8 or not shaped:
                raise UnposedError(
                    f"{self.name}: frame {index} must be uint8 (height, width, 3), not {picture.dtype} {picture.shape}"
                )
            size = size or (picture.shape[1], picture.shape[0])
            if picture.shape[1::-1] != size:
                raise UnposedError(f"{self.name}: frame {index} is not {size[0]} x {size[1]}, as the first is")
            if wanted is not None and index not in wanted:
                continue
            rgb = cv2.cvtColor(picture, cv2.COLOR_GRAY2RGB) if picture.ndim == 2 else picture
            # Always a copy: a camera's generator may reuse its buffer.
            rgb = cv2.resize(rgb, self.working_size(size, longest_side), interpolation=cv2.INTER_AREA)
            yield Frame(index, index / self.fps, rgb, size)
        if size is None:
            raise UnposedError(f"{self.name}: there are no frames")


class Selection(Footage):
    """Some frames of other footage, numbered anew from 0."""

    def __init__(self, footage: Footage, chosen: Sequence[int]) -> None:
        super().__init__(footage.name)
        self.footage, self.chosen = footage, chosen

    def frames(self, longest_side: int = MAX_SIDE, only: Collection[int] | None = None) -> Iterator[Frame]:
        places = {index: place for place, index in enumerate(self.chosen) if only is None or place in only}
        return (replace(frame, index=places[frame.index]) for frame in self.footage.frames(longest_side, places))


class Counted(Footage):
    """Other footage, or its first ``limit`` frames, with a running count on the terminal."""

    def __init__(self, footage: Footage, title: str, limit: int | None = None) -> None:
        super().__init__(footage.name)
        self.footage, self.title, self.limit = footage, title, limit

    def frames(self, longest_side: int = MAX_SIDE, only: Collection[int] | None = None) -> Iterator[Frame]:
        frames = islice(self.footage.frames(longest_side, only), self.limit)
        quiet = not logging.getLogger(__name__).isEnabledFor(logging.INFO)
        yield from tqdm(frames, self.title, unit=" frames", leave=False, delay=1, disable=quiet or None)
        self.notes = self.footage.notes


def read_ahead(items: Iterable[Item], depth: int = 32) -> Iterator[Item]:
    """Produce items on another thread, so that decoding overlaps the work done on each frame."""
    ready: queue.Queue[list[Item] | BaseException] = queue.Queue(depth)
    abandoned = threading.Event()

    def produce() -> None:
        try:
            for item in items:
                ready.put([item])
                if abandoned.is_set():
                    return
            ready.put([])
        except BaseException as error:
            ready.put(error)

    thread = threading.Thread(target=produce, daemon=True)
    thread.start()
    try:
        while delivery := ready.get():
            if isinstance(delivery, BaseException):
                raise delivery
            yield delivery[0]
    finally:
        abandoned.set()
        while not ready.empty():
            ready.get()
        thread.join()
