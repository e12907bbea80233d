"""A folder of predictions: a CSV file per clip, and a hidden record of what each was made from."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from importlib import import_module
from itertools import chain
from pathlib import Path

from unposed.config import Settings
from unposed.errors import UnposedError
from unposed.export import SUFFIXES
from unposed.files import write_text
from unposed.poses import Poses
from unposed.skeleton import Skeleton
from unposed.video.clips import Clip, candidate_names, name_key

FORMAT_VERSION = 1
_RECORDS = ".unposed"


class Record(Settings):
    """What a clip's CSV file cannot say. ``recipe`` identifies the model and options, once all is written."""

    format_version: int = FORMAT_VERSION
    source: str
    signature: str
    recipe: str | None = None
    outputs: tuple[str, ...] = ()
    frames: int
    skeleton: Skeleton
    size: tuple[int, int] | None
    cuts: tuple[int, ...]
    notes: tuple[str, ...]


class Results(Mapping[str, Poses]):
    """The predictions in a folder by clip name, read when asked for."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def __iter__(self) -> Iterator[str]:
        derived = tuple(suffix for kind, suffix in SUFFIXES.items() if kind != "csv")
        for path in sorted(self.folder.iterdir()):
            foreign = path.name.startswith(".") or path.name.endswith(derived) or path.stem.lower() == "labels"
            if path.suffix.lower() == ".csv" and (not foreign or self._record_path(path.stem).exists()):
                yield path.stem

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __getitem__(self, name: str) -> Poses:
        from unposed.sources.plain import read_poses  # it imports pandas, which a first prediction does without

        path = self.path(name, "csv")
        found = next((file for file in (path, path.with_suffix(".CSV")) if file.exists()), None)
        if found is None:
            raise KeyError(name)
        poses, record = read_poses(found), self.record(name)
        if record is None or record.skeleton.joints != poses.skeleton.joints:
            return poses
        return replace(poses, skeleton=record.skeleton, size=record.size, cuts=record.cuts, notes=record.notes)

    def path(self, name: str, kind: str) -> Path:
        return self.folder / f"{name}{SUFFIXES[kind]}"

    def record(self, name: str) -> Record | None:
        path = self._record_path(name)
        try:
            values = json.loads(path.read_bytes())
        except (FileNotFoundError, ValueError):
            return None
        if values.get("format_version", 0) > FORMAT_VERSION:
            raise UnposedError(f"{path}: format {values['format_version']} needs a newer release of Unposed")
        return Record.parse(values, path)

    def source(self, name: str) -> Path | None:
        """The footage that a clip's poses came from, if it is still there and unchanged."""
        record = self.record(name)
        if record is None or not (path := Path(record.source)).exists():
            return None
        return path if Clip(name, path).signature == record.signature else None

    def claim(self, clip: Clip, reserved: set[str]) -> Clip:
        """The clip under a name whose files are its own, or nobody's. ``reserved`` holds other clips' name keys."""
        source, signature = str(clip.path.resolve()), clip.signature
        earlier = self._names_by_source.get(source)
        for name in chain([earlier] if earlier else [], [clip.name], candidate_names(clip.path)):
            if name_key(name) in reserved and name != earlier:
                continue
            record = self.record(self._names_by_key.get(name_key(name), name))
            if record is None and not self._holds_other_file(name):
                break
            if record is not None and (record.source == source or record.signature == signature):
                break
        return clip if name == clip.name else Clip(name, clip.path)

    def finished(self, clip: Clip, recipe: str) -> Poses | None:
        """The stored poses, if they are whole and came from this footage by this recipe."""
        record = self.record(clip.name)
        if record is None or (record.signature, record.recipe) != (clip.signature, recipe):
            return None
        try:
            poses = self[clip.name]
        except (KeyError, UnposedError):
            return None
        return poses if len(poses) == record.frames else None

    def store(self, clip: Clip, poses: Poses, recipe: str) -> None:
        """Write a clip's poses. Outputs made from its earlier poses are out of date from now on."""
        earlier = self.record(clip.name)
        record = Record(
            source=str(clip.path.resolve()),
            signature=clip.signature,
            outputs=earlier.outputs if earlier else (),
            frames=len(poses),
            skeleton=poses.skeleton,
            size=poses.size,
            cuts=poses.cuts,
            notes=poses.notes,
        )
        self._write_record(clip.name, record)
        # Whatever else was asked for before is made again, so that no two files disagree.
        for kind in dict.fromkeys(["csv", *(kind for kind in record.outputs if self.path(clip.name, kind).exists())]):
            self._write_output(clip, poses, kind)
        self._write_record(clip.name, record.model_copy(update={"recipe": recipe}))

    def export(self, clip: Clip, poses: Poses, kinds: Iterable[str]) -> None:
        """Write those of these outputs, by their keys in ``SUFFIXES``, that a stored clip still lacks."""
        for kind in kinds:
            record = self.record(clip.name)
            if record is not None and kind != "csv":
                self._write_record(clip.name, record.model_copy(update={"outputs": tuple({*record.outputs, kind})}))
                if kind not in record.outputs or not self.path(clip.name, kind).exists():
                    self._write_output(clip, poses, kind)

    def _write_output(self, clip: Clip, poses: Poses, kind: str) -> None:
        import_module(f"unposed.export.{kind}").write(self.path(clip.name, kind), poses, clip)

    def _holds_other_file(self, name: str) -> bool:
        """Whether the CSV of this name is something else, such as the user's labels."""
        path = self.path(name, "csv")
        if not path.exists():
            return False
        with path.open("rb") as file:
            start = file.read(11)
        return not b"frame,time,".startswith(start)

    def _record_path(self, name: str) -> Path:
        return self.folder / _RECORDS / f"{name}.json"

    def _write_record(self, name: str, record: Record) -> None:
        write_text(self._record_path(name), json.dumps(record.model_dump()))
        self._names_by_key[name_key(name)] = name

    @cached_property
    def _names_by_key(self) -> dict[str, str]:
        return {name_key(path.stem): path.stem for path in (self.folder / _RECORDS).glob("*.json")}

    @cached_property
    def _names_by_source(self) -> dict[str, str]:
        return {record.source: name for name in self._names_by_key.values() if (record := self.record(name))}
