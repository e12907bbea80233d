"""Predicting many clips into a folder, so that one bad clip or one killed run loses nothing else."""

import logging
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from unposed import __version__
from unposed.errors import UnposedError
from unposed.files import write_text
from unposed.jobs.reporting import REPORT, report
from unposed.models import Model, load_model
from unposed.poses import Poses
from unposed.results import Results
from unposed.training.checkpoints import fingerprint
from unposed.video.clips import Clip, find_clips, name_key
from unposed.video.decode import open_footage
from unposed.video.frames import Counted

log = logging.getLogger(__name__)


@dataclass
class Outcome:
    """The clips that were finished, under the names of their files, and a message for each failure.

    ``latest`` holds the last clip's poses, which saves reading them back.
    """

    clips: list[Clip] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    latest: dict[str, Poses] = field(default_factory=dict)

    @contextmanager
    def surviving(self, subject: object) -> Iterator[None]:
        """Note a failure of the block, and carry on."""
        try:
            yield
        except UnposedError as error:
            self.problems.append(str(error))
        except OSError as error:
            self.problems.append(
                f"{subject}: {error.strerror or error}" + (f" ({error.filename})" if error.filename else "")
            )


def ingest(inputs: Sequence[Path]) -> Outcome:
    """The clips in these files and folders that open, and a message for each that does not."""
    clips, problems = find_clips(inputs)
    outcome = Outcome([], problems)
    for clip in clips:
        with outcome.surviving(clip.path):
            next(open_footage(clip.path).frames())
            outcome.clips.append(clip)
    return outcome


def predict_clips(
    model: Model,
    clips: Sequence[Clip],
    results: Results,
    outputs: Collection[str] = (),
    person_at: tuple[float, float] | None = None,
) -> Outcome:
    """Write each clip's poses and ``outputs``, skipping what an earlier run finished."""
    recipe = fingerprint(__version__, model.method, model.card.settings, model.skeleton, model.network, person_at)
    outcome = Outcome()
    reserved = {name_key(clip.name) for clip in clips}
    for given in clips:
        with outcome.surviving(given.path):
            reserved.discard(name_key(given.name))
            clip = results.claim(given, reserved)
            reserved.add(name_key(clip.name))
            poses = results.finished(clip, recipe)
            state = "already done"
            if poses is None:
                poses = model.predict(Counted(open_footage(clip.path), clip.name), person_at)
                results.store(clip, poses, recipe)
                state = "written"
            results.export(clip, poses, outputs)
            outcome.clips.append(clip)
            outcome.latest = {clip.name: poses}
            log.info("%s: %d frames, %s (%s)", clip.path, len(poses), state, results.path(clip.name, "csv").name)
            for note in poses.notes:
                log.warning("%s: %s", clip.path, note)
    return outcome


def predict_folder(
    inputs: Sequence[Path],
    out: Path,
    model_folder: Path | None = None,
    outputs: Collection[str] = (),
    person_at: tuple[float, float] | None = None,
) -> list[str]:
    """All of ``unposed predict``: find the clips, predict them, and report. Returns the problems met."""
    clips, problems = find_clips(inputs)
    if not clips:
        return problems
    model, results = load_model(model_folder), Results(out)
    out.mkdir(parents=True, exist_ok=True)
    outcome = predict_clips(model, clips, results, outputs, person_at)
    if outcome.clips:
        with outcome.surviving(out / REPORT):
            shown = (
                (clip.name, outcome.latest.get(clip.name) or results[clip.name], clip.path) for clip in outcome.clips
            )
            write_text(out / REPORT, report(shown, model.card, problems=problems + outcome.problems))
            log.info("Report: %s", out / REPORT)
    return problems + outcome.problems
