"""Finding the clips among the files and folders that a user names."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

VIDEO_SUFFIXES = frozenset(
    [
        ".3gp",
        ".asf",
        ".avi",
        ".dv",
        ".flv",
        ".gif",
        ".m2ts",
        ".m4v",
        ".mj2",
        ".mjpeg",
        ".mkv",
        ".mov",
        ".mp4",
        ".mpeg",
        ".mpg",
        ".mts",
        ".mxf",
        ".ogv",
        ".ts",
        ".vob",
        ".webm",
        ".wmv",
        ".y4m",
    ]
)
IMAGE_SUFFIXES = frozenset([".bmp", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"])
OVERLAY_SUFFIX = ".overlay.mp4"


@dataclass(frozen=True)
class Clip:
    """A video file or a folder of numbered images. ``name`` is unique among the clips of one run."""

    name: str
    path: Path

    @cached_property
    def signature(self) -> str:
        """A digest that changes when the footage does, and not when it is moved or copied.

        It covers every file's length and eight samples of its bytes, so it is quick on long recordings.
        """
        digest = hashlib.sha256()
        for path in numbered_images(self.path) if self.path.is_dir() else [self.path]:
            length = path.stat().st_size
            digest.update(str(length).encode())
            with path.open("rb") as file:
                for start in range(0, length, max(length // 8, 1 << 16)):
                    file.seek(start)
                    digest.update(file.read(1 << 16))
        return digest.hexdigest()[:24]


def numbered_images(folder: Path) -> list[Path]:
    """The folder's longest series of images whose names differ only in their digits, in numeric order."""
    series: dict[str, list[Path]] = {}
    for path in folder.iterdir():
        if path.suffix.lower() in IMAGE_SUFFIXES and not path.name.startswith(".") and re.search(r"\d", path.stem):
            series.setdefault(re.sub(r"\d+", "0", path.name.lower()), []).append(path)
    longest: list[Path] = max(series.values(), key=len, default=[])
    return sorted(longest, key=lambda path: [int(digits) for digits in re.findall(r"\d+", path.stem)])


def find_clips(inputs: Iterable[Path]) -> tuple[list[Clip], list[str]]:
    """The clips in these files and folders, and a message for each input that holds none."""
    paths: dict[Path, Path] = {}
    problems = []
    for given in inputs:
        if not given.exists():
            problems.append(f"{given}: no such file or folder")
            continue
        try:
            found = list(_search(given)) if given.is_dir() else [given]
        except OSError as error:
            problems.append(f"{error.filename}: {error.strerror}")
            continue
        if not found:
            problems.append(f"{given}: this folder holds no videos or numbered images")
        for path in found:
            paths.setdefault(path.resolve(), path)
    return _name(list(paths.values())), problems


def _search(folder: Path) -> Iterator[Path]:
    entries = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    videos: list[Path] = []
    for path in entries:
        if path.is_dir():
            # A link back up the tree would never end.
            videos += [] if folder.resolve().is_relative_to(path.resolve()) else _search(path)
        elif path.suffix.lower() in VIDEO_SUFFIXES and not path.name.endswith(OVERLAY_SUFFIX):
            videos.append(path)
    yield from videos
    if not videos and len(numbered_images(folder)) > 1:
        yield folder


def name_key(name: str) -> str:
    """What is left of a name on a file system that ignores case and composes accents."""
    return unicodedata.normalize("NFC", name).casefold()


def candidate_names(path: Path) -> Iterator[str]:
    """Ever more particular names for a clip: its stem, then with its folder, its suffix, a number."""
    path = path.resolve() if path.name in ("", "..") else path.absolute()
    stem, suffix = (path.name, "images") if path.is_dir() else (path.stem, path.suffix.lstrip("."))
    yield from (stem, f"{path.parent.name}-{stem}", f"{stem}-{suffix}", f"{path.parent.name}-{stem}-{suffix}")
    yield from (f"{stem}-{number}" for number in range(2, 1_000_000))


def _name(paths: list[Path]) -> list[Clip]:
    """Give each path its first candidate name that no other path could have."""
    options = [[name for name, _ in zip(candidate_names(path), range(4), strict=False)] for path in paths]
    wanted = Counter(key for names in options for key in {name_key(name) for name in names})
    taken: set[str] = set()
    clips = []
    for path in paths:
        name = next(
            name for name in candidate_names(path) if wanted[name_key(name)] <= 1 and name_key(name) not in taken
        )
        taken.add(name_key(name))
        clips.append(Clip(name, path))
    return clips
