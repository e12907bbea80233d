"""Settings of the biposelet method. The defaults are the light ones, and the preset ``paper`` is the thesis."""

from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from unposed.biposelets.subposes import SubposeTree
from unposed.config import Settings, merge
from unposed.training.budget import LoopSettings


class Detection(Settings):
    """How candidates are found in a pair, and joined into a sequence."""

    levels: tuple[PositiveFloat, ...] = (1.0,)  # zooms at which each pair is searched
    grid: PositiveInt = 2  # places per cell, along each axis, for the points that subposes share
    candidates: Annotated[int, Field(ge=1, le=1000)] = 24
    varied: bool = True  # spread the candidates over the places of the tree's leaves
    offsets: bool = True  # use them, if the network learnt them
    stitching: bool = True
    stitching_weight: PositiveFloat = 1.0  # of a candidate's cost against the distance between poses
    stitching_in_scales: bool = True  # measure that distance in the pair's scales, not in pixels


class Examples(Settings):
    """How many crops are cut from each training pair."""

    degrees: NonNegativeFloat = 20
    rotations: PositiveInt = 6
    shifts: NonNegativeInt = 1  # for each rotation and subpose; 0 is one crop, unshifted
    zoom: Annotated[float, Field(ge=1)] = 1.3  # the most by which a crop's side is changed, either way
    easy_negatives: NonNegativeInt = 5
    hard_negatives: NonNegativeInt = 0  # for each subpose. The light network's patches are full of them.
    per_empty_image: NonNegativeInt = 4
    recolour: bool = True


class SvmSettings(Settings):
    enabled: bool = True
    c: PositiveFloat = 0.002
    supervised: bool = True  # positives are right by the labels, and wrong poses are negatives
    least_unary: NonNegativeFloat = 0.005
    least_stiffness: PositiveFloat = 0.005
    gap: PositiveFloat = 0.05
    passes: PositiveInt = 3000
    cache_megabytes: PositiveFloat = 500


class Architecture(Settings):
    """All that a stored model needs."""

    tree: SubposeTree
    network: Literal["light", "vgg16"]
    types: PositiveInt
    flow: bool
    offsets: bool
    scale_factor: PositiveFloat
    detection: Detection


PRESETS: dict[str, dict[str, Any]] = {
    "light": {},
    "paper": {
        "network": "vgg16",
        "offsets": False,
        "types": 100,
        "restarts": 5,
        "most_pairs": 1_000_000,
        "most_clustered": 100_000_000,
        "labelled_crop": True,
        "learning_rate": 1e-4,
        "loop": {"steps": 256_000},
        "examples": {"degrees": 30, "rotations": 4, "shifts": 2, "zoom": 1, "recolour": False}
        | {"easy_negatives": 15, "hard_negatives": 3, "per_empty_image": 20},
        "svm": {"supervised": False, "least_unary": 0, "least_stiffness": 1e-10},
        "detection": {"levels": (1 / 1.12, 1, 1.12), "grid": 8, "candidates": 300, "varied": False}
        | {"stitching_weight": 200, "stitching_in_scales": False},
    },
}


class BiposeletSettings(Settings):
    preset: Literal["light", "paper"] = "light"
    subposes: str = "upper_body"  # whole_body, or a file
    network: Literal["light", "vgg16"] = "light"
    imagenet: bool = True
    flow: bool = True
    offsets: bool = True  # learn where each point lies off its centroid
    types: Annotated[int, Field(ge=1, le=1000)] = 24  # K, the biposelets of each subpose
    restarts: PositiveInt = 1  # of K-means
    most_clustered: PositiveInt = 20_000  # crops of each subpose
    most_pairs: PositiveInt = 4000
    scale_factor: PositiveFloat = 1.15
    labelled_crop: bool = False  # the thesis's protocol: test pairs are cropped and scaled by their labels
    learning_rate: PositiveFloat = 1.5e-3
    loop: LoopSettings = LoopSettings(steps=800, batch_size=16)
    examples: Examples = Examples()
    svm: SvmSettings = SvmSettings()
    detection: Detection = Detection()

    @model_validator(mode="before")
    @classmethod
    def _apply_preset(cls, values: Any) -> Any:
        return merge(PRESETS.get(str(values.get("preset")), {}), values) if isinstance(values, dict) else values

    @cached_property
    def tree(self) -> SubposeTree:
        return SubposeTree.named(self.subposes)

    @property
    def architecture(self) -> Architecture:
        return Architecture(**{name: getattr(self, name) for name in Architecture.model_fields})
