"""The report of a run, with pictures taken from its clips."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from unposed.evaluation.report import render_report
from unposed.evaluation.scores import Scores
from unposed.files import write_text
from unposed.model_card import ModelCard
from unposed.poses import Poses
from unposed.results import Results
from unposed.video.decode import open_footage

REPORT = "report.html"


def report(
    clips: Iterable[tuple[str, Poses, Path | None]],
    card: ModelCard | None = None,
    scores: Scores | None = None,
    problems: Sequence[str] = (),
) -> str:
    """One HTML page on these names, poses and sources. A clip with no source gets no pictures."""
    opened = ((name, poses, open_footage(source) if source else None) for name, poses, source in clips)
    return render_report(opened, card, scores, problems)


def report_folder(folder: Path, target: Path, scores: Scores) -> None:
    """Write the report of predictions that are already in a folder."""
    results = Results(folder)
    write_text(target, report(((name, poses, results.source(name)) for name, poses in results.items()), scores=scores))
