"""Settings of the default recipe."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from unposed.config import Settings
from unposed.training.budget import LoopSettings

Side = Annotated[int, Field(ge=32, le=512, multiple_of=16)]
# Whether a crop is also read mirrored. Mirroring every other frame is free, and smoothing does the averaging.
Mirror = Literal["never", "alternate", "both"]


class StarterSettings(Settings):
    """Training on painted figures. The first ``early_steps`` use smaller, cheaper pictures."""

    loop: LoopSettings = LoopSettings(steps=37000, batch_size=64)
    learning_rate: PositiveFloat = 1.2e-3
    side: Side = 128
    early_side: Side = 96
    early_steps: NonNegativeInt = 12000
    large: bool = False  # train the large model, and not the starter
    imagenet: bool = True
    thaw: bool = False  # also train the ResNet's first stage
    showings: PositiveInt = 1  # of each figure; above 1, it is warped and recoloured each time
    oversize: Annotated[float, Field(ge=1, le=2)] = 1.25  # of a figure that is to be warped, so that it stays sharp


class TrackingSettings(Settings):
    """How a model follows its subject."""

    mirror: Mirror = "alternate"
    smooth: bool = True


class AdaptationSettings(Settings):
    """Adapting a starter to unlabelled clips."""

    loop: LoopSettings = LoopSettings(steps=400, batch_size=32)
    learning_rate: PositiveFloat = 3e-4
    frames: PositiveInt = 6000  # the most that are stored, over all clips
    pair_seconds: PositiveFloat = 0.1  # between the two frames of a pair
    least_confidence: Annotated[float, Field(gt=0, lt=1)] = 0.7  # for a joint to be taught
    guard: bool = True
