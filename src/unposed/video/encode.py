"""Writing H.264 video that browsers play."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from unposed.files import atomic

_TICKS = 90_000  # per second


def write_video(path: Path, frames: Iterable[tuple[float, np.ndarray]], fps: float = 30.0) -> None:
    """Write (seconds, RGB uint8 picture) pairs as an MP4 file, atomically.

    Each picture is shown at its own time; ``fps`` only says how long the last one lasts.
    """
    converter = VideoReformatter()
    with (
        atomic(path) as draft,
        av.open(str(draft.absolute()), "w", format="mp4", options={"movflags": "+faststart"}) as container,
    ):
        stream = container.add_stream(
            "libx264",
            rate=Fraction(fps).limit_denominator(1001),
            options={"crf": "21", "preset": "superfast", "bf": "0"},
        )
        stream.pix_fmt = "yuv420p"
        stream.codec_context.time_base = Fraction(1, _TICKS)
        stream.codec_context.colorspace = 6  # BT.601, which the converter uses; players guess otherwise
        tick = -1
        for seconds, picture in frames:
            height, width = picture.shape[:2]
            if height % 2 or width % 2:  # 4:2:0 needs even sides
                picture = np.pad(picture, ((0, height % 2), (0, width % 2), (0, 0)), mode="edge")
            if tick < 0:
                stream.height, stream.width = picture.shape[:2]
            frame = converter.reformat(av.VideoFrame.from_ndarray(picture, format="rgb24"), format="yuv420p")
            frame.pts = tick = max(round(seconds * _TICKS), tick + 1)
            frame.time_base = Fraction(1, _TICKS)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
