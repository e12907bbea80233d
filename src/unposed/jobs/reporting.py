"""The report of a run, with pictures taken from its clips."""

from collections.abc import Mapping, Sequence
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
    predictions: Mapping[str, Poses],
    sources: Mapping[str, Path | None],
    card: ModelCard | None = None,
    scores: Scores | None = None,
    problems: Sequence[str] = (),
) -> str:
    """One HTML page on the clips named in ``sources``. A clip with no source gets no pictures."""
    footage = {name: open_footage(path) if path else None for name, path in sources.items()}
    return render_report(predictions, footage, card, scores, problems)


def report_folder(folder: Path, target: Path, scores: Scores) -> None:
    """Write the report of predictions that are already in a folder."""
    results = Results(folder)
    sources = {name: results.source(name) for name in results}
    write_text(target, report(results, sources, scores=scores))
