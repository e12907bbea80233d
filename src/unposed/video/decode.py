"""Reading video files and folders of images as a player would show them."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import groupby
from pathlib import Path

import av
import cv2
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter
from av.video.stream import VideoStream

from unposed.errors import UnposedError
from unposed.video.clips import numbered_images
from unposed.video.frames import MAX_SIDE, Footage, Frame, Pictures

ASSUMED_FPS = 30.0  # for images, and for video that states no timing
_SAME_TIME = 1e-4  # seconds; a CSV file rounds its times


def open_footage(path: Path) -> Footage:
    """A video file, or a folder of numbered images."""
    if not path.is_dir():
        return VideoFile(path)
    if not (images := numbered_images(path)):
        raise UnposedError(f"{path}: this folder holds no numbered images")
    return ImageSeries(images, path)


def read_image(path: Path) -> np.ndarray:
    """(height, width, 3) RGB uint8, turned as its EXIF data says."""
    try:
        encoded = np.fromfile(path, dtype=np.uint8)
    except OSError as error:
        raise UnposedError(f"{path}: {error.strerror}") from None
    picture = cv2.imdecode(encoded, cv2.IMREAD_COLOR_RGB) if encoded.size else None
    if picture is None:
        raise UnposedError(f"{path}: not a readable image")
    return picture


class ImageSeries(Footage):
    """Image files taken as the frames of one clip."""

    def __init__(self, paths: list[Path], name: object) -> None:
        super().__init__(name)
        self.paths = paths

    def frames(self, longest_side: int = MAX_SIDE, only: Collection[int] | None = None) -> Iterator[Frame]:
        self.notes = [f"images carry no timing, so times assume {ASSUMED_FPS:g} frames a second"]
        return Pictures(map(read_image, self.paths), ASSUMED_FPS, self.name).frames(longest_side, only)


class VideoFile(Footage):
    """Any file that FFmpeg decodes. Counts and rates in its header are not trusted."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.path = path

    def frames(self, longest_side: int = MAX_SIDE, only: Collection[int] | None = None) -> Iterator[Frame]:
        self.notes = []
        with self._open() as (container, stream):
            yield from self._in_order(container, stream, longest_side, None if only is None else set(only))

    def frames_at(self, times: Mapping[int, float], longest_side: int = MAX_SIDE) -> Iterator[Frame]:
        missing = set(times)
        with self._open() as (container, stream):
            first = next(_decode(container, stream, []), None)
            # Only MP4 and QuickTime index every frame, each under a time of its own.
            if "mp4" in container.format.name and first is not None and first.pts is not None:
                upright = self._upright(first, stream, longest_side)
                stamps = {index: first.time + time for index, time in times.items() if np.isfinite(time)}
                for index, decoded in _seek(container, stream, stamps):
                    missing.remove(index)
                    yield upright(decoded, index, times[index])
        if missing:
            yield from self.frames(longest_side, missing)

    @contextmanager
    def _open(self) -> Iterator[tuple[InputContainer, VideoStream]]:
        try:
            # An absolute path is never taken for a URL, and a playlist may refer to local files only.
            container = av.open(
                str(self.path.absolute()), metadata_errors="ignore", container_options={"protocol_whitelist": "file"}
            )
        except (av.FFmpegError, OSError) as error:
            raise UnposedError(f"{self.path}: not a readable video ({error.strerror})") from None
        with container:
            stream = container.streams.best("video")
            if not isinstance(stream, VideoStream) or stream.codec_context is None:
                raise UnposedError(f"{self.path}: holds no video that can be decoded")
            yield container, stream

    def _upright(
        self, first: av.VideoFrame, stream: VideoStream, longest_side: int
    ) -> Callable[[av.VideoFrame, int, float], Frame]:
        """A function that makes a ``Frame``, shaped as the first is, of a decoded frame, its index and its time."""
        transposed, flips = _orientation(first)
        stored = (round(first.width * (stream.sample_aspect_ratio or 1)), first.height)
        size = (stored[1], stored[0]) if transposed else stored
        width, height = self.working_size(stored, longest_side)
        converter = VideoReformatter()

        def upright(decoded: av.VideoFrame, index: int, time: float) -> Frame:
            rgb = converter.reformat(decoded, width, height, "rgb24", interpolation="AREA", threads=1).to_ndarray()
            turned = cv2.transpose(rgb) if transposed else rgb
            return Frame(index, time, np.flip(turned, flips).copy() if flips else turned, size)

        return upright

    def _in_order(
        self, container: InputContainer, stream: VideoStream, longest_side: int, wanted: set[int] | None
    ) -> Iterator[Frame]:
        rate = stream.average_rate or stream.guessed_rate
        interval = 1 / float(rate or ASSUMED_FPS)
        faults: list[int] = []
        index, time, start = -1, -interval, None
        for index, decoded in enumerate(_decode(container, stream, faults)):
            if index == 0:
                upright = self._upright(decoded, stream, longest_side)
            # AVI stores no presentation times, and those that FFmpeg guesses can be out of order.
            tick = decoded.dts if container.format.name == "avi" else decoded.pts
            stamp = None if tick is None or stream.time_base is None else float(tick * stream.time_base)
            if stamp is not None and start is None:
                start = stamp - (time + interval)
            stated = -np.inf if stamp is None or start is None else stamp - start
            time = stated if stated >= time else time + interval
            if wanted is not None:
                if not wanted:
                    return
                if index not in wanted:
                    continue
                wanted.remove(index)
            yield upright(decoded, index, time)

        if index < 0:
            raise UnposedError(f"{self.path}: no frame of this video can be decoded")
        promised = _stated_seconds(container, stream)
        if promised > time + max(0.25, 3 * interval, 3 * time / max(index, 1)) or (faults and faults[-1] >= index - 16):
            self.notes.append(
                f"decoding stopped after frame {index} ({time:.2f} s of a stated {promised:.2f} s); "
                "the file may be cut off"
            )
        elif faults:
            self.notes.append(f"damaged data was skipped, first after frame {faults[0]}")


def _decode(container: InputContainer, stream: VideoStream, faults: list[int]) -> Iterator[av.VideoFrame]:
    """Every frame that can be had. ``faults`` gains the number of frames decoded before each error."""
    count = 0
    packets = container.demux(stream)
    while True:
        try:
            packet = next(packets, None)
        except av.FFmpegError:
            packet = None
            faults.append(count)
        last = packet is None or (packet.size == 0 and packet.dts is None)
        if packet is not None and packet.size == 0 and not last:
            continue  # a repeated frame; to the decoder, an empty packet would mean the end
        try:
            if packet is not None and packet.is_corrupt:
                faults.append(count)
                continue
            for frame in stream.decode(packet):
                count += 1
                yield frame
        except av.FFmpegError:
            faults.append(count)
        if last:
            return


def _seek(
    container: InputContainer, stream: VideoStream, stamps: Mapping[int, float]
) -> Iterator[tuple[int, av.VideoFrame]]:
    """The frames that are stamped with these seconds and can be reached, each after its key in ``stamps``.

    Those that follow the same key frame are decoded in one pass.
    """
    assert stream.time_base is not None
    ticks = sorted((stamp / stream.time_base, index) for index, stamp in stamps.items())
    margin = _SAME_TIME / stream.time_base
    for _, group in groupby(ticks, lambda wanted: stream.index_entries.search_timestamp(int(wanted[0]))):
        waiting = {index: tick for tick, index in group}
        with suppress(av.FFmpegError):
            container.seek(int(min(waiting.values()) + margin), stream=stream)
            packets = container.demux(stream)
            while waiting and (packet := next(packets, None)) is not None:
                needed = packet.pts is None or any(abs(tick - packet.pts) <= margin for tick in waiting.values())
                stream.codec_context.skip_frame = "DEFAULT" if needed else "NONREF"
                for frame in stream.decode(packet):
                    if (shown := frame.pts) is not None:
                        yield from ((index, frame) for index, tick in waiting.items() if abs(tick - shown) <= margin)
                        waiting = {index: tick for index, tick in waiting.items() if tick - shown > margin}


def _orientation(frame: av.VideoFrame) -> tuple[bool, tuple[int, ...]]:
    """Whether the display matrix swaps the axes, and which array axes it then reverses."""
    stored = frame.side_data.get("DISPLAYMATRIX")
    if stored is None:
        return False, ()
    # FFmpeg shows the stored point (x, y) at (a x + c y, b x + d y).
    (a, b, _), (c, d, _), _ = np.frombuffer(bytes(stored), dtype=np.int32).reshape(3, 3).tolist()
    transposed = abs(b) > abs(a)
    down, across = (b, c) if transposed else (d, a)
    return transposed, tuple(axis for axis, sign in enumerate((down, across)) if sign < 0)


def _stated_seconds(container: InputContainer, stream: VideoStream) -> float:
    if container.format.name == "avi" and stream.time_base:
        return float(stream.frames * stream.time_base)
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    # Sound may outlast the pictures, so the container's length counts only where there is none.
    return (container.duration or 0) / av.time_base if len(container.streams) == 1 else 0.0
