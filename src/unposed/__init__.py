"""2D pose from your own video, with no pose labels."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from unposed.errors import UnposedError

__version__ = "0.6.0"
__all__ = [
    "LARGE",
    "Model",
    "Poses",
    "UnposedError",
    "evaluate",
    "load_model",
    "plot",
    "predict",
    "read_poses",
    "train",
]

LARGE = Path(__file__).parent / "large"  # the folder of the slower model, built on DINOv2

if TYPE_CHECKING:
    from unposed.api import evaluate, predict, read_poses, train
    from unposed.evaluation.plots import plot
    from unposed.models import Model, load_model
    from unposed.poses import Poses

_HOMES = {"Model": "models", "load_model": "models", "Poses": "poses", "plot": "evaluation.plots"}


def __getattr__(name: str) -> Any:
    """Import on first use, so that ``unposed --help`` does not wait for torch."""
    if name not in __all__:
        raise AttributeError(f"module 'unposed' has no attribute {name!r}")
    return getattr(import_module(f"unposed.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__
