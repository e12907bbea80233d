"""Whole-process time and memory of prediction: by each interface, at ten times the length, and beside MediaPipe."""

import argparse
import sys
import tempfile
from pathlib import Path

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
    parser.add_argument("--long", action="store_true", help="also run ten times the clip")
    arguments = parser.parse_args()
    clip = arguments.clip
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        commands = {
            "unposed predict": [*UNPOSED, "predict", clip, "--out", scratch / "plain"],
            "with --overlay": [*UNPOSED, "predict", clip, "--out", scratch / "drawn", "--overlay"],
            "unposed.predict": [sys.executable, "-c", "import sys, unposed; unposed.predict(sys.argv[1])", clip],
            "unposed evaluate": [*UNPOSED, "evaluate", scratch / "plain"],
            "unposed --help": [*UNPOSED, "--help"],
        }
        if arguments.long:
            commands["predict, 10 x"] = [
                *UNPOSED,
                "predict",
                repeat(clip, scratch / "long.mp4", 10),
                "--out",
                scratch / "long",
            ]
            commands["evaluate, 10 x"] = [*UNPOSED, "evaluate", scratch / "long"]
        if arguments.mediapipe:
            commands["MediaPipe Pose"] = [arguments.mediapipe, "-c", _MEDIAPIPE, clip]
        measured = {title: run_process(command) for title, command in commands.items()}
    base = measured["unposed predict"][0]
    show(
        {
            title: {"seconds": seconds, "ratio": seconds / base, "MB": round(memory)}
            for title, (seconds, memory) in measured.items()
        },
        2,
    )


if __name__ == "__main__":
    main()
