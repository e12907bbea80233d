"""Each shortcut of prediction, against the plain way."""

import copy
import threading

import av
import numpy as np
import pytest
import torch
from support import filmed, save_clip
from torch.nn import functional

import unposed
from unposed.template import quantised
from unposed.template.body import human
from unposed.template.figures.painter import Painter
from unposed.template.heatmaps import read_heatmaps
from unposed.template.reader import Reader
from unposed.template.tracking.sighting import look
from unposed.template.tracking.skimming import interleave, read_pending
from unposed.template.tracking.subject import Subject
from unposed.template.tracking.tracker import Tracker
from unposed.training.device import gains_from_int8
from unposed.training.lanes import Lanes
from unposed.video.decode import open_footage
from unposed.video.frames import Pictures

pytestmark = pytest.mark.usefixtures("two_threads")

CPU = torch.device("cpu")
SQUARE = np.array([160.0, 120, 210])


def test_the_reader_finds_the_joints_that_the_float32_network_does(starter):
    pictures, _ = Painter(human()).paint(np.random.default_rng(0), 48, 128)
    pairs = torch.from_numpy(starter.skeleton.pair_indices(starter.skeleton.mirror_pairs))
    with torch.no_grad():
        plain = read_heatmaps(starter.network(torch.from_numpy(pictures)).softmax(-1), pairs)
    gaps = np.linalg.norm(starter.reader().read(pictures).xy - plain.xy, axis=-1)[plain.confidence > 0.8]
    assert np.median(gaps) < 0.3
    assert np.percentile(gaps, 95) < 1


@pytest.mark.skipif(not gains_from_int8(CPU), reason="this CPU has no VNNI instructions")
def test_quantised_features_are_close_and_leave_the_network_alone(starter):
    pictures = torch.from_numpy(Painter(human()).paint(np.random.default_rng(0), 8, 96)[0])
    backbone = copy.deepcopy(starter.network.backbone).requires_grad_(False)
    fast = quantised.QuantisedResNet18(backbone, torch.float32)(pictures)
    for actual, expected in zip(fast, backbone(pictures), strict=True):
        assert (actual - expected).norm() < 0.15 * expected.norm()


def test_pooling_bytes_equals_max_pool2d():
    levels = torch.randint(256, (2, 3, 12, 8), dtype=torch.uint8)
    torch.testing.assert_close(quantised._pool(levels).float(), functional.max_pool2d(levels.float(), 3, 2, 1))


@pytest.mark.parametrize("size", [1, 2, 7])
def test_lanes_keep_the_order_and_leave_torchs_threads_alone(size):
    usual, later = torch.get_num_threads(), []
    assert Lanes(CPU).share(lambda part: list(range(size))[part], size) == list(range(size))
    thread = threading.Thread(target=lambda: later.append(torch.get_num_threads()))
    thread.start()
    thread.join()
    assert [torch.get_num_threads(), *later] == [usual, usual]


def test_skimming_reads_half_of_a_still_body_and_all_of_a_quick_one(starter, monkeypatch):
    reader, read = starter.reader(), []
    monkeypatch.setattr(reader, "read", lambda crops, mirror: read.extend(crops) or Reader.read(reader, crops, mirror))
    still = filmed()[0][[0] * 13]
    # At the turn, the frames on either side are the same, and the one between is not.
    shifts = (0, 0, 0, 0, 0, 8, 16, 24, 16, 8, 0, 0, 0)
    darting = [np.roll(frame, shift, axis=1) for frame, shift in zip(still, shifts, strict=True)]
    for pictures, most in ((still, 7), (darting, 12)):
        frames = list(Pictures(pictures).frames())
        before, *plain = look(reader, frames, [SQUARE] * 13)
        read.clear()
        guessed = interleave(before, look(reader, frames[2::2], [SQUARE] * 6))
        _, skimmed = zip(*read_pending(reader, zip(frames[1:], guessed, strict=True)), strict=True)
        assert len(read) <= most
        gaps = [np.linalg.norm(a.reading.xy - b.reading.xy, axis=-1) for a, b in zip(skimmed, plain, strict=True)]
        assert np.median(gaps, axis=1).max() < 3


def test_a_blank_frame_between_two_that_are_followed_is_left_empty(starter):
    still = filmed()[0][0]
    pictures = [np.roll(still, 6 * index - 60, axis=1) for index in range(21)]
    for blank in (10, 11):
        wall = np.full_like(still, np.median(still, axis=(0, 1)))
        frames = list(Pictures([wall if index == blank else rgb for index, rgb in enumerate(pictures)]).frames())
        tracker = Tracker(reader := starter.reader(), Subject(starter.skeleton, None), starter.settings.tracking)
        steps = list(read_pending(reader, tracker.follow(frames)))
        assert [frame for frame, _ in steps] == frames
        assert [frame.index for frame, seen in steps if seen is None or seen.pending] == [blank]


def test_without_smoothing_every_frame_is_read(starter, monkeypatch):
    monkeypatch.setattr("unposed.template.tracking.tracker.interleave", None)
    card = starter.card.model_copy(update={"settings": {**starter.card.settings, "tracking": {"smooth": False}}})
    assert unposed.predict(filmed()[0], type(starter)(card, starter.network)).seen.any(axis=1).all()


@pytest.mark.parametrize("suffix", ["mp4", "mkv"])
def test_skipping_to_a_frame_gives_the_frame_that_reading_in_order_does(tmp_path, suffix):
    picture = filmed()[0][0]
    path = save_clip(tmp_path / "a.mp4", [np.roll(picture, shift, axis=1) for shift in range(300)], fps=29.97)
    with av.open(str(path)) as source, av.open(str(tmp_path / f"b.{suffix}"), "w") as target:
        stream = target.add_stream_from_template(source.streams.video[0])
        for packet in source.demux():
            if packet.size:
                packet.stream = stream
                target.mux(packet)
    footage = open_footage(tmp_path / f"b.{suffix}")
    frames = list(footage.frames())
    times = {index: round(frames[index].time, 6) for index in (0, 1, 2, 3, 77, 249, 250, 251, 299)}
    times[5], times[6] = np.nan, times[3] + 0.01  # no frame has these times, so their numbers must serve
    found = {frame.index: frame.rgb for frame in footage.frames_at(times)}
    assert found.keys() == times.keys()
    for index, rgb in found.items():
        np.testing.assert_array_equal(rgb, frames[index].rgb)
