"""Training pictures: a posed, dressed figure before a background, with its exact joints."""

from collections.abc import Sequence

import cv2
import numpy as np

from unposed.template.body import Template
from unposed.template.figures.chance import Random, any_colours, log_uniform, pick
from unposed.template.figures.raycast import Lens, Light, render
from unposed.template.figures.rig import Rig
from unposed.template.figures.scenery import overlay, paint_background, paint_decoy, paint_props
from unposed.template.figures.sensor import as_depth, degrade
from unposed.template.figures.wardrobe import Wardrobe
from unposed.video.crops import PADDING

# What the tracker shows the network: a followed body, one cut off by the frame, and its searches.
FRAMINGS = {"followed": 53, "cut_off": 20, "distant": 11, "close": 3, "empty": 6, "decoy": 7}
FIGURES_PER_BACKGROUND = 4


def view_rotation(yaw: float, pitch: float, roll: float) -> np.ndarray:
    """(3, 3) from body to camera coordinates. At 0 degrees the body is upright and faces the camera."""
    about_x, about_y, about_z = (cv2.Rodrigues(turn)[0] for turn in np.diag(np.radians([pitch, yaw, roll])))
    return about_z @ np.diag([1.0, -1.0, -1.0]) @ about_x @ about_y


class Painter:
    """Paints figures of one template."""

    def __init__(self, template: Template) -> None:
        self.rig = Rig(template)
        self.wardrobe = Wardrobe(self.rig)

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
        for index in range(count):
            if index % FIGURES_PER_BACKGROUND == 0:
                scene = self._paint_scene(rng, 3 * side // 2)
            source = backdrops[int(rng.integers(len(backdrops)))] if backdrops and rng.random() < 0.5 else scene
            background = _look_around(rng, source, side)
            pictures[index], joints[index], whole_figure = self._paint_one(rng, background, bystander)
            bystander = bystander if whole_figure is None else whole_figure
        return pictures, joints

    def _paint_scene(self, rng: Random, side: int) -> np.ndarray:
        scene = paint_background(rng, (side, side))
        if rng.random() < 0.6:
            props = paint_props(rng, (side, side), self.wardrobe.draw(rng).paints, int(rng.integers(2, 14)))
            scene = overlay(scene, props)
        return scene

    def _paint_one(
        self, rng: Random, picture: np.ndarray, bystander: np.ndarray | None
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray | None]:
        side = len(picture)
        framing = pick(rng, FRAMINGS)
        window = _draw_window(rng, side)
        if framing in ("empty", "decoy"):
            picture = _look_around(rng, picture, side) if rng.random() < 0.5 else picture
            if framing == "decoy":
                picture = overlay(picture, paint_decoy(rng, (side, side), self.wardrobe.draw(rng).paints))
            return _show(degrade(rng, picture), window), np.full((len(self.rig.joints), 2), np.nan), None

        individual = self.wardrobe.draw(rng)
        posture = self.rig.draw_posture(rng)
        positions, rotations = self.rig.pose(self.rig.draw_angles(rng, posture), individual.lengths)
        depth_camera = rng.random() < 0.08
        view = _draw_view(rng, frontal=0.75 if depth_camera else 0.5)
        positions = (positions - positions.mean(axis=0)) @ view.T + (0, 0, log_uniform(rng, 1.4, 7))
        lens, window = _frame(rng, framing, positions[self.rig.joints], side, window)
        layer, depth = render(individual, positions, view @ rotations, lens, Light.draw(rng))
        joints = lens.project(positions[self.rig.joints])

        if depth_camera:
            picture = as_depth(rng, np.ascontiguousarray(layer[..., 3]), depth, picture)
        else:
            if bystander is not None and framing in ("followed", "cut_off") and rng.random() < 0.2:
                picture = overlay(picture, _stand_aside(rng, bystander))
            if rng.random() < 0.45:
                picture = _cast_shadow(rng, picture, layer, joints[:, 1].max())
            if rng.random() < 0.2:
                layer = _blur_extremities(rng, layer, joints)
            picture = overlay(picture, layer)
            if rng.random() < 0.08:
                picture = overlay(picture, paint_props(rng, (side, side), individual.paints, 2))
            if rng.random() < 0.1:
                cover(rng, picture)
        joints[((joints < window[:2] - 0.5) | (joints > window[2:] - 0.5)).any(axis=1)] = np.nan
        return _show(degrade(rng, picture), window), joints, layer if framing == "followed" else None


def cover(rng: Random, picture: np.ndarray) -> None:
    """Hide part of a square picture behind a plain box, in place."""
    box = (rng.uniform(0.1, 0.9, 2) * len(picture), rng.uniform(0.06, 0.3, 2) * len(picture), rng.normal(0, 25))
    corners = cv2.boxPoints((box[0].tolist(), box[1].tolist(), box[2])).astype(np.int32)
    cv2.fillConvexPoly(picture, corners, (255 * any_colours(rng, 1, 0.5)[0]).tolist(), cv2.LINE_AA)


def _draw_view(rng: Random, frontal: float) -> np.ndarray:
    yaw = rng.normal(0, 25) if rng.random() < frontal else rng.uniform(-180, 180)
    pitch = rng.normal(5, 9) if rng.random() < 0.8 else rng.uniform(-15, 60)
    return view_rotation(yaw, pitch, rng.normal(0, 3 if rng.random() < 0.75 else 22))


def _draw_window(rng: Random, side: int) -> np.ndarray:
    """(left, top, right, bottom) of the part of a crop that lies inside the video's frame."""
    trims = (rng.random(4) < 0.12) * rng.uniform(0, 0.3, 4) * side
    return np.round(np.array([0, 0, side, side]) + trims * (1, 1, -1, -1))


def _frame(rng: Random, framing: str, joints: np.ndarray, side: int, window: np.ndarray) -> tuple[Lens, np.ndarray]:
    """Aim the camera at ``joints`` (J, 3). Returns the lens and the window, which a cut narrows."""
    flat = joints[:, :2] / joints[:, 2:]
    low, high = flat.min(axis=0), flat.max(axis=0)
    body = max((high - low).max(), 0.45 / joints[:, 2].mean())
    edge = pick(rng, {"bottom": 0.8, "left": 0.08, "right": 0.08, "top": 0.04})
    axis, far_end = int(edge in ("top", "bottom")), edge in ("bottom", "right")
    if framing == "cut_off":
        kept = rng.uniform(0.3, 0.92) * (high - low)[axis]
        if far_end:
            high[axis] = low[axis] + kept
        else:
            low[axis] = high[axis] - kept
    extent = max((high - low).max(), 0.4 * body)
    fill = {"distant": log_uniform(rng, 0.2, 0.55), "close": rng.uniform(0.9, 1.7)}.get(framing) or rng.triangular(
        0.45, 0.72, 1.0
    )
    focal = fill * side / extent
    if framing in ("distant", "close"):
        centre = rng.uniform(window[:2] + 0.1 * side, window[2:] - 0.1 * side)
    else:
        centre = side * (0.5 + rng.normal(0, 0.04, 2))
    principal = centre - focal * (low + high) / 2
    if framing == "followed":
        # The frame's edge may come close to a followed body, but does not cut it.
        window = np.round(
            np.hstack(
                [
                    np.minimum(window[:2], focal * low + principal - 3),
                    np.maximum(window[2:], focal * high + principal + 3),
                ]
            )
        )
    elif framing == "cut_off":
        window = window.copy()
        window[axis + 2 * far_end] = np.round(focal * (high if far_end else low)[axis] + principal[axis])
    return Lens((side, side), focal, principal), np.clip(window, 0, side)


def _show(picture: np.ndarray, window: np.ndarray) -> np.ndarray:
    left, top, right, bottom = window.astype(int)
    picture[:top] = picture[bottom:] = picture[:, :left] = picture[:, right:] = PADDING
    return picture


def _look_around(rng: Random, scene: np.ndarray, side: int) -> np.ndarray:
    """A random square view of a scene, recoloured a little."""
    height, width = scene.shape[:2]
    zoom = side / min(height, width) * log_uniform(rng, 1, 2.2)
    centre = (rng.uniform(0.3, 0.7) * width, rng.uniform(0.3, 0.7) * height)
    matrix = cv2.getRotationMatrix2D(centre, rng.normal(0, 2 if rng.random() < 0.7 else 25), zoom)
    matrix[:, 2] += side / 2 - np.array(centre)
    if rng.random() < 0.5:
        matrix[0] = (0, 0, side) - matrix[0]
    view = cv2.warpAffine(scene, matrix, (side, side), borderMode=cv2.BORDER_REFLECT)
    return cv2.transform(view, np.eye(3) * log_uniform(rng, 0.7, 1.3) + rng.normal(0, 0.04, (3, 3)))


def _stand_aside(rng: Random, layer: np.ndarray) -> np.ndarray:
    side = len(layer)
    scale = rng.uniform(0.35, 1.05)
    shift = side * np.array([rng.uniform(0.24, 0.5) * (1 if rng.random() < 0.5 else -1), rng.normal(-0.05, 0.1)])
    return cv2.warpAffine(layer, np.column_stack([scale * np.eye(2), (1 - scale) * side / 2 + shift]), (side, side))


def _blur_extremities(rng: Random, layer: np.ndarray, joints: np.ndarray) -> np.ndarray:
    """Motion blur round some of the joints that lie far from the body's middle, as those move fastest."""
    side = len(layer)
    reach = np.linalg.norm(joints - joints.mean(axis=0), axis=1)
    moving: np.ndarray = np.zeros((side, side), dtype=np.float32)
    for x, y in joints[(reach > 0.4 * reach.max()) & (rng.random(len(joints)) < 0.5)].clip(-side, 2 * side):
        cv2.circle(moving, (round(x), round(y)), round(0.3 * min(reach.max(), side)), (1.0,), -1)
    moving = cv2.blur(moving, (9, 9))
    streak = np.zeros((7, 7), dtype=np.float32)
    x, y = rng.integers(7, size=2).tolist()
    cv2.line(streak, (x, y), (6 - x, 6 - y), (1.0,))
    return cv2.blendLinear(cv2.filter2D(layer, -1, streak / streak.sum()), layer, moving, 1 - moving)


def _cast_shadow(rng: Random, picture: np.ndarray, layer: np.ndarray, ground: float) -> np.ndarray:
    side = len(picture)
    if rng.random() < 0.5:  # on a wall behind
        matrix = np.column_stack([np.eye(2), rng.normal(0, 0.05 * side, 2)])
    else:
        lean, squash = rng.normal(0, 0.8), rng.uniform(-0.3, 0.4)
        matrix = np.array([[1, lean, -lean * ground], [0, squash, (1 - squash) * ground + 0.03 * side]])
    softness = int(rng.integers(2, 10))
    shadow = cv2.blur(cv2.warpAffine(layer[..., 3], matrix, (side, side)), (softness, softness))
    light = cv2.convertScaleAbs(shadow, alpha=-rng.uniform(0.1, 0.6), beta=255)
    return cv2.multiply(picture, cv2.cvtColor(light, cv2.COLOR_GRAY2RGB), scale=1 / 255)
