"""Catalog datasets for what is particular to Unposed. Large outputs are saved lazily, as they are made."""

import filecmp
import json
import logging
import os
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from kedro.io import AbstractDataset

from unposed.errors import UnposedError
from unposed.files import atomic, write_text
from unposed.jobs.prediction import Outcome
from unposed.model_card import CARD, WEIGHTS
from unposed.models import Model, load_model
from unposed.poses import Poses
from unposed.results import Results
from unposed.video.clips import Clip
from unposed.video.store import FrameStore, StorePlan

log = logging.getLogger(__name__)

Saved = TypeVar("Saved")
Loaded = TypeVar("Loaded")

Prediction = Callable[[Results], Outcome]
Writers = Mapping[str, Callable[[Path], object]]


class _Local(AbstractDataset[Saved, Loaded]):
    def __init__(self, filepath: str, metadata: dict[str, Any] | None = None) -> None:
        self._filepath = Path(filepath)
        self.metadata = metadata

    def _describe(self) -> dict[str, Any]:
        return {"filepath": str(self._filepath)}

    def _exists(self) -> bool:
        return self._filepath.exists()


class PathDataset(_Local[None, Path]):
    """A place that a node reads in its own way, or keeps a cache in. It need not exist."""

    def load(self) -> Path:
        return self._filepath

    def save(self, data: None) -> None:
        raise UnposedError(f"{self._filepath} is an input, and cannot be a node's output")


class ClipsDataset(_Local[Outcome, Outcome]):
    """Readable clips, and messages about the rest. Paths are relative, so another clone can use the list."""

    def load(self) -> Outcome:
        stored = json.loads(self._filepath.read_bytes())
        clips = [
            Clip(clip["name"], Path(os.path.normpath(self._filepath.parent / clip["path"]))) for clip in stored["clips"]
        ]
        return Outcome(clips, stored["problems"])

    def save(self, data: Outcome) -> None:
        clips = [
            {
                "name": clip.name,
                "path": os.path.relpath(clip.path, self._filepath.parent),
                "signature": clip.signature,
            }
            for clip in data.clips
        ]
        write_text(self._filepath, json.dumps({"clips": clips, "problems": data.problems}, indent=1))


@dataclass(frozen=True, eq=False)
class Predicted(Mapping[str, Poses]):
    """The poses of the latest run's clips. The folder may also hold those of earlier runs."""

    results: Results
    clips: list[Clip]

    def __iter__(self) -> Iterator[str]:
        return (clip.name for clip in self.clips)

    def __len__(self) -> int:
        return len(self.clips)

    def __getitem__(self, name: str) -> Poses:
        return self.results[name]


class ResultsDataset(_Local[Prediction, Predicted]):
    """A folder as ``unposed predict`` writes it."""

    @property
    def _latest(self) -> ClipsDataset:
        return ClipsDataset(str(self._filepath / ".clips.json"))

    def load(self) -> Predicted:
        return Predicted(Results(self._filepath), self._latest.load().clips)

    def save(self, data: Prediction) -> None:
        outcome = data(Results(self._filepath))
        if outcome.problems:
            raise UnposedError("\n".join(outcome.problems))
        self._latest.save(outcome)


class FrameStoreDataset(_Local[StorePlan, FrameStore]):
    def load(self) -> FrameStore:
        return FrameStore(self._filepath)

    def save(self, data: StorePlan) -> None:
        data.build(self._filepath)


class ModelDataset(_Local[Model, Model]):
    """A model's folder. A different model that is already there is moved aside, not replaced."""

    def __init__(self, filepath: str, half: bool = False, metadata: dict[str, Any] | None = None) -> None:
        super().__init__(filepath, metadata)
        self._half = half

    def load(self) -> Model:
        return load_model(self._filepath)

    def save(self, data: Model) -> None:
        folder = self._filepath
        with atomic(folder) as draft:
            data.save(draft, half=self._half)
            same = all(
                (folder / name).exists() and filecmp.cmp(draft / name, folder / name, False) for name in (CARD, WEIGHTS)
            )
            if folder.exists() and any(folder.iterdir()) and not same:
                kept = folder.parent / "earlier" / f"{folder.name}-{time.strftime('%Y%m%d-%H%M%S')}"
                kept.parent.mkdir(exist_ok=True)
                folder.rename(kept)
                log.warning("The model that was in %s is now in %s.", folder, kept)
        log.info("Model: %s", folder)


class FilesDataset(_Local[Writers, Path]):
    """A folder of files, each written by a function that is given its path. Loads as the folder."""

    def load(self) -> Path:
        return self._filepath

    def save(self, data: Writers) -> None:
        self._filepath.mkdir(parents=True, exist_ok=True)
        for name, write in data.items():
            write(self._filepath / name)
        log.info("Wrote %d file(s) in %s", len(data), self._filepath)


class PageDataset(_Local[str, str]):
    """An HTML page, written atomically."""

    def load(self) -> str:
        return self._filepath.read_text(encoding="utf-8")

    def save(self, data: str) -> None:
        write_text(self._filepath, data)
        log.info("Report: %s", self._filepath)
