"""Training pictures: a posed, dressed figure before a background, with its exact joints."""

from collections.abc import Sequence

import cv2
import numpy as np

from unposed.template.body import Template
from unposed.template.figures import effects
from unposed.template.figures.chance import Random, pick
from unposed.template.figures.decoys import add_decoys
from unposed.template.figures.framing import FRAMINGS, aim, draw_view, draw_window, stand_back
from unposed.template.figures.raycast import Light, render
from unposed.template.figures.rig import Rig
from unposed.template.figures.scenery import overlay, paint_background, paint_props, paint_room
from unposed.template.figures.sensor import as_depth, degrade, in_false_colour
from unposed.template.figures.wardrobe import Wardrobe

_FIGURES_PER_SCENE = 4


class Painter:
    """Paints figures of one template."""

    def __init__(self, template: Template) -> None:
        self.rig = Rig(template)
        self.wardrobe = Wardrobe(self.rig)
        ends = np.bincount(template.skeleton.pair_indices(template.skeleton.bones).ravel())
        self._extremities = np.flatnonzero(ends <= max(1, ends.min()))

    def paint(
        self, rng: Random, count: int, side: int, backdrops: Sequence[np.ndarray] = ()
    ) -> tuple[np.ndarray, np.ndarray]:
        """Pictures (count, side, side, 3) RGB uint8, and joints (count, joints, 2) in their pixels.

        A joint that is outside the picture is NaN; one that is merely hidden keeps its place.
        ``backdrops`` are RGB pictures with nobody in them, used for half of the backgrounds.
        """
        pictures = np.empty((count, side, side, 3), dtype=np.uint8)
        joints = np.empty((count, len(self.rig.joints), 2), dtype=np.float32)
        bystander = None
        scenes: list[np.ndarray] = []
        for index in range(count):
            if index % _FIGURES_PER_SCENE == 0:
                scenes.append(self._paint_scene(rng, 3 * side // 2, scenes))
            source = backdrops[int(rng.integers(len(backdrops)))] if backdrops and rng.random() < 0.5 else scenes[-1]
            background = effects.look_around(rng, source, side)
            spare = scenes[rng.integers(len(scenes))]
            pictures[index], joints[index], whole_figure = self._paint_one(rng, background, spare, bystander)
            bystander = bystander if whole_figure is None else whole_figure
        return pictures, joints

    def _paint_scene(self, rng: Random, side: int, earlier: list[np.ndarray]) -> np.ndarray:
        scene = paint_background(rng, (side, side))
        if earlier and rng.random() < 0.55:
            scene = paint_room(rng, scene, earlier)
        if rng.random() < 0.6:
            props = paint_props(rng, (side, side), self.wardrobe.draw(rng).paints, int(rng.integers(2, 14)))
            scene = overlay(scene, props)
        return scene

    def _paint_one(
        self, rng: Random, picture: np.ndarray, spare_scene: np.ndarray, bystander: np.ndarray | None
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray | None]:
        """The picture, its joints, and the figure's layer if it is whole and so fit to stand by in another."""
        side = len(picture)
        framing = pick(rng, FRAMINGS)
        window = draw_window(rng, side)
        individual = self.wardrobe.draw(rng)
        # Against a plain wall anything stands out, so that is where objects are most often mistaken.
        if rng.random() < (0.3 if framing == "decoy" else 0.1):
            picture = effects.plain_wall(picture)
        if framing in ("empty", "decoy"):
            picture = effects.look_around(rng, picture, side) if rng.random() < 0.5 else picture
            if framing == "decoy":
                picture = add_decoys(rng, picture, self.rig, individual)
            picture = self._veil(rng, picture, spare_scene)
            return effects.fill_outside(degrade(rng, picture), window), np.full((len(self.rig.joints), 2), np.nan), None

        angles = self.rig.draw_angles(rng, self.rig.draw_posture(rng))
        positions, rotations = self.rig.pose(angles, individual.lengths)
        depth_camera = rng.random() < 0.08
        view = draw_view(rng, frontal=0.75 if depth_camera else 0.45)
        positions = stand_back(rng, framing, positions @ view.T)
        lens, window = aim(rng, framing, positions[self.rig.joints], side, window)
        layer, depth = render(individual, positions, view @ rotations, lens, Light.draw(rng))
        joints = lens.project(positions[self.rig.joints])
        outside = ((joints < window[:2] - 0.5) | (joints > window[2:] - 0.5)).any(axis=1)

        if depth_camera:
            picture = as_depth(rng, np.ascontiguousarray(layer[..., 3]), depth, picture)
            picture = in_false_colour(rng, picture) if rng.random() < 0.15 else picture
        else:
            company = bystander if framing in ("followed", "cut_off") else None
            for _ in range(2):
                if company is not None and rng.random() < 0.12:
                    picture = overlay(picture, effects.stand_aside(rng, company, in_front=False))
            picture = self._compose(rng, picture, layer, joints, spare_scene, individual.paints)
            if company is not None and rng.random() < 0.035:
                picture = overlay(picture, effects.stand_aside(rng, company, in_front=True))
            if framing == "cut_off" and rng.random() < 0.25:  # by a desk or a wall, and not by the frame
                picture = effects.fill_outside(picture, window, effects.look_around(rng, spare_scene, side))
                window = np.array([0, 0, side, side])
        joints[outside] = np.nan
        return effects.fill_outside(degrade(rng, picture), window), joints, layer if framing == "followed" else None

    def _compose(
        self,
        rng: Random,
        picture: np.ndarray,
        layer: np.ndarray,
        joints: np.ndarray,
        spare_scene: np.ndarray,
        paints: np.ndarray,
    ) -> np.ndarray:
        """Put a figure's layer into a picture, with its shadow and whatever is in front of it."""
        side = len(picture)
        if rng.random() < 0.45:
            picture = effects.cast_shadow(rng, picture, layer, joints[:, 1].max())
        if rng.random() < 0.2:
            layer = effects.blur_extremities(rng, layer, joints)
        picture = overlay(picture, layer)
        if rng.random() < 0.08:
            picture = overlay(picture, paint_props(rng, (side, side), paints, 2))
        if rng.random() < 0.15:
            pattern = effects.look_around(rng, spare_scene, side) if rng.random() < 0.65 else None
            held = joints[rng.choice(self._extremities)].clip(0, side) if rng.random() < 0.5 else None
            effects.cover(rng, picture, pattern, held)
        return self._veil(rng, picture, spare_scene)

    def _veil(self, rng: Random, picture: np.ndarray, spare_scene: np.ndarray) -> np.ndarray:
        """What lies over a whole picture. Empty ones get it too, or it would come to mean a body."""
        side = len(picture)
        if rng.random() < 0.04:
            effects.bar(rng, picture)
        if rng.random() < 0.04:  # a reflection, in glass or water
            shine = rng.uniform(0.15, 0.45)
            picture = cv2.addWeighted(picture, 1 - shine, effects.look_around(rng, spare_scene, side), shine, 0)
        if rng.random() < 0.05:
            picture = effects.smear(rng, picture, 0.025)
        if rng.random() < 0.02:
            picture = in_false_colour(rng, picture)
        return effects.dapple(rng, picture) if rng.random() < 0.4 else picture
