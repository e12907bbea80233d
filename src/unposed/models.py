"""What a trained model is, and its folder: safetensors weights and a JSON description."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import nn

from unposed.errors import UnposedError
from unposed.files import atomic
from unposed.model_card import CARD, STARTER, WEIGHTS, ModelCard, check_destination
from unposed.poses import Poses
from unposed.skeleton import Skeleton
from unposed.video.crops import inside
from unposed.video.frames import Footage, Frame, read_ahead

# Imported only when a model of that method is loaded.
METHODS = {
    "template": "unposed.template.model:TemplateModel",
    "large": "unposed.template.model:LargeModel",
    "paper": "unposed.template.paper.model:PaperModel",
    "biposelets": "unposed.biposelets.model:BiposeletModel",
}


class Model(ABC):
    """Finds one subject's joints in footage. ``card`` describes it and ``network`` holds its weights."""

    method: ClassVar[str]
    reads_twice: ClassVar[bool] = False  # whether it goes through the footage a second time

    def __init__(self, card: ModelCard, network: nn.Module) -> None:
        self.card = card
        self.network = network.eval()

    @property
    def skeleton(self) -> Skeleton:
        return self.card.skeleton

    @classmethod
    @abstractmethod
    def untrained(cls, card: ModelCard) -> Self:
        """A model of the shape that the card describes, ready to take its weights."""

    @abstractmethod
    def predict(self, footage: Footage, person_at: tuple[float, float] | None = None) -> Poses:
        """Joints for every frame. ``person_at`` is a full-frame pixel on the person to follow."""

    @classmethod
    def describe(cls, skeleton: Skeleton, settings: dict[str, Any]) -> ModelCard:
        return ModelCard(method=cls.method, skeleton=skeleton, settings=settings)

    def save(self, folder: str | Path, overwrite: bool = False, half: bool = False) -> None:
        """Write the model's folder atomically. ``half`` stores float16, at half the size."""
        folder = Path(folder).resolve()
        check_destination(folder, overwrite)
        weights = {
            name: (tensor.half() if half and tensor.is_floating_point() else tensor).contiguous()
            for name, tensor in self.network.state_dict().items()
        }
        with atomic(folder) as draft:
            draft.mkdir()
            # save_file would make the file private to its owner, and hide a full disk in an error of its own.
            (draft / WEIGHTS).write_bytes(save(weights))
            (draft / CARD).write_text(self.card.model_dump_json(indent=1) + "\n", encoding="utf-8")


def checked_frames(footage: Footage, longest_side: int, person_at: tuple[float, float] | None) -> Iterator[Frame]:
    """The frames to predict on, decoded ahead. A point outside them is refused at once."""
    for frame in read_ahead(footage.frames(longest_side)):
        if frame.index == 0 and person_at is not None and not inside(np.array(person_at), frame.size):
            width, height = frame.size
            raise UnposedError(
                f"{footage.name}: {person_at[0]:g},{person_at[1]:g} is outside its {width} x {height} frame"
            )
        yield frame


def closing_notes(poses: Poses, footage: Footage, person_at: tuple[float, float] | None, company: bool) -> Poses:
    """Add what was wrong with the footage, and say so if nobody was found, or if the subject had ``company``."""
    if not poses.seen.any():
        place = "" if person_at is None else f" at {person_at[0]:g},{person_at[1]:g}"
        return poses.with_notes(*footage.notes, f"nobody was found{place}")
    if company:
        hint = "; --person-at X,Y chooses which" if person_at is None else ""
        poses = poses.with_notes(f"several people are in view, and one was followed{hint}")
    return poses.with_notes(*footage.notes)


def load_model(folder: str | Path | None = None) -> Model:
    """The model stored in a folder, or the packaged starter. No pickle is run."""
    folder = STARTER if folder is None else Path(folder)
    card = ModelCard.load(folder)
    if card.method not in METHODS:
        raise UnposedError(f"{folder / CARD}: unknown method {card.method!r}")
    module, name = METHODS[card.method].split(":")
    try:
        model: Model = getattr(import_module(module), name).untrained(card)
        model.network.load_state_dict(load_file(folder / WEIGHTS))
    except UnposedError as error:
        raise UnposedError(f"{folder / CARD}: {error}") from None
    except (OSError, SafetensorError, RuntimeError) as error:
        raise UnposedError(f"{folder / WEIGHTS}: cannot be loaded ({error})") from None
    return model
