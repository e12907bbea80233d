"""Rebuilding the packaged starter from painted figures."""

from pathlib import Path

from kedro.pipeline import Pipeline

from unposed.models import Model
from unposed.pipelines.parameters import Raw, StarterParameters
from unposed.pipelines.stages import staged
from unposed.template.starter import train_starter


def learn_from_figures(checkpoint: Path, parameters: Raw) -> Model:
    settings = StarterParameters.parse(parameters)
    return train_starter(settings.read_template(), settings.training, checkpoint)


def create_pipeline() -> Pipeline:
    return staged({"starter": [(learn_from_figures, ["starter_checkpoint", "params:starter"], "rebuilt_starter")]})
