"""Whole-process time and memory of ``unposed predict``, beside MediaPipe's and at ten times the length."""

import argparse
import tempfile
from pathlib import Path
from statistics import median

import av
from common import UNPOSED, run_process, show

_MEDIAPIPE = """
import sys, cv2, mediapipe
video, pose = cv2.VideoCapture(sys.argv[1]), mediapipe.solutions.pose.Pose(model_complexity=1)
while (frame := video.read()[1]) is not None:
    pose.process(cv2.cvtColor(frame, cv2.COLOR_BGR2RGB))
"""


def repeat(clip: Path, target: Path, times: int) -> Path:
    """The clip several times over, without encoding it again."""
    with av.open(str(clip)) as source, av.open(str(target), "w") as output:
        stream = source.streams.video[0]
        copy = output.add_stream_from_template(stream)
        for turn in range(times):
            source.seek(0)
            for packet in source.demux(stream):
                if packet.size:
                    shift = turn * stream.duration
                    packet.pts, packet.dts, packet.stream = packet.pts + shift, packet.dts + shift, copy
                    output.mux(packet)
    return target


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clip", type=Path, help="an MP4 file")
    parser.add_argument("--mediapipe", type=Path, help="the python of an environment with mediapipe==0.10.14")
    parser.add_argument("--runs", type=int, default=5, help="of each, in turn; the medians are compared")
    parser.add_argument("--long", action="store_true", help="also run ten times the clip, once")
    arguments = parser.parse_args()
    clip = arguments.clip
    measured: dict[str, list[tuple[float, float]]] = {}
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        commands = []
        for run in range(arguments.runs):
            commands.append(("unposed predict", [*UNPOSED, "predict", clip, "--out", scratch / str(run)]))
            if arguments.mediapipe:
                commands.append(("MediaPipe Pose", [arguments.mediapipe, "-c", _MEDIAPIPE, clip]))
        if arguments.long:
            long = repeat(clip, scratch / "long.mp4", 10)
            commands.append(("ten times the clip", [*UNPOSED, "predict", long, "--out", scratch / "long"]))
        for title, command in commands:
            measured.setdefault(title, []).append(run_process(command))
    rows: dict[str, dict[str, float]] = {}
    for title, runs in measured.items():
        seconds, memory = zip(*runs, strict=True)
        rows[title] = {
            "seconds": median(seconds),
            "least": min(seconds),
            "most": max(seconds),
            "MB": round(max(memory)),
        }
        rows[title]["ratio"] = median(seconds) / rows["unposed predict"]["seconds"]
    show(rows, 2)


if __name__ == "__main__":
    main()
