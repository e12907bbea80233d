"""The command line. Heavy imports wait until a command runs, so that help is instant."""

import atexit
import gc
import json
import logging
import math
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import click
import typer
from typer import Argument, Option

from unposed import LARGE, __version__
from unposed.errors import UnposedError
from unposed.export import Format

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)

# Kedro insists on finding a project's own commands under this name. There are none.
cli = click.Group("Unposed")

Inputs = Annotated[
    list[Path],
    Argument(
        metavar="VIDEO_OR_FOLDER...", help="Videos, folders of videos, or folders of numbered images.", readable=False
    ),
]


class Method(StrEnum):
    TEMPLATE = "template"
    PAPER = "paper"
    BIPOSELETS = "biposelets"


@app.callback(invoke_without_command=True)
def main(version: Annotated[bool, Option("--version", help="Show the version and exit.")] = False) -> None:
    """2D pose from your own video, with no pose labels."""
    if version:
        typer.echo(__version__)
        raise typer.Exit


@app.command()
def predict(
    inputs: Inputs,
    out: Annotated[Path, Option(metavar="DIR", help="Where to write <clip>.csv and report.html.")],
    model: Annotated[Path | None, Option(metavar="DIR", help="A trained model. By default, the starter.")] = None,
    large: Annotated[bool, Option("--large", help="Use the slower model for clutter. It downloads DINOv2.")] = False,
    overlay: Annotated[bool, Option("--overlay", help="Also write the video with its skeleton drawn.")] = False,
    angles: Annotated[bool, Option("--angles", help="Also write joint angles.")] = False,
    person_at: Annotated[str | None, Option(metavar="X,Y", help="A pixel on the person to follow.")] = None,
    formats: Annotated[
        list[Format] | None, Option("--format", case_sensitive=False, help="Also write this format.")
    ] = None,
) -> None:
    """Find one person's joints in every frame. Finished clips are skipped on a rerun."""
    if large and model is not None:
        raise typer.BadParameter("give this or --model, and not both", param_hint="--large")
    point = None if person_at is None else _point(person_at)
    with _plain_messages():
        # Importing torch inspects every module that is already loaded, so it goes first.
        import torch  # noqa: F401

        from unposed.jobs.prediction import predict_folder

        outputs = [*map(str, formats or []), *["angles"] * angles, *["overlay"] * overlay]
        _fail_on(predict_folder(inputs, out, LARGE if large else model, outputs, point))


@app.command()
def train(
    inputs: Inputs,
    out: Annotated[Path, Option(metavar="DIR", help="The new model's folder.")],
    method: Annotated[Method, Option(case_sensitive=False, help="Only biposelets use labels.")] = Method.TEMPLATE,
    minutes: Annotated[
        float | None, Option(metavar="N", help="Train for this long, not for a set number of steps.")
    ] = None,
    large: Annotated[bool, Option("--large", help="Learn from the large model. It downloads DINOv2 once.")] = False,
    template: Annotated[Path | None, Option(metavar="FILE", help="Learn another body from its template.")] = None,
    labels: Annotated[Path | None, Option(metavar="FILE", help="Plain CSV, COCO or DeepLabCut labels.")] = None,
    settings: Annotated[Path | None, Option(metavar="FILE", help="A YAML file of the method's settings.")] = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace a model that is already in DIR.")] = False,
) -> None:
    """Train a model on your videos. An interrupted run resumes."""
    with _plain_messages():
        from unposed.jobs.training import Request, train_model

        request = Request(inputs, out, str(method), minutes, large, template, labels, settings, overwrite)
        _fail_on(train_model(request)[1])


@app.command()
def evaluate(
    predictions: Annotated[Path, Argument(metavar="PREDICTIONS_DIR", help="A folder of <clip>.csv files.")],
    labels: Annotated[Path | None, Argument(metavar="[LABELS]", help="Plain CSV, COCO or DeepLabCut labels.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print every measure as one JSON object.")] = False,
    report: Annotated[Path | None, Option(metavar="FILE", help="Also write an HTML report with the scores.")] = None,
) -> None:
    """Score predictions, against labels if there are any."""
    with _plain_messages():
        from unposed import api
        from unposed.evaluation.scores import score_table

        scores = api.evaluate(predictions, labels)
        if report is not None:
            from unposed.jobs.reporting import report_folder

            report_folder(predictions, report, scores)
        typer.echo(json.dumps(scores, allow_nan=False) if as_json else score_table(scores))


def run() -> None:
    """The ``unposed`` program."""
    # Importing torch makes a million objects. Collecting them as they come, and freeing them at exit, takes a second.
    gc.set_threshold(200_000)
    status = 1

    @atexit.register  # before any library's handler, so that it runs after them all
    def leave() -> None:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)

    try:
        app(prog_name="unposed")
    except SystemExit as done:
        status = int(done.code or 0)
        raise


def _point(text: str) -> tuple[float, float]:
    try:
        x, y = map(float, text.split(","))
    except ValueError:
        x = y = math.nan
    if not math.isfinite(x + y):
        raise typer.BadParameter(f"{text!r} is not two numbers, such as 320,240", param_hint="--person-at")
    return x, y


def _fail_on(problems: Sequence[str]) -> None:
    for problem in problems:
        typer.echo(f"Error: {problem}", err=True)
    if problems:
        raise typer.Exit(1)


@contextmanager
def _plain_messages() -> Iterator[None]:
    """Log to standard error, and turn bad input into a message and an exit status."""
    logger, handler = logging.getLogger("unposed"), logging.StreamHandler()
    level = logger.level
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield
    except (UnposedError, OSError) as error:
        _fail_on([str(error)])
    except KeyboardInterrupt:
        typer.echo("Interrupted. Run the same command to carry on.", err=True)
        raise typer.Exit(130) from None
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
