"""Pictures of things that are not a body, though they stand where one would."""

from dataclasses import replace

import cv2
import numpy as np

from unposed.template.figures.chance import Random, log_uniform
from unposed.template.figures.framing import view_rotation
from unposed.template.figures.raycast import Lens, Light, render
from unposed.template.figures.rig import Rig
from unposed.template.figures.scenery import overlay, paint_capsules
from unposed.template.figures.wardrobe import Individual


def add_decoys(rng: Random, picture: np.ndarray, rig: Rig, individual: Individual) -> np.ndarray:
    """A square RGB picture with one object or a few alike, and at times a limb that belongs to nobody."""
    side = len(picture)
    layer = _paint_object(rng, (side, side), individual.paints)
    if rng.random() < 0.35:  # glass, which is dark at its edges
        rim = cv2.morphologyEx(layer[..., 3], cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        layer = cv2.convertScaleAbs(layer, alpha=rng.uniform(0.25, 0.7))
        layer[..., 3] = cv2.addWeighted(layer[..., 3], 1, rim, rng.uniform(0, 0.5), 0)
    scale, copies = log_uniform(rng, 0.4, 1.5), 1 if rng.random() < 0.65 else int(rng.integers(2, 5))
    for _ in range(copies):
        shift = side * ((1 - scale) / 2 + rng.normal(0, (0.05 if copies == 1 else 0.25, 0.05)))
        picture = overlay(picture, cv2.warpAffine(layer, np.column_stack([scale * np.eye(2), shift]), (side, side)))
    return overlay(picture, _paint_limb(rng, side, rig, individual)) if rng.random() < 0.3 else picture


def _paint_limb(rng: Random, side: int, rig: Rig, individual: Individual) -> np.ndarray:
    """Premultiplied RGBA of the end of one limb alone, from close by."""
    ends = np.setdiff1d(np.arange(len(rig.names)), rig.parents)
    end = rng.choice([end for end in ends if rig.names[end].startswith(("left_", "right_"))] or ends)
    kept = np.isin(individual.pivots, [end, rig.parents[end], rig.parents[rig.parents[end]]][: rng.integers(2, 4)])
    if not kept.any():
        return np.zeros((side, side, 4), dtype=np.uint8)
    limb = replace(individual, **{name: part[kept] for name, part in vars(individual).items() if name != "lengths"})
    positions, rotations = rig.pose(rig.draw_angles(rng, rig.draw_posture(rng)), individual.lengths)
    view = view_rotation(*rng.uniform(-1, 1, 3) * (180, 30, 120))
    lens = Lens((side, side), 3 * side * log_uniform(rng, 1.2, 5), side * rng.uniform(0.25, 0.7, 2))
    return render(limb, (positions - positions[end]) @ view.T + (0, 0, 3), view @ rotations, lens, Light.draw(rng))[0]


def _paint_object(rng: Random, size: tuple[int, int], paints: np.ndarray) -> np.ndarray:
    """Premultiplied RGBA of one object of a body's size: a bottle, a chair, a heap."""
    count = int(rng.integers(2, 7))
    kind = rng.random()
    ends = np.zeros((count, 2, 3))
    if kind < 0.45:  # turned on a lathe
        heights = np.sort(np.concatenate([[-0.35, 0.3], rng.uniform(-0.35, 0.3, count - 1)]))
        ends[..., 1] = np.column_stack([heights[:-1], heights[1:]])
        radii = np.sort(np.exp(rng.uniform(-3.8, -1.8, (count, 1))), axis=0)[:: 1 if rng.random() < 0.75 else -1]
    elif kind < 0.75:  # symmetric, like furniture
        starts = rng.uniform((0, -0.3, -0.1), (0.2, 0.3, 0.1), (count, 3))
        reaches = rng.normal(0, 0.25, (count, 3)) * np.eye(3)[rng.integers(2, size=count)] + rng.normal(
            0, 0.03, (count, 3)
        )
        ends = np.stack([starts, starts + reaches], axis=1)
        ends, radii = (
            np.concatenate([ends, ends * (-1, 1, 1)]),
            np.tile(np.exp(rng.uniform(-4.4, -2.4, (count, 1))), (2, 1)),
        )
    else:
        ends = rng.normal(0, (0.1, 0.17, 0.05), (count, 2, 3))
        radii = np.exp(rng.uniform(-3.8, -2, (count, 1)))
    ends = ends @ cv2.Rodrigues(rng.normal(0, (0.2, 0.4, 0.2)))[0]
    return paint_capsules(rng, size, paints[rng.integers(len(paints), size=3)], ends, radii)
