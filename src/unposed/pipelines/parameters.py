"""The shape of conf/*/parameters*.yml."""

from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import model_validator

from unposed.biposelets.experiments import settings_for
from unposed.biposelets.settings import BiposeletSettings
from unposed.config import Settings, merge
from unposed.template.body import Template, human
from unposed.template.paper.settings import PaperSettings
from unposed.template.recipes import Recipe
from unposed.template.settings import AdaptationSettings, StarterSettings

Raw = dict[str, Any]


class _WithBody(Settings):
    body: Path | None = None

    def read_template(self) -> Template:
        return human() if self.body is None else Template.read(self.body)


class TemplateParameters(_WithBody):
    recipe: Literal["default", "paper"] = "default"
    starter: Path | None = None
    large: bool = False
    adaptation: AdaptationSettings = AdaptationSettings()
    paper: PaperSettings = PaperSettings()

    @property
    def chosen(self) -> Recipe:
        return self.paper if self.recipe == "paper" else self.adaptation


class StarterParameters(_WithBody):
    training: StarterSettings = StarterSettings()


class Human36mParameters(Settings):
    all_takes: bool = False


class BiposeletParameters(Settings):
    """The settings in three groups, so that DVC does not retrain the network for a change to the other two."""

    dataset: Literal["generated", "own", "piw", "mpii", "human36m"] = "generated"
    training: Raw = {}
    svm: Raw = {}
    detection: Raw = {}

    @cached_property
    def settings(self) -> BiposeletSettings:
        return settings_for(self.dataset, merge(self.training, {"svm": self.svm, "detection": self.detection}))

    @model_validator(mode="after")
    def _check_settings(self) -> Self:
        self.settings.tree  # noqa: B018  (reading it validates it)
        return self


class Parameters(Settings):
    template: TemplateParameters = TemplateParameters()
    starter: StarterParameters = StarterParameters()
    human36m: Human36mParameters = Human36mParameters()
    biposelets: BiposeletParameters = BiposeletParameters()
