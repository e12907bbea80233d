"""Each export, read back by another project's reader where there is one."""

import json
from dataclasses import replace

import av
import numpy as np
import pandas as pd
import pytest
from pycocotools.coco import COCO
from support import filmed, save_clip
from trc import TRCData

import unposed
from unposed.export import coco, csv, deeplabcut, openpose, overlay, trc
from unposed.video.clips import Clip
from unposed.video.decode import open_footage
from unposed.video.drawing import LEFT, RIGHT
from unposed.video.encode import write_video

CLIP = Clip("walk", None)


@pytest.fixture
def poses():
    """Nobody in the first frame, and no nose in the second."""
    truth = filmed()[1]
    xy = truth.xy.round(3)
    xy[0] = xy[1, truth.skeleton.joints.index("nose")] = np.nan
    return replace(truth, xy=xy, confidence=0.75 * np.isfinite(xy[..., 0]))


def test_our_csv(tmp_path, poses):
    csv.write(tmp_path / "a.csv", poses, CLIP)
    table = pd.read_csv(tmp_path / "a.csv")
    assert list(table.columns[:5]) == ["frame", "time", "pelvis_x", "pelvis_y", "pelvis_confidence"]
    np.testing.assert_array_equal(table[["nose_x", "nose_y"]], poses.joint("nose"))
    np.testing.assert_array_equal(unposed.read_poses(tmp_path / "a.csv").xy, poses.xy)


def test_deeplabcut_is_read_by_movement(tmp_path, poses, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))  # importing it opens a log file there
    from movement.io import load_poses

    deeplabcut.write(tmp_path / "a.csv", poses, CLIP)
    loaded = load_poses.from_dlc_file(tmp_path / "a.csv")
    joints = loaded.position.dims[2]  # movement has renamed this dimension
    np.testing.assert_allclose(loaded.position.sel({joints: "nose"}).squeeze(), poses.joint("nose"), atol=1e-3)
    np.testing.assert_allclose(loaded.confidence.squeeze(), poses.confidence)


def test_coco_is_read_by_pycocotools(tmp_path, poses):
    coco.write(tmp_path / "a.json", poses, CLIP)
    loaded = COCO(tmp_path / "a.json")
    assert (len(loaded.imgs), loaded.getAnnIds(imgIds=1)) == (20, [])
    (second,) = loaded.loadAnns(loaded.getAnnIds(imgIds=2))
    points = np.reshape(second["keypoints"], (17, 3))
    assert (points[0].tolist(), second["num_keypoints"]) == ([0, 0, 0], 12)
    assert points[5].tolist() == [*poses.joint("left_shoulder")[1], 2]
    assert points[16].tolist() == [*poses.joint("right_ankle")[1], 2]
    assert [6, 8] in loaded.cats[1]["skeleton"]
    assert unposed.evaluate({"walk": poses}, tmp_path / "a.json")["pdj"] == 100


def test_openpose_is_read_by_pose2sim(tmp_path, poses):
    from Pose2Sim.skeletons import BODY_25
    from Pose2Sim.triangulation import extract_files_frame_f

    openpose.write(tmp_path / "a", poses, CLIP)
    first, third = (tmp_path / "a" / f"walk_{frame:012d}_keypoints.json" for frame in (0, 2))
    assert json.loads(first.read_text())["people"] == []
    ours = {"CHip": "pelvis", "Neck": "chest", "Nose": "nose"}
    ours |= {joint[0].upper() + joint.split("_")[1].title(): joint for joint in poses.skeleton.joints if "_" in joint}
    for node in (BODY_25, *BODY_25.descendants):
        expected = [*poses.joint(ours.pop(node.name))[2], 0.75] if node.name in ours else [0, 0, 0]
        assert np.ravel(extract_files_frame_f([third], [node.id])).tolist() == expected
    assert not ours


def test_trc_is_read_by_trc_data_reader(tmp_path, poses):
    trc.write(tmp_path / "a b.trc", replace(poses, times=np.append(0, poses.times[:-1])), CLIP)
    loaded = TRCData()
    loaded.load(str(tmp_path / "a b.trc"))
    assert (loaded["NumFrames"], tuple(loaded["Markers"])) == (20, poses.skeleton.joints)
    np.testing.assert_allclose(np.array(loaded["left_knee"])[:, :2], poses.joint("left_knee"))
    assert (np.diff(loaded["Time"]) > 0).all()


def test_an_overlay_is_h264_with_the_clips_timing_and_the_skeleton(tmp_path, poses):
    times = np.cumsum(np.random.default_rng(0).uniform(0.02, 0.09, 20)).round(3)
    write_video(tmp_path / "a.mp4", zip(times, np.zeros((20, 240, 320, 3), np.uint8), strict=True))
    overlay.write(tmp_path / "o.mp4", poses, Clip("a", tmp_path / "a.mp4"))
    with av.open(str(tmp_path / "o.mp4")) as container:
        assert (container.streams[0].codec_context.name, container.streams[0].pix_fmt) == ("h264", "yuv420p")
    frames = list(open_footage(tmp_path / "o.mp4").frames())
    np.testing.assert_allclose([frame.time for frame in frames], times - times[0], atol=1e-4)
    x, y = poses.joint("left_ankle")[5].round().astype(int)
    assert np.linalg.norm(frames[5].rgb[y, x] - np.array([LEFT, RIGHT]), axis=1).argmin() == 0
    assert frames[5].rgb[y, x].max() > 150
    assert frames[0].rgb.max() < 5


def test_odd_sides_can_be_encoded(tmp_path):
    path = save_clip(tmp_path / "a.mp4", np.zeros((2, 51, 33, 3), np.uint8))
    assert [frame.size for frame in open_footage(path).frames()] == [(34, 52)] * 2
