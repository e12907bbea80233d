"""Dressing a template: which shapes one individual has, how thick they are, and their paint."""

from dataclasses import dataclass

import numpy as np

from unposed.template.body import twin
from unposed.template.figures.chance import Random, any_colours, log_uniform, pick
from unposed.template.figures.rig import MIRROR, Rig
from unposed.template.figures.textures import TILES

# Columns of a paint: two RGB colours, then these.
PATTERN_TILE, PATTERN_SCALE, FOLD_TILE, FOLD_DEPTH, SHINE = range(6, 11)


@dataclass(frozen=True)
class Individual:
    """One body and its clothes. Shapes are in their pivots' coordinates, in body heights."""

    lengths: np.ndarray  # (pivots,)
    pivots: np.ndarray  # (shapes,)
    ends: np.ndarray  # (shapes, 2, 3)
    radii: np.ndarray  # (shapes, 2)
    stretch: np.ndarray  # (shapes, 3)
    paints: np.ndarray  # (shapes, 11)


class Wardrobe:
    """Draws individuals of one template."""

    def __init__(self, rig: Rig) -> None:
        self.rig = rig
        template = rig.template
        placed = []
        for shape in template.shapes:
            ends = np.array([shape.start, shape.to or shape.start], dtype=float)
            placed.append((shape, shape.at, ends))
            if shape.both or twin(shape.at) != shape.at:
                placed.append((shape, twin(shape.at), ends * MIRROR))
        self._shapes = [shape for shape, _, _ in placed]
        self._pivots = np.array([rig.names.index(pivot) for _, pivot, _ in placed])
        self._ends = np.array([ends for _, _, ends in placed])
        self._radii = np.array([shape.radii for shape in self._shapes])
        self._stretch = np.array([shape.stretch for shape in self._shapes], dtype=float)
        self._bulk = np.array([shape.bulk for shape in self._shapes])
        self._loose = np.array([shape.loose for shape in self._shapes])
        self._paints = np.array([list(template.paints).index(shape.paint) for shape in self._shapes])

    def draw(self, rng: Random) -> Individual:
        template = self.rig.template
        styles = {pick(rng, choice) for choice in template.styles}
        worn = np.array(
            [
                (not shape.when or not styles.isdisjoint(shape.when)) and styles.isdisjoint(shape.unless)
                for shape in self._shapes
            ]
        )
        thinnest, thickest = template.girth
        girth = rng.triangular(thinnest, min(max(1.0, thinnest), thickest), thickest + 1e-9)
        thickness = (1 + (girth - 1) * self._bulk) * (1 + rng.random() * self._loose)
        lengths = self.rig.draw_lengths(rng)
        return Individual(
            lengths=lengths,
            pivots=self._pivots[worn],
            ends=(self._ends * lengths[self._pivots, None, None])[worn],
            radii=(self._radii * (thickness * lengths[self._pivots] ** 0.7)[:, None])[worn],
            stretch=self._stretch[worn],
            paints=self._mix_paints(rng)[self._paints[worn]],
        )

    def _mix_paints(self, rng: Random) -> np.ndarray:
        template = self.rig.template
        mixed: dict[str, np.ndarray] = {}
        spare = any_colours(rng, 2 * len(template.paints)).reshape(-1, 2, 3)
        for (name, paint), (colour, second) in zip(template.paints.items(), spare, strict=True):
            if paint.like and (model := pick(rng, {"": 1 - sum(paint.like.values()), **paint.like})):
                mixed[name] = mixed[model]
                continue
            if rng.random() >= paint.any_colour:
                palette = template.palettes[paint.palette]
                colour = np.array(palette[int(rng.random() * len(palette))]) / 255
                colour *= rng.uniform(0.85, 1.12) + rng.normal(0, 0.03, 3)
            if rng.random() >= paint.patterned:
                second = colour
            pattern = (int(rng.random() * TILES), log_uniform(rng, 120, 420))
            folds = (int(rng.random() * TILES), 0.4 * paint.folds * rng.random())
            mixed[name] = np.array([*colour, *second, *pattern, *folds, paint.shine * rng.random()])
        return np.array(list(mixed.values()))
