"""The JSON description in a model's folder. Reading it does not need torch."""

import json
from pathlib import Path
from typing import Any, Self

from unposed.config import Settings
from unposed.errors import UnposedError
from unposed.skeleton import Skeleton

FORMAT_VERSION = 1
CARD = "model.json"
WEIGHTS = "weights.safetensors"
STARTER = Path(__file__).parent / "starter"


class ModelCard(Settings):
    """``settings`` are those that the method needs to predict; ``training`` is only a record."""

    format_version: int = FORMAT_VERSION
    method: str
    skeleton: Skeleton
    settings: dict[str, Any]
    training: dict[str, Any] = {}

    def with_training(self, history: list[dict[str, float]], **record: Any) -> Self:
        """A copy that records a training run, with its learning curve thinned to about 200 points."""
        curve = [
            {key: round(value, 5) for key, value in row.items()} for row in history[:: max(1, len(history) // 200)]
        ]
        return self.model_copy(update={"training": {**record, "history": curve}})

    @classmethod
    def load(cls, folder: Path) -> Self:
        path = folder / CARD
        try:
            values = json.loads(path.read_bytes())
            newer = values["format_version"] > FORMAT_VERSION
        except OSError:
            raise UnposedError(f"{folder}: not a model, as it has no readable {CARD}") from None
        except (ValueError, KeyError, TypeError) as error:
            raise UnposedError(f"{path}: not a model's description ({error})") from None
        if newer:
            raise UnposedError(f"{path}: format {values['format_version']} needs a newer release of Unposed")
        return cls.parse(values, path)


def check_destination(folder: Path, overwrite: bool) -> None:
    """Refuse a place for a model if saving there would lose anything that was not meant to go."""
    if folder.exists() and not folder.is_dir():
        raise UnposedError(f"{folder}: is a file, and a model is a folder")
    held = {path.name for path in folder.iterdir()} if folder.exists() else set()
    if CARD in held and not overwrite:
        raise UnposedError(f"{folder}: already holds a model. Choose another folder, or pass --overwrite.")
    if others := held - {CARD, WEIGHTS, "report.html", ".DS_Store"}:
        raise UnposedError(f"{folder}: holds other files, such as {min(others)}. Choose a new or empty folder.")
