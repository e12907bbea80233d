"""The template file: one body's joints, proportions, joint limits, postures and paint."""

from functools import cache
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, model_validator

from unposed.config import Settings
from unposed.skeleton import Skeleton

BODIES = Path(__file__).parent / "bodies"

Vector = tuple[float, float, float]
Share = Annotated[float, Field(ge=0, le=1)]
Choice = Annotated[dict[str, PositiveFloat], Field(min_length=1)]
Angles = dict[Literal["bend", "toward", "spread", "twist"], tuple[float, float]]


class Pivot(Settings):
    """A point of the rig about which everything attached to it turns."""

    parent: str | None = None
    offset: Vector = (0, 0, 0)
    limits: Angles = {}
    length_deviation: Share | None = None  # of what hangs on it, in place of the template's


class Move(Settings):
    """Ranges of angles for some pivots, drawn together."""

    angles: dict[str, Angles]
    coupling: Share = 0
    mirrored: Share = 0
    alternating: bool = False


class Posture(Settings):
    """A whole-body pose: one move from each choice, later ones overriding earlier ones."""

    weight: PositiveFloat = 1
    choose: list[Choice]


class Paint(Settings):
    """How the colour and texture of a material are drawn."""

    palette: str
    any_colour: Share = 0
    patterned: Share = 0
    folds: Share = 0
    shine: Share = 0
    like: dict[str, Share] = {}


class Shape(Settings):
    """A tapered capsule fixed to a pivot; a ball if it has no ``to``."""

    at: str
    start: Vector = Field((0, 0, 0), alias="from")
    to: Vector | None = None
    radii: tuple[PositiveFloat, PositiveFloat]
    stretch: tuple[PositiveFloat, PositiveFloat, PositiveFloat] = (1, 1, 1)
    paint: str
    bulk: NonNegativeFloat = 1
    loose: NonNegativeFloat = 0
    both: bool = False
    when: list[str] = []
    unless: list[str] = []


class Template(Settings):
    """Everything that the painter knows about a kind of body."""

    skeleton: Skeleton
    length_deviation: Share = 0.05
    girth: tuple[PositiveFloat, PositiveFloat] = (0.9, 1.2)
    rig: Annotated[dict[str, Pivot], Field(min_length=1)]
    moves: dict[str, Move]
    postures: Annotated[dict[str, Posture], Field(min_length=1)]
    palettes: dict[str, Annotated[list[Vector], Field(min_length=1)]]
    paints: dict[str, Paint]
    styles: list[Choice] = []
    shapes: Annotated[list[Shape], Field(min_length=1)]

    @model_validator(mode="after")
    def _check_references(self) -> Self:
        def require(kind: str, used: set[str], known: set[str]) -> None:
            if unknown := used - known:
                raise ValueError(f"unknown {kind}: {', '.join(sorted(unknown))}")

        pivots: set[str] = set()
        for name, pivot in self.rig.items():
            if pivots or pivot.parent:
                require(f"parent of {name} (list parents first)", {str(pivot.parent)}, pivots)
            pivots |= {name, twin(name)}
        moved = {name for move in self.moves.values() for name in move.angles}
        chosen = {name for posture in self.postures.values() for choice in posture.choose for name in choice}
        worn = {style for shape in self.shapes for style in shape.when + shape.unless}
        require("pivot", {*self.skeleton.joints, *(shape.at for shape in self.shapes)}, pivots)
        require("pivot in a move", moved, set(self.rig))
        require("move", chosen, set(self.moves))
        require("style", worn, set().union(*self.styles))
        require("palette", {paint.palette for paint in self.paints.values()}, set(self.palettes))
        require("paint", {shape.paint for shape in self.shapes}, set(self.paints))
        for order, (name, paint) in enumerate(self.paints.items()):
            require(f"earlier paint for {name} to be like", set(paint.like), set(list(self.paints)[:order]))
        return self


def twin(name: str) -> str:
    """The right-hand twin of a ``left_`` pivot; any other pivot is its own twin."""
    return "right_" + name.removeprefix("left_") if name.startswith("left_") else name


@cache
def human() -> Template:
    """The packaged human template."""
    return Template.read(BODIES / "human.yml")
