"""How long, and how, a training run goes."""

from typing import Literal

from pydantic import NonNegativeInt, PositiveFloat, PositiveInt

from unposed.config import Settings


class LoopSettings(Settings):
    """A budget of ``steps``; or of ``minutes``, which then takes its place."""

    steps: PositiveInt = 1000
    minutes: PositiveFloat | None = None
    batch_size: PositiveInt = 32  # over all processes
    seed: NonNegativeInt = 0
    mixed_precision: bool = True  # bfloat16, where the hardware has it
    channels_last: bool = True
    keep_memory: bool = True  # between steps
    compile: Literal["never", "gpu", "always"] = "never"  # with torch.compile, which can slow a CPU down
    workers: NonNegativeInt | None = None  # processes that prepare batches; by default, some with a GPU
    checkpoint_seconds: PositiveFloat = 30

    def share_done(self, step: int, seconds: float) -> float:
        return step / self.steps if self.minutes is None else seconds / (60 * self.minutes)
