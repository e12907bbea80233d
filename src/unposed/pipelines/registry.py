"""The project's pipelines by name."""

from kedro.pipeline import Pipeline

from unposed.biposelets.experiments import EXPERIMENTS
from unposed.pipelines import build_starter, human36m, train_biposelets, train_template


def register_pipelines() -> dict[str, Pipeline]:
    template, biposelets = train_template.create_pipeline(), train_biposelets.create_pipeline()
    return {
        "__default__": template + biposelets,
        "train_template": template,
        "train_biposelets": biposelets,
        "build_starter": build_starter.create_pipeline(),
        "human36m": human36m.create_pipeline(),
        **{f"thesis_{name}": train_biposelets.create_pipeline(name) for name in EXPERIMENTS},
    }
