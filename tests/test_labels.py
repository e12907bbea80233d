"""Label files, as people really save them."""

import json

import numpy as np
import pytest

from unposed.errors import UnposedError
from unposed.sources.labels import for_clips, read_labels

CLEAN = "clip,frame,left_wrist_x,left_wrist_y,nose_x,nose_y\ncafé,0,1.5,2.25,,\ncafé,1,1200.5,4,5,6\n"
XY = [[[1.5, 2.25], [np.nan, np.nan]], [[1200.5, 4], [5, 6]]]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
HEADER, BODY = CLEAN.split("\n", 1)

SAVED = {
    "clean": CLEAN.encode(),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "Windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old Mac": CLEAN.replace("\n", "\r").encode(),
    "Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "decimal commas": GERMAN.encode(),
    "grouped thousands": GERMAN.replace("1200", "1.200").encode(),
    "quoted thousands": CLEAN.replace("1200.5", '"1,200.5"').encode(),
    "separator hint": f"sep=;\n{GERMAN}".encode(),
    "title": f"Wrist study, day 2\n\n{CLEAN}".encode(),
    "empty rows": CLEAN.replace("\n", "\n,,,,,\n\n").encode(),
    "empty columns": CLEAN.replace("\n", ",,\n").encode(),
    "typed header": f"Clip,FRAME, Left Wrist X,LeftWrist.y,nose (x),Nose-Y\n{BODY}".encode(),
    "spaces": CLEAN.replace(",", " , ").encode(),
    "missing markers": CLEAN.replace(",,", ",NaN,#N/A").encode(),
    "joined twice": (CLEAN * 2).encode(),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_saved_file_reads_as_the_clean_one(tmp_path, content):
    (tmp_path / "labels.csv").write_bytes(content)
    labels = read_labels(tmp_path / "labels.csv")
    assert (labels.joints, labels.clips.tolist(), labels.frames.tolist()) == (
        ("left_wrist", "nose"),
        ["café"] * 2,
        [0, 1],
    )
    np.testing.assert_array_equal(labels.xy, XY)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no header row"),
        (HEADER, "holds no labels"),
        (CLEAN.replace("2.25", "abc"), "row 2: 'abc' is not a number"),
        (CLEAN.replace("2.25", "inf"), "row 2: 'inf' is not a number"),
        (CLEAN.replace("é,1,", "é,-1,"), "row 3: the frame must be"),
        (CLEAN.replace("é,1,", "é,1e12,"), "row 3: the frame must be"),
        (CLEAN.replace("é,1,", "é,0,"), "row 3: frame 0 of café is labelled twice"),
        (CLEAN.replace("5,6", "5,"), "row 3: nose has only one"),
        ("clip,frame,box_x1,box_y1,box_x2,box_y2,a_x,a_y\nc,0,,1,5,5,2,2\n", "row 2: the box lacks"),
        (CLEAN.replace("nose_y", "nose_z"), "nose_y is missing"),
        (CLEAN.replace("nose", "left_wrist"), "appears twice"),
        (CLEAN.replace("1200.5", "1200,5"), "row 3: has 7 cells"),
        (CLEAN.replace("café,1", ",1"), "row 3: the clip has no name"),
        ("clip;frame;a_x;a_y\nc;0;1,234;5\n", "could be thousands or a decimal"),
        ("clip;frame;a_x;a_y\nc;0;1,5;2.5\n", "another decimal mark"),
        ("PK\x03\x04\x00\x00\x00", "not a text file"),
    ],
)
def test_a_faulty_file_is_refused_with_its_name_and_the_cause(tmp_path, content, cause):
    (tmp_path / "labels.csv").write_text(content, encoding="utf-8")
    with pytest.raises(UnposedError, match=rf"labels\.csv.*{cause}"):
        read_labels(tmp_path / "labels.csv")


@pytest.mark.parametrize("seed", range(8))
def test_random_numbers_survive_any_separator_and_decimal_mark(tmp_path, seed):
    rng = np.random.default_rng(seed)
    xy = np.where(rng.random((30, 1)) < 0.2, np.nan, rng.normal(0, 2000, (30, 2)).round(rng.choice([1, 2, 4])))
    separator, mark = [(",", "."), (";", ","), ("\t", ","), (";", ".")][seed % 4]
    rows = [("clip", "frame", "a_x", "a_y"), *(("c", frame, *point) for frame, point in enumerate(xy.tolist()))]
    (tmp_path / "a.csv").write_text(
        "\n".join(separator.join(str(cell).replace(".", mark) for cell in row) for row in rows)
    )
    np.testing.assert_array_equal(read_labels(tmp_path / "a.csv").xy[:, 0], xy)


@pytest.mark.parametrize(
    "image", ["labeled-data,walk,img003.png", "labeled-data/walk/img003.png", "labeled-data\\walk\\img003.png"]
)
def test_deeplabcut_labels_in_either_layout(tmp_path, image):
    pad = "," * image.count(",")
    header = f"scorer{pad},a,a,a,a\nbodyparts{pad},nose,nose,LeftWrist,LeftWrist\ncoords{pad},x,y,x,y\n"
    (tmp_path / "CollectedData_a.csv").write_text(f"{header}{image},,,,\n{image.replace('003', '010')},1.5,2.5,,\n")
    labels = read_labels(tmp_path / "CollectedData_a.csv")
    assert (labels.joints, labels.clips.tolist(), labels.frames.tolist()) == (
        ("nose", "left_wrist"),
        ["walk"] * 2,
        [3, 10],
    )
    np.testing.assert_array_equal(labels.xy[1], [[1.5, 2.5], [np.nan, np.nan]])


def test_coco_labels(tmp_path):
    content = {
        "images": [{"id": 7, "file_name": "frames/walk_000012.jpg"}],
        "categories": [{"id": 1, "keypoints": ["nose", "left_wrist", "right_wrist"]}],
        "annotations": [
            {"id": 3, "image_id": 7, "category_id": 1, "keypoints": [1, 2, 2, 3, 4, 1, 0, 0, 0], "bbox": [1, 2, 10, 20]}
        ],
    }
    (tmp_path / "a.json").write_text(json.dumps(content))
    labels = read_labels(tmp_path / "a.json")
    assert (labels.clips[0], labels.frames[0], labels.boxes.tolist()) == ("walk", 12, [[1, 2, 11, 22]])
    np.testing.assert_array_equal(labels.xy[0], [[1, 2], [3, 4], [np.nan, np.nan]])
    (tmp_path / "a.json").write_text(json.dumps(content["annotations"]))
    with pytest.raises(UnposedError, match="not COCO keypoint annotations"):
        read_labels(tmp_path / "a.json")


def test_labels_match_their_clips_loosely_and_the_rest_are_counted(tmp_path, caplog):
    (tmp_path / "a.csv").write_text("clip,frame,a_x,a_y\nWalk.MP4,0,1,1\n007,0,1,1\nother,0,1,1\n")
    labels = read_labels(tmp_path / "a.csv")
    with caplog.at_level("INFO"):
        assert for_clips(labels, ["walk", "007"]).clips.tolist() == ["walk", "007"]
    assert "skipped 1 rows" in caplog.text
    with pytest.raises(UnposedError, match="none of its clips"):
        for_clips(labels, ["run"])


def test_utf_8_is_read_as_such_though_its_words_are_unlikely(tmp_path):
    name, joints = "雷矫答哆雷矫答哆雷", ("shoulder", "elbow", "wrist", "hip", "knee", "ankle")
    columns = [f"{side}_{joint}_{axis}" for joint in joints for side in ("left", "right") for axis in "xy"]
    rows = [["clip", "frame", *columns], [name, "0", *["12.5"] * len(columns)]]
    (tmp_path / "labels.csv").write_text("\n".join(map(",".join, rows)), encoding="utf-8")
    assert list(read_labels(tmp_path / "labels.csv").clips) == [name]
