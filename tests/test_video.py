"""Any ordinary video gives the frames that a player would show."""

from fractions import Fraction

import av
import cv2
import numpy as np
import pytest
from support import SHARED, filmed, needs_shared, pdj, save_clip

import unposed
from unposed.video.clips import find_clips
from unposed.video.decode import open_footage
from unposed.video.frames import read_ahead


def encode(path, frames, codec="libx264", pix_fmt="yuv420p", ticks=None, prepare=None, **options):
    """``ticks`` are presentation times in milliseconds."""
    with av.open(str(path), "w", options=options) as container:
        stream = container.add_stream(codec, rate=25, options={"crf": "14"} if codec == "libx264" else {})
        stream.height, stream.width, stream.pix_fmt = *frames[0].shape[:2], pix_fmt
        if ticks is not None:
            stream.codec_context.time_base = Fraction(1, 1000)
        if prepare:
            prepare(stream)
        for index, picture in enumerate(frames):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), format="rgb24")
            if ticks is not None:
                frame.pts, frame.time_base = ticks[index], Fraction(1, 1000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def rotated(turns, mirrored=False):
    def write(folder, frames):
        stored = np.rot90(frames[:, :, ::-1] if mirrored else frames, -turns, axes=(1, 2))
        return encode(
            folder / "a.mp4", stored, prepare=lambda stream: stream.set_display_rotation(90 * turns, hflip=mirrored)
        )

    return write


def squeezed(folder, frames):
    def widen(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(4, 3)

    return encode(
        folder / "a.mp4",
        [cv2.resize(frame, (240, 240), interpolation=cv2.INTER_AREA) for frame in frames],
        prepare=widen,
    )


def images(folder, frames):
    for index, frame in enumerate(frames):
        cv2.imwrite(str(folder / f"Frame {index + 5}.PNG"), frame[..., ::-1])
    cv2.imwrite(str(folder / "thumbnail1.jpg"), frames[0, :50])
    return folder


VARIANTS = {
    "turned 90": rotated(1),
    "turned 180": rotated(2),
    "turned 270": rotated(3),
    "turned and mirrored": rotated(1, mirrored=True),
    "non-square pixels": squeezed,
    "10-bit": lambda folder, frames: encode(folder / "a.mkv", frames, pix_fmt="yuv420p10le"),
    "odd size": lambda folder, frames: encode(folder / "a.mp4", frames[:, :-1, :-1], pix_fmt="yuv444p"),
    "AVI with reordered frames": lambda folder, frames: encode(folder / "a.avi", frames),
    "raw stream": lambda folder, frames: encode(folder / "a.h264", frames),
    "images": images,
}


@pytest.mark.parametrize("write", VARIANTS.values(), ids=VARIANTS)
def test_a_variant_gives_the_joints_of_the_clean_clip(starter, tmp_path, write):
    frames, _ = filmed(frames=8)
    clean, poses = unposed.predict(frames, starter, fps=25), unposed.predict(write(tmp_path, frames), starter)
    assert np.median(np.linalg.norm(poses.xy - clean.xy, axis=-1)) < 1
    np.testing.assert_allclose(poses.times, np.arange(8) / (30 if write is images else 25), atol=1e-3)
    assert write is images or not poses.notes


def test_grey_video(starter, tmp_path):
    frames, truth = filmed(frames=8)
    assert pdj(unposed.predict(encode(tmp_path / "a.mkv", frames, "ffv1", "gray"), starter), truth) > 80


def test_4k_joints_are_in_full_frame_pixels(starter, tmp_path):
    frames, _ = filmed(frames=3, size=(384, 216))
    poses = unposed.predict(
        save_clip(tmp_path / "a.mp4", [cv2.resize(frame, (3840, 2160)) for frame in frames]), starter
    )
    assert poses.size == (3840, 2160)
    assert np.median(np.linalg.norm((poses.xy + 0.5) / 10 - 0.5 - unposed.predict(frames, starter).xy, axis=-1)) < 1


def test_a_variable_rate_gives_true_times(tmp_path):
    ticks = [500, 533, 600, 610, 900, 1500]
    footage = open_footage(encode(tmp_path / "a.mkv", filmed()[0][:6], ticks=ticks))
    np.testing.assert_allclose([frame.time for frame in footage.frames()], (np.array(ticks) - 500) / 1000)
    assert not footage.notes


@pytest.mark.parametrize("stated", [3, 500])
def test_a_wrong_frame_count_in_the_header_is_ignored(tmp_path, stated):
    content = bytearray(encode(tmp_path / "a.avi", filmed()[0], "mpeg4").read_bytes())
    for chunk, field in ((b"avih", 24), (b"strh", 40)):
        place = content.index(chunk) + field
        content[place : place + 4] = stated.to_bytes(4, "little")
    (tmp_path / "a.avi").write_bytes(content)
    assert [frame.time for frame in open_footage(tmp_path / "a.avi").frames()] == pytest.approx(np.arange(20) / 25)


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "libx264"), ("a.mkv", "libx264"), ("a.avi", "mjpeg")])
def test_a_cut_off_tail_keeps_every_good_frame_and_says_where_it_stopped(tmp_path, name, codec):
    frames, _ = filmed(frames=60, end=(0.8, 0.5))
    options = {"movflags": "+faststart"} if name == "a.mp4" else {}
    path = encode(tmp_path / name, frames, codec, "yuvj420p" if codec == "mjpeg" else "yuv420p", **options)
    with av.open(str(path)) as container:
        fortieth = [packet for packet in container.demux() if packet.size][40]
    path.write_bytes(path.read_bytes()[: fortieth.pos + fortieth.size // 2])
    footage = open_footage(path)
    assert len(list(footage.frames())) == 40
    assert "decoding stopped after frame 39" in footage.notes[0]


def test_clips_get_distinct_names_and_strays_are_passed_over(tmp_path):
    names = ["a/run.mp4", "b/run.mp4", "a/jump.MOV", "a/Jump.avi", "a/take 1.2 [ok].MP4", "a/走る.mkv"]
    for name in [*names, "a/notes.txt", "a/._run.mp4", "a/run.overlay.mp4", "a/IMG_1.jpg", "a/IMG_2.jpg"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    clips, problems = find_clips([tmp_path, tmp_path / "b" / "run.mp4"])
    assert {clip.name for clip in clips} == {"a-run", "b-run", "jump-MOV", "Jump-avi", "take 1.2 [ok]", "走る"}
    assert not problems


@pytest.mark.parametrize(
    ("frames", "cause"),
    [
        ([], "no frames"),
        (np.zeros((2, 9, 9, 3)), "must be uint8"),
        (np.zeros((1, 9000, 4, 3), np.uint8), "past the limit"),
    ],
)
def test_bad_arrays_are_refused(starter, frames, cause):
    with pytest.raises(unposed.UnposedError, match=cause):
        unposed.predict(frames, starter)


def test_reading_ahead_stops_when_its_consumer_does():
    produced = []
    items = read_ahead((produced.append(number) or number for number in range(10**9)), depth=2)
    assert next(items) == 0
    items.close()
    assert len(produced) < 10


@needs_shared
class TestAwkwardFiles:
    @pytest.fixture
    def predict(self, starter):
        return lambda name: unposed.predict(SHARED / "awkward" / name, starter)

    def test_uncompressed_avi(self, predict):
        poses = predict("lyova_run.avi")
        assert (len(poses), poses.notes) == (36, ())
        assert poses.seen.any(axis=1).mean() > 0.9

    def test_mostly_empty_frames(self, predict):
        present = predict("person07_running_d3_uncomp.avi").seen.any(axis=1)
        assert len(present) == 345
        assert present[[20, 95, 255, 325]].all()
        assert not present[45:70].any()
        assert not present[120:230].any()

    def test_rotation_metadata(self, predict):
        assert predict("ios9.mov").size == (720, 1280)
        assert predict("sideways movie.mov").size == (480, 640)

    def test_repeated_timestamps(self, predict):
        poses = predict("initial-duration-infinite.webm")
        assert len(poses) == 63
        assert (np.diff(poses.times) >= 0).all()

    def test_scene_cuts(self, predict):
        assert predict("Tears_400_x265.mp4").cuts == (24, 53, 72, 120, 195, 250, 287)

    @pytest.mark.parametrize("name", ["h265_10bits.mp4", "av1_video.mkv", "bottle-detection.mp4"])
    def test_nobody(self, predict, name):
        assert predict(name).notes == ("nobody was found",)

    def test_gif(self, predict):
        assert len(predict("people-detection.gif")) == 23

    def test_three_people(self, predict):
        poses = predict("three_people_exercise.avi")
        assert np.abs(np.diff(poses.joint("pelvis")[:, 0])).max() < 25
        assert "several people" in poses.notes[0]

    def test_upper_body(self, predict):
        poses = predict("upper_body_6fps.mp4")
        arms = [
            poses.joint(f"{side}_{joint}") for side in ("left", "right") for joint in ("shoulder", "elbow", "wrist")
        ]
        assert np.isfinite(arms).mean(axis=(1, 2)).min() > 0.7
        assert np.isfinite(arms).mean() > 0.85
        legs = [poses.joint(f"{side}_{joint}") for side in ("left", "right") for joint in ("knee", "ankle")]
        assert np.isfinite(legs).mean() < 0.02

    def test_broken(self, predict):
        with pytest.raises(unposed.UnposedError, match=r"broken\.mp4"):
            predict("broken.mp4")
