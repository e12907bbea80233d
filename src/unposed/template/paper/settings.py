"""Settings of the paper's recipe, and the rows of its Table 2."""

from typing import Annotated, Any, Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, field_validator, model_validator

from unposed.backbones import VGG16
from unposed.config import Settings, merge
from unposed.template.settings import Side
from unposed.training.budget import LoopSettings


class Variant(Settings):
    """Which of the paper's five changes to its baseline are made."""

    mse: bool = False
    arms_down: bool = False
    coarse_to_fine: bool = False
    flip: bool = False
    constrained: bool = False


ROWS = {
    "baseline": Variant(),
    "mse": Variant(mse=True),
    "arms_down": Variant(arms_down=True),
    "mse_arms_down": Variant(mse=True, arms_down=True),
    "mse_arms_down_flip": Variant(mse=True, arms_down=True, flip=True),
    "coarse_to_fine": Variant(mse=True, arms_down=True, coarse_to_fine=True),
    "full": Variant(mse=True, arms_down=True, coarse_to_fine=True, flip=True),
    "constrained": Variant(mse=True, arms_down=True, coarse_to_fine=True, flip=True, constrained=True),
}

PRESETS: dict[str, dict[str, Any]] = {
    "paper": {},
    # Learns in minutes on two cores. A few clips give so few pairs that one pairing would be memorised.
    "small": {
        "side": 32,
        "width": 16,
        "pairings": 40,
        "epochs": 0,
        "start_at_template": True,
        "learning_rate": 3e-4,
        "loop": {"steps": 1500, "batch_size": 32, "compile": "never"},
    },
}


class Architecture(Settings):
    """All that a stored model needs."""

    variant: Variant
    side: Side
    width: PositiveInt


class PaperSettings(Settings):
    """The defaults are the paper's. A ``preset`` changes the defaults, and ``variant`` changes the ``row``."""

    preset: Literal["paper", "small"] = "paper"
    row: str = "full"
    variant: dict[str, bool] = {}
    side: Side = 256
    width: PositiveInt = 32  # channels of the first layers
    start_at_template: bool = False  # rather than at PyTorch's random matrices
    pairings: PositiveInt = 1  # times that each group of crops is shuffled and paired
    epochs: Annotated[int, Field(ge=0)] = 50  # 0 leaves the budget to loop.steps
    loop: LoopSettings = LoopSettings(batch_size=48, compile="gpu")
    learning_rate: PositiveFloat = 1e-3
    anchor_weight: NonNegativeFloat = 0.5
    boundary_weight: NonNegativeFloat = 1.0
    perceptual_weights: str = VGG16  # a Hub name or a safetensors file
    piecemeal: bool = True  # on a CPU, take the perceptual loss a few pictures at a time: the same, and faster

    @model_validator(mode="before")
    @classmethod
    def _apply_preset(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        # Asking for a number of steps means that number, not 50 epochs.
        counted = {"epochs": 0} if isinstance(values.get("loop"), dict) and values["loop"].get("steps") else {}
        return merge(PRESETS.get(str(values.get("preset")), {}) | counted, values)

    @field_validator("row")
    @classmethod
    def _known_row(cls, row: str) -> str:
        if row not in ROWS:
            raise ValueError(f"choose from {', '.join(ROWS)}")
        return row

    @field_validator("variant")
    @classmethod
    def _known_changes(cls, changes: dict[str, bool]) -> dict[str, bool]:
        Variant.model_validate(changes)
        return changes

    @property
    def architecture(self) -> Architecture:
        return Architecture(variant=ROWS[self.row].changed(self.variant), side=self.side, width=self.width)
