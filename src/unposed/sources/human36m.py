"""Human3.6M (Ionescu et al. 2014), as the official archives or h36m-fetch unpack it."""

import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import cdflib
import h5py
import numpy as np

from unposed.errors import UnposedError
from unposed.poses import bounds
from unposed.video.clips import Clip
from unposed.video.decode import VideoFile

log = logging.getLogger(__name__)

HOW_TO_GET = (
    "Human3.6M needs an approved account at vision.imar.ro/human3.6m. Download each subject's Videos, "
    "D2 Positions and Segments BBoxes MAT, unpack them to give S1/Videos and so on, and set datasets.human36m "
    "in conf/base/globals.yml to the folder that holds S1."
)
JOINTS = {
    "pelvis": 0,
    "chest": 13,
    "neck": 14,
    "left_shoulder": 17,
    "right_shoulder": 25,
    "left_elbow": 18,
    "right_elbow": 26,
    "left_wrist": 19,
    "right_wrist": 27,
    "left_hip": 6,
    "right_hip": 1,
    "left_knee": 7,
    "right_knee": 2,
    "left_ankle": 8,
    "right_ankle": 3,
}
_S1_SPELLINGS = {"TakingPhoto": "Photo", "WalkingDog": "WalkDog"}
_OFFSET_LABELS = {(9, "Greeting"), (9, "SittingDown 1"), (9, "Waiting 1")}
_POSE_FOLDERS = ("MyPoseFeatures/D2_Positions", "Poses_D2_Positions")
_BOX_FOLDER = "MySegmentsMat/ground_truth_bb"


@dataclass(frozen=True)
class Take:
    """One camera's video of one take. ``title`` is as in the file's name, such as ``Directions 1``."""

    subject: int
    title: str
    camera: int
    video: Path
    pose_file: Path
    box_file: Path | None

    @property
    def name(self) -> str:
        return f"S{self.subject} {self.title}.{self.camera}"

    @property
    def action(self) -> str:
        spelt = self.title.split()[0]
        return _S1_SPELLINGS.get(spelt, spelt)

    def signature(self) -> str:
        files = (self.video, self.pose_file, self.box_file)
        return self.name + "".join(Clip(self.name, path).signature for path in files if path)

    def joints(self) -> np.ndarray:
        """(frames, joints, 2) full-frame pixels, in the order of ``JOINTS``. The video may be longer or shorter."""
        if (self.subject, self.title) in _OFFSET_LABELS:
            log.warning(
                "%s: these labels are reported to be offset from the person; they are kept, as in the papers.",
                self.name,
            )
        try:
            poses = np.asarray(cdflib.CDF(self.pose_file).varget("Pose"), dtype=float)
            return poses.reshape(-1, 32, 2)[:, list(JOINTS.values())]
        except (OSError, ValueError) as error:
            raise UnposedError(f"{self.pose_file}: not a file of 2D poses ({error})") from None

    def labels(self) -> tuple[np.ndarray, np.ndarray]:
        """Joints and boxes (frames, 4), cut to the shorter. An empty mask gives a box of NaN."""
        xy = self.joints()
        if self.box_file is None:
            low, high = bounds(xy)
            margin = 0.1 * (high - low).max(axis=1, keepdims=True)
            return xy, np.hstack([low - margin, high + margin])
        try:
            boxes = np.array(list(_boxes(self.box_file, len(xy)))).reshape(-1, 4)
        except (OSError, KeyError) as error:
            raise UnposedError(f"{self.box_file}: not a file of boxes ({error})") from None
        return xy[: len(boxes)], boxes


def find_takes(root: Path, subjects: Iterable[int]) -> list[Take]:
    """These subjects' takes. One that has no labels or does not decode is skipped, with a message."""
    base = root / "extracted" if (root / "extracted").is_dir() else root
    if not any(base.glob("S*/Videos")):
        raise UnposedError(f"{root}: Human3.6M is not here. {HOW_TO_GET}")
    takes = []
    for subject in subjects:
        folder = base / f"S{subject}"
        if not (folder / "Videos").is_dir():
            log.warning("%s is missing, so the results will not be the full protocol's.", folder / "Videos")
        for video in sorted(folder.glob("Videos/*.mp4")):
            # This also passes over "_ALL", which repeats the other takes.
            if not (parts := re.fullmatch(r"([A-Za-z]+(?: \d)?)\.(\d{8})", video.stem)):
                continue
            poses = [path for name in _POSE_FOLDERS if (path := folder / name / f"{video.stem}.cdf").exists()]
            boxes = folder / _BOX_FOLDER / f"{video.stem}.mat"
            try:
                if not poses:
                    raise UnposedError(f"{video}: has no .cdf file in {' or '.join(_POSE_FOLDERS)}")
                next(VideoFile(video).frames())
            except UnposedError as error:
                log.warning("Skipping %s", error)
                continue
            takes.append(Take(subject, parts[1], int(parts[2]), video, poses[0], boxes if boxes.exists() else None))
    return takes


def _boxes(path: Path, most: int) -> Iterator[list[float]]:
    with h5py.File(path) as file:
        for reference in file["Masks"][:most, 0]:
            mask = file[reference][()]  # stored transposed, as (width, height)
            xs, ys = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
            yield [xs[0], ys[0], xs[-1], ys[-1]] if len(xs) else [np.nan] * 4
