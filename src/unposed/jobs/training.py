"""All of ``unposed train``: check the request, train by its method, and save the model with a report."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from unposed.errors import UnposedError
from unposed.files import remove, write_text
from unposed.model_card import check_destination
from unposed.models import Model
from unposed.template import recipes
from unposed.template.body import Template, human
from unposed.template.model import load_large, load_starter
from unposed.template.paper.settings import PaperSettings
from unposed.template.paper.train import train_paper
from unposed.template.settings import AdaptationSettings, StarterSettings
from unposed.template.starter import train_starter
from unposed.training.loop import processes
from unposed.video.clips import Clip
from unposed.video.store import FrameStore

if TYPE_CHECKING:
    from unposed.biposelets.settings import BiposeletSettings

log = logging.getLogger(__name__)

Chosen = TypeVar("Chosen", AdaptationSettings, PaperSettings, "BiposeletSettings")

_NEW_BODY_STEPS = 2500
_NEW_BODY_SHARE = 0.8  # of --minutes, spent on figures when there is no starter
_REPORTED_CLIPS, _REPORTED_FRAMES = 3, 300


@dataclass(frozen=True)
class Request:
    """The arguments of ``unposed train``."""

    inputs: Sequence[Path]
    out: Path
    method: str = "template"
    minutes: float | None = None
    large: bool = False
    template: Path | None = None
    labels: Path | None = None
    settings: Path | Mapping[str, Any] | None = None
    overwrite: bool = False

    @property
    def work(self) -> Path:
        """Tracks, crops and checkpoints, kept beside the model until it is saved."""
        out = self.out.resolve()
        return out.with_name(f".{out.name}.work")

    def read_settings(self, kind: type[Chosen], share: float = 1.0) -> Chosen:
        """The method's settings, given this share of the minutes."""
        settings = (
            kind.read(self.settings) if isinstance(self.settings, Path) else kind.parse(dict(self.settings or {}))
        )
        return (
            settings
            if self.minutes is None
            else settings.changed({"loop": {"minutes": share * self.minutes}}, "--minutes")
        )

    def check(self) -> None:
        if self.method not in _METHODS:
            raise UnposedError(f"Unknown method {self.method!r}; choose from {', '.join(_METHODS)}.")
        if self.method == "biposelets" and self.labels is None:
            raise UnposedError("Biposelets learn from labels, so they need --labels FILE.")
        if self.method != "biposelets" and self.labels is not None:
            raise UnposedError(f"The {self.method} method uses no labels. To train on them, add --method biposelets.")
        if self.method != "template" and self.template is not None:
            raise UnposedError("--template is only for the template method.")
        if self.method == "biposelets" and self.large:
            raise UnposedError("--large is not for biposelets, which learn from labels.")
        check_destination(self.out, self.overwrite)


def train_model(request: Request) -> tuple[Model, list[str]]:
    """The saved model, and a message for each input that had to be left out."""
    request.check()
    problems: list[str] = []
    try:
        model, clips = _METHODS[request.method](request, problems)
    except UnposedError as error:
        raise UnposedError("\n".join([*problems, str(error)])) from None
    processes().wait_for_everyone()
    if processes().is_main_process:
        model.save(request.out, request.overwrite)
        remove(request.work)
        log.info("Model: %s", request.out)
        if clips:
            _write_report(model, clips, request.out, problems)
    return model, problems


def _readable_clips(request: Request, problems: list[str]) -> list[Clip]:
    from unposed.jobs.prediction import ingest

    outcome = ingest(request.inputs)
    problems += outcome.problems
    if not outcome.clips:
        raise UnposedError("There is no readable clip to train on.")
    return outcome.clips


def _from_template(request: Request, problems: list[str]) -> tuple[Model, list[Clip]]:
    from unposed.jobs.prediction import predict_clips
    from unposed.results import Results

    template = human() if request.template is None else Template.read(request.template)
    starter = load_starter()
    new_body = template.skeleton != starter.skeleton
    recipe: recipes.Recipe = (
        request.read_settings(PaperSettings)
        if request.method == "paper"
        else request.read_settings(AdaptationSettings, 1 - _NEW_BODY_SHARE * new_body)
    )
    large = load_large(template.skeleton) if request.large else None
    clips = _readable_clips(request, problems)
    if new_body:
        minutes = request.minutes and _NEW_BODY_SHARE * request.minutes
        loop = {"steps": _NEW_BODY_STEPS, "minutes": minutes, "batch_size": 32, "seed": recipe.loop.seed}
        settings = StarterSettings.parse({"side": 96, "loop": loop})
        starter = train_starter(template, settings, request.work / "figures.safetensors", kin=starter.network)
    # The first process does the work, and the others then find it done.
    with processes().main_process_first():
        tracks = Results(request.work / "tracks")
        outcome = predict_clips(large or starter, clips, tracks)
        problems += outcome.problems
        store = recipes.plan_crops(outcome.clips, tracks, recipe).build(request.work / "crops")
    pairs = recipes.pair_crops(store, recipe)
    return recipes.train(
        starter, template, store, pairs, recipe, request.work / "checkpoint.safetensors"
    ), outcome.clips


def _by_paper(request: Request, problems: list[str]) -> tuple[Model, list[Clip]]:
    if len(request.inputs) != 1 or not FrameStore.is_in(request.inputs[0]):
        return _from_template(request, problems)
    store, recipe = FrameStore(request.inputs[0]), request.read_settings(PaperSettings)
    return train_paper(store, recipes.pair_crops(store, recipe), recipe, request.work / "checkpoint.safetensors"), []


def _from_labels(request: Request, problems: list[str]) -> tuple[Model, list[Clip]]:
    from unposed.biposelets.recipe import train_biposelets
    from unposed.biposelets.settings import BiposeletSettings
    from unposed.sources.labelled_clips import hold_out, label_clips
    from unposed.sources.labels import read_labels

    settings = request.read_settings(BiposeletSettings)
    labels = read_labels(request.labels or "")
    clips = _readable_clips(request, problems)
    dataset = hold_out(str(request.labels), label_clips(clips, labels, settings.tree.skeleton.joints))
    return train_biposelets(dataset, settings, request.work), clips


def _write_report(model: Model, clips: list[Clip], out: Path, problems: list[str]) -> None:
    from unposed.jobs.reporting import REPORT, report
    from unposed.video.decode import open_footage
    from unposed.video.frames import Counted

    shown = []
    for clip in clips[:: max(1, len(clips) // _REPORTED_CLIPS)][:_REPORTED_CLIPS]:
        poses = model.predict(Counted(open_footage(clip.path), clip.name, _REPORTED_FRAMES))
        if len(poses) == _REPORTED_FRAMES:
            poses = poses.with_notes(f"only the first {_REPORTED_FRAMES} frames are shown")
        shown.append((clip.name, poses, clip.path))
    write_text(out / REPORT, report(shown, model.card, problems=problems))
    log.info("Report: %s", out / REPORT)


_METHODS = {"template": _from_template, "paper": _by_paper, "biposelets": _from_labels}
