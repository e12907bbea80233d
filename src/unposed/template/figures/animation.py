"""Smooth clips of one painted figure, with exact labels."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.interpolate import PchipInterpolator

from unposed.poses import Poses
from unposed.template.body import Template, human
from unposed.template.figures.framing import view_rotation
from unposed.template.figures.painter import Painter
from unposed.template.figures.raycast import Lens, Light, render
from unposed.template.figures.scenery import overlay, paint_background
from unposed.video.crops import inside

_DISTANCE = 4.0  # body heights from the camera
_SECONDS_PER_POSE = 0.8


@dataclass(frozen=True)
class Scene:
    """What a clip shows. The figure's root goes from ``start`` to ``end``, as shares of the frame's sides."""

    frames: int = 40
    size: tuple[int, int] = (320, 240)
    fps: float = 25.0
    height: float = 0.7  # of the body, as a share of the frame's
    start: tuple[float, float] = (0.5, 0.5)
    end: tuple[float, float] | None = None
    yaw: tuple[float, float] = (0.0, 0.0)  # degrees, at the start and the end
    posture: str | None = None  # the template's first, by default
    seed: int = 0  # of the body, its clothes and the background
    motion_seed: int = 0


class Animation:
    """One figure that moves through random poses. ``poses`` holds its true joints."""

    def __init__(self, scene: Scene, template: Template | None = None) -> None:
        template = template or human()
        painter = Painter(template)
        looks, motion = np.random.default_rng(scene.seed), np.random.default_rng([scene.seed, scene.motion_seed, 1])
        self.scene = scene
        self._individual = painter.wardrobe.draw(looks)
        self._light = Light.draw(looks)
        self._background = paint_background(looks, scene.size)

        times = np.arange(scene.frames) / scene.fps
        key_times = np.arange(2 + int(times[-1] / _SECONDS_PER_POSE)) * _SECONDS_PER_POSE
        keys = [painter.rig.draw_angles(motion, scene.posture or next(iter(template.postures))) for _ in key_times]
        # This spline never overshoots its key poses, so the joint limits hold between them too.
        angles = PchipInterpolator(key_times, np.array(keys))(times)
        roots = np.linspace(scene.start, scene.end or scene.start, scene.frames) * scene.size
        self._shots = []
        for frame_angles, root, yaw in zip(angles, roots, np.linspace(*scene.yaw, scene.frames), strict=True):
            positions, rotations = painter.rig.pose(frame_angles, self._individual.lengths)
            view = view_rotation(yaw, 4, 0)
            lens = Lens(scene.size, scene.height * scene.size[1] * _DISTANCE, root)
            self._shots.append((positions @ view.T + (0, 0, _DISTANCE), view @ rotations, lens))
        xy = np.array([lens.project(positions[painter.rig.joints]) for positions, _, lens in self._shots])
        seen = inside(xy, scene.size)
        self.poses = Poses(
            template.skeleton, times, np.where(seen[..., None], xy, np.nan), seen.astype(float), scene.size
        )

    def paint(self, frame: int, background: np.ndarray | None = None) -> np.ndarray:
        """One RGB uint8 frame. Another animation's frame can be the background, for a second figure."""
        layer, _ = render(self._individual, *self._shots[frame], self._light)
        return overlay(self._background if background is None else background, layer)

    def __iter__(self) -> Iterator[np.ndarray]:
        return map(self.paint, range(self.scene.frames))
