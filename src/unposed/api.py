"""The functions that ``import unposed`` offers."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from unposed.errors import UnposedError
from unposed.evaluation.scores import Scores, score
from unposed.poses import Poses
from unposed.results import Results
from unposed.sources.labels import read_labels
from unposed.video.frames import Footage, Pictures

if TYPE_CHECKING:
    from unposed.models import Model

log = logging.getLogger(__name__)

Location = str | Path


def predict(
    source: Location | np.ndarray | Iterable[np.ndarray],
    model: "Model | Location | None" = None,
    *,
    person_at: tuple[float, float] | None = None,
    fps: float = 30.0,
) -> Poses:
    """One person's joints in every frame of a clip.

    ``source`` is a video file, a folder of numbered images, or RGB uint8 frames (height, width, 3) at
    ``fps``. ``model`` defaults to the starter, and may be ``unposed.LARGE``. ``person_at`` is an (x, y) pixel on the
    person to follow.
    """
    from unposed.models import Model, load_model

    model = model if isinstance(model, Model) else load_model(model)
    footage: Footage
    if isinstance(source, str | Path):
        from unposed.video.decode import open_footage

        footage = open_footage(Path(source))
    else:
        once = isinstance(source, Iterator) and model.reads_twice
        footage = Pictures([np.array(frame) for frame in source] if once else source, fps)
    poses = model.predict(footage, person_at)
    for note in poses.notes:
        log.warning("%s: %s", footage.name, note)
    return poses


def train(
    sources: Location | Iterable[Location],
    out: Location,
    *,
    method: str = "template",
    minutes: float | None = None,
    large: bool = False,
    template: Location | None = None,
    labels: Location | None = None,
    settings: Location | Mapping[str, Any] | None = None,
    overwrite: bool = False,
) -> "Model":
    """Train on videos or folders of them, save the model in ``out``, and return it.

    The arguments are those of ``unposed train``. A clip that cannot be read is logged and left out.
    """
    from unposed.jobs.training import Request, train_model

    request = Request(
        [Path(source) for source in ([sources] if isinstance(sources, str | Path) else sources)],
        Path(out),
        method,
        minutes,
        large,
        None if template is None else Path(template),
        None if labels is None else Path(labels),
        Path(settings) if isinstance(settings, str) else settings,
        overwrite,
    )
    model, problems = train_model(request)
    for problem in problems:
        log.warning("%s", problem)
    return model


def evaluate(predictions: Location | Mapping[str, Poses], labels: Location | None = None) -> Scores:
    """The object that ``unposed evaluate --json`` prints, for a folder or for poses by clip name."""
    if isinstance(predictions, str | Path):
        folder = Path(predictions)
        if not folder.is_dir():
            raise UnposedError(f"{folder}: no such folder")
        results = Results(folder)
        names = [
            name for name in results if labels is None or results.path(name, "csv").resolve() != Path(labels).resolve()
        ]
        if not names:
            raise UnposedError(f"{folder}: holds no predictions (<clip>.csv)")
        predictions = {name: results[name] for name in names}
    return score(predictions, None if labels is None else read_labels(labels))


def read_poses(path: Location) -> Poses:
    """Read back one ``<clip>.csv`` that ``unposed predict`` wrote."""
    path = Path(path)
    try:
        return Results(path.parent)[path.stem]
    except KeyError:
        raise UnposedError(f"{path}: no such CSV file") from None
