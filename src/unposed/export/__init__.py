"""Writers of results, one module per format. Each has ``write(path, poses, clip)``, which is atomic."""

from enum import StrEnum


class Format(StrEnum):
    """The formats by their names on the command line, which are also their modules' names."""

    CSV = "csv"
    DEEPLABCUT = "deeplabcut"
    COCO = "coco"
    OPENPOSE = "openpose"
    TRC = "trc"


# What follows the clip's name in each output's name.
SUFFIXES = {
    "csv": ".csv",
    "angles": ".angles.csv",
    "deeplabcut": ".dlc.csv",
    "coco": ".coco.json",
    "openpose": ".openpose",
    "trc": ".trc",
    "overlay": ".overlay.mp4",
}
