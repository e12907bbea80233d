"""The frame store: square crops on disk as JPEG, each with a record of where it came from.

A store is a folder with ``store.json`` and a subfolder per clip. Crops are written and read one at a
time, so memory does not grow with the footage, and an interrupted build keeps its finished clips.
"""

import hashlib
import json
import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from unposed.errors import UnposedError
from unposed.files import atomic, remove, write_text

log = logging.getLogger(__name__)

_MANIFEST, _CROPS, _RECORDS = "store.json", "crops.jpegs", "records.npy"
_QUALITY = 95


def evenly(places: np.ndarray, share: float) -> np.ndarray:
    """A mask that keeps this share of a run of whole numbers, evenly spread and starting with 0."""
    return np.ceil((places + 1) * share) > np.ceil(places * share)


@dataclass(frozen=True, eq=False)
class Crop:
    """One stored picture. Joints and the box are in its own pixels, and NaN where unknown."""

    rgb: np.ndarray  # (size, size, 3) uint8
    frame: int
    time: float
    group: int  # crops may be paired only within a group: one shot, or one background
    square: np.ndarray  # (3,) where it was cut from, in full-frame pixels
    joints: np.ndarray  # (joints, 2)
    confidence: np.ndarray  # (joints,)
    box: np.ndarray  # (4,) left, top, right, bottom


@dataclass(frozen=True)
class ClipCrops:
    """How to make one clip's crops. ``signature`` changes whenever they would."""

    name: str
    signature: str
    make: Callable[[], Iterable[Crop]]


@dataclass(frozen=True)
class StorePlan:
    """All that a store is to hold. Nothing is decoded until it is built."""

    size: int
    joints: tuple[str, ...]
    clips: list[ClipCrops]

    def build(self, folder: Path) -> "FrameStore":
        """Write the store, reusing any clip that is already there and up to date."""
        folder.mkdir(parents=True, exist_ok=True)
        entries = []
        for clip in tqdm(self.clips, "Cropping", unit="clip", disable=None if log.isEnabledFor(logging.INFO) else True):
            key = "clip-" + hashlib.sha256(repr((clip.signature, self.size, self.joints)).encode()).hexdigest()[:20]
            if not (folder / key).exists():
                remove(folder / _MANIFEST)
                self._write_clip(clip, folder / key)
            entries.append({"name": clip.name, "folder": key, "crops": len(np.load(folder / key / _RECORDS, "r"))})
        for stale in set(folder.glob("clip-*")) - {folder / str(entry["folder"]) for entry in entries}:
            remove(stale)
        manifest = json.dumps({"size": self.size, "joints": self.joints, "clips": entries}, indent=1)
        if not FrameStore.is_in(folder) or (folder / _MANIFEST).read_text(encoding="utf-8") != manifest:
            write_text(folder / _MANIFEST, manifest)
        return FrameStore(folder)

    def _write_clip(self, clip: ClipCrops, folder: Path) -> None:
        joints = len(self.joints)
        layout = np.dtype(
            [
                *[(name, "i8") for name in ("offset", "length", "frame", "group")],
                ("time", "f8"),
                ("square", "f4", 3),
                ("joints", "f4", (joints, 2)),
                ("confidence", "f4", (joints,)),
                ("box", "f4", 4),
            ]
        )
        with atomic(folder) as draft:
            draft.mkdir()
            with (draft / _CROPS).open("wb") as file:

                def record(crop: Crop) -> tuple[object, ...]:
                    bgr = cv2.cvtColor(crop.rgb, cv2.COLOR_RGB2BGR)
                    _, encoded = cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, _QUALITY])
                    place = (file.tell(), file.write(encoded.tobytes()))
                    return (
                        *place,
                        crop.frame,
                        crop.group,
                        crop.time,
                        crop.square,
                        crop.joints,
                        crop.confidence,
                        crop.box,
                    )

                np.save(draft / _RECORDS, np.fromiter(map(record, clip.make()), layout))


class FrameStore:
    """Reads a store. Crops are numbered from 0, clip after clip."""

    def __init__(self, folder: Path) -> None:
        try:
            manifest = json.loads((folder / _MANIFEST).read_bytes())
        except OSError:
            raise UnposedError(f"{folder}: not a finished frame store") from None
        self.size: int = manifest["size"]
        self.joints: tuple[str, ...] = tuple(manifest["joints"])
        self.names: list[str] = [clip["name"] for clip in manifest["clips"]]
        self.signature = hashlib.sha256(repr(manifest).encode()).hexdigest()
        self._folders = [folder / clip["folder"] for clip in manifest["clips"]]
        counts = [clip["crops"] for clip in manifest["clips"]]
        self._columns = {"clip": np.repeat(np.arange(len(counts), dtype=np.int32), counts)}

    @staticmethod
    def is_in(folder: Path) -> bool:
        return (folder / _MANIFEST).exists()

    def __len__(self) -> int:
        return len(self["clip"])

    def __getitem__(self, field: str) -> np.ndarray:
        """One field of ``Crop`` for every crop, or ``clip``, which indexes ``names``. Loaded on first use."""
        if field not in self._columns:
            self._columns[field] = np.concatenate(
                [np.load(folder / _RECORDS)[field].copy() for folder in self._folders]
            )
        return self._columns[field]

    def picture(self, index: int) -> np.ndarray:
        """(size, size, 3) RGB uint8."""
        path = self._folders[self["clip"][index]] / _CROPS
        encoded = np.fromfile(path, np.uint8, count=self["length"][index], offset=self["offset"][index])
        picture = cv2.imdecode(encoded, cv2.IMREAD_COLOR_RGB) if encoded.size else None
        if picture is None:
            raise UnposedError(f"{path}: is damaged. Delete the frame store, and it will be built again.")
        return picture
