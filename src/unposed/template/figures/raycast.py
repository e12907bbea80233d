"""A small ray caster for tapered capsules.

Camera coordinates have x right, y down and z away from the camera, which sits at the origin.
A point lands on pixel ``focal * (x, y) / z + principal``.
"""

from dataclasses import dataclass

import cv2
import numba
import numpy as np

from unposed.template.figures.chance import Random, smooth_noise
from unposed.template.figures.textures import TILE, tiles
from unposed.template.figures.wardrobe import (
    FOLD_DEPTH,
    FOLD_TILE,
    PATTERN_SCALE,
    PATTERN_TILE,
    SHINE,
    Individual,
)

FAR = 1e6
SAMPLES = 2  # rays per pixel along each axis


@dataclass(frozen=True)
class Lens:
    """A pinhole camera's picture: ``size`` is (width, height), and the rest is in pixels."""

    size: tuple[int, int]
    focal: float
    principal: np.ndarray

    def project(self, points: np.ndarray) -> np.ndarray:
        """(..., 3) camera coordinates to (..., 2) pixels."""
        return self.focal * points[..., :2] / points[..., 2:] + self.principal


@dataclass(frozen=True)
class Light:
    """One lamp and the room's glow, which ``tint`` (3,) colours.

    ``ripple`` (TILE, TILE, 2) bends rays, so outlines are uneven.
    """

    direction: np.ndarray
    ambient: float
    shadow: float
    ripple: np.ndarray
    tint: np.ndarray

    @classmethod
    def draw(cls, rng: Random) -> "Light":
        direction = np.array([rng.normal(0, 0.7), rng.normal(-0.6, 0.5), rng.normal(-0.6, 0.5)])
        cells = int(rng.integers(8, 24))
        ripple = smooth_noise(rng, (cells, 2 * cells), (TILE, 2 * TILE)).reshape(2, TILE, TILE)
        ripple = np.ascontiguousarray(ripple.transpose(1, 2, 0)) * np.float32(rng.uniform(0, 0.0035))
        tint = np.exp(rng.normal(0, 0.1) * np.array([1, 0, -1]) + rng.normal(0, 0.03, 3))
        return cls(direction / np.linalg.norm(direction), rng.uniform(0.15, 0.9), rng.uniform(0, 0.22), ripple, tint)


def render(
    individual: Individual, positions: np.ndarray, rotations: np.ndarray, lens: Lens, light: Light
) -> tuple[np.ndarray, np.ndarray]:
    """Draw a body whose pivots have these positions (P, 3) and rotations (P, 3, 3) before the camera.

    Returns premultiplied RGBA (height, width, 4) uint8, and depth (height, width), ``FAR`` where empty.
    """
    turned = rotations[individual.pivots]
    ends = positions[individual.pivots, None] + individual.ends @ turned.transpose(0, 2, 1)
    # Each shape is intersected in its own frame, where its cross-section is round.
    to_shape = turned.transpose(0, 2, 1) / individual.stretch[:, :, None]
    eyes = -(to_shape @ ends[:, 0, :, None])[..., 0]
    axes = (individual.ends[:, 1] - individual.ends[:, 0]) / individual.stretch

    width, height = lens.size
    fine = Lens((width * SAMPLES, height * SAMPLES), lens.focal * SAMPLES, (lens.principal + 0.5) * SAMPLES - 0.5)
    unit = fine.focal / positions[0, 2]  # pixels per body height
    reach = individual.radii * individual.stretch.max(axis=1, keepdims=True)
    margin = (1.06 * fine.focal * reach / ends[..., 2] + 0.004 * unit)[..., None]
    centres = fine.project(ends)
    corners = np.hstack([(centres - margin).min(axis=1), (centres + margin).max(axis=1) + 1])
    boxes = np.clip(corners, 0, fine.size * 2).astype(np.int64)

    root = fine.project(positions[0])
    geometry = (to_shape, eyes, axes, individual.radii)
    rays = _rays(boxes, fine.size, fine.focal, fine.principal, root, unit, light.ripple)
    depth, owners = _intersect(rays, boxes, *geometry)
    lighting = (light.direction, light.ambient, light.tint, light.shadow)
    colours = _shade(rays, depth, owners, *geometry, individual.paints, tiles(), *lighting, unit)
    return cv2.resize(colours, lens.size, interpolation=cv2.INTER_AREA), depth[::SAMPLES, ::SAMPLES]


@numba.njit(cache=True, fastmath=True)
def _rays(
    boxes: np.ndarray,
    size: tuple[int, int],
    focal: float,
    principal: np.ndarray,
    root: np.ndarray,
    unit: float,
    ripple: np.ndarray,
) -> np.ndarray:
    """(2, height, width): x and y of each ray at z = 1, set only round the shapes."""
    rays = np.empty((2, size[1], size[0]))
    step = 0.9 * TILE / unit
    for row in range(boxes[:, 1].min(), boxes[:, 3].max()):
        tile_row = int((row - root[1]) * step + 64 * TILE) & (TILE - 1)
        for column in range(boxes[:, 0].min(), boxes[:, 2].max()):
            tile_column = int((column - root[0]) * step + 64 * TILE) & (TILE - 1)
            rays[0, row, column] = (column - principal[0] + unit * ripple[tile_row, tile_column, 0]) / focal
            rays[1, row, column] = (row - principal[1] + unit * ripple[tile_row, tile_column, 1]) / focal
    return rays


@numba.njit(cache=True, fastmath=True, error_model="numpy", inline="always")
def _entry(a: float, half_b: float, c: float) -> float:
    """Where a t^2 + 2 half_b t + c turns negative, or ``FAR``."""
    discriminant = half_b * half_b - a * c
    return (-half_b - np.sqrt(abs(discriminant))) / a if discriminant > 0 else FAR


@numba.njit(cache=True, fastmath=True, error_model="numpy")
def _intersect(
    rays: np.ndarray, boxes: np.ndarray, to_shape: np.ndarray, eyes: np.ndarray, axes: np.ndarray, radii: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The depth of the nearest surface along each ray, and which shape it belongs to.

    A capsule is the union of the balls with centre ``s * axis`` and radius ``r + s * taper`` for s in
    0..1. Its surface is the two end balls and the cone that envelops them all; each is a quadratic.
    """
    depth = np.full(rays.shape[1:], FAR, dtype=np.float32)
    owners = np.full(rays.shape[1:], -1, dtype=np.int32)
    for shape in range(len(boxes)):
        (m00, m01, m02), (m10, m11, m12), (m20, m21, m22) = to_shape[shape, 0], to_shape[shape, 1], to_shape[shape, 2]
        ex, ey, ez = eyes[shape]
        ax, ay, az = axes[shape]
        radius, end_radius = radii[shape]
        taper = end_radius - radius
        span = ax * ax + ay * ay + az * az - taper * taper
        per_span = 1 / span if span > 1e-9 else 0.0
        eye_along = ex * ax + ey * ay + ez * az + radius * taper
        start_gap = ex * ex + ey * ey + ez * ez - radius * radius
        end_gap = (ex - ax) ** 2 + (ey - ay) ** 2 + (ez - az) ** 2 - end_radius * end_radius
        left, top, right, bottom = boxes[shape]
        for row in range(top, bottom):
            xs, ys = rays[0, row, left:right], rays[1, row, left:right]
            nearest, owner = depth[row, left:right], owners[row, left:right]
            for column in range(right - left):
                x, y = xs[column], ys[column]
                dx, dy, dz = m00 * x + m01 * y + m02, m10 * x + m11 * y + m12, m20 * x + m21 * y + m22
                square = dx * dx + dy * dy + dz * dz
                to_eye = dx * ex + dy * ey + dz * ez
                along = dx * ax + dy * ay + dz * az
                hit = min(_entry(square, to_eye, start_gap), _entry(square, to_eye - along, end_gap))
                cone = _entry(
                    square - along * along * per_span,
                    to_eye - along * eye_along * per_span,
                    start_gap - eye_along * eye_along * per_span,
                )
                share = (eye_along + cone * along) * per_span
                hit = min(hit, cone if (share > 0) & (share < 1) else FAR)
                closer = hit < nearest[column]
                owner[column] = shape if closer else owner[column]
                nearest[column] = hit if closer else nearest[column]
    return depth, owners


@numba.njit(cache=True, fastmath=True, error_model="numpy")
def _shade(
    rays: np.ndarray,
    depth: np.ndarray,
    owners: np.ndarray,
    to_shape: np.ndarray,
    eyes: np.ndarray,
    axes: np.ndarray,
    radii: np.ndarray,
    paints: np.ndarray,
    bank: np.ndarray,
    lamp: np.ndarray,
    ambient: float,
    tint: np.ndarray,
    shadow: float,
    unit: float,
) -> np.ndarray:
    height, width = depth.shape
    colours = np.zeros((height, width, 4), dtype=np.uint8)
    hop = max(1, int(0.014 * unit))
    for row in range(height):
        for column in range(width):
            s = owners[row, column]
            if s < 0:
                continue
            z = depth[row, column]
            x, y = rays[0, row, column] * z, rays[1, row, column] * z
            px = eyes[s, 0] + to_shape[s, 0, 0] * x + to_shape[s, 0, 1] * y + to_shape[s, 0, 2] * z
            py = eyes[s, 1] + to_shape[s, 1, 0] * x + to_shape[s, 1, 1] * y + to_shape[s, 1, 2] * z
            pz = eyes[s, 2] + to_shape[s, 2, 0] * x + to_shape[s, 2, 1] * y + to_shape[s, 2, 2] * z
            ax, ay, az = axes[s, 0], axes[s, 1], axes[s, 2]
            taper = radii[s, 1] - radii[s, 0]
            span = max(ax * ax + ay * ay + az * az - taper * taper, 1e-9)
            share = min(max((px * ax + py * ay + pz * az + radii[s, 0] * taper) / span, 0.0), 1.0)
            ox, oy, oz = px - share * ax, py - share * ay, pz - share * az
            nx = to_shape[s, 0, 0] * ox + to_shape[s, 1, 0] * oy + to_shape[s, 2, 0] * oz
            ny = to_shape[s, 0, 1] * ox + to_shape[s, 1, 1] * oy + to_shape[s, 2, 1] * oz
            nz = to_shape[s, 0, 2] * ox + to_shape[s, 1, 2] * oy + to_shape[s, 2, 2] * oz
            facing = (nx * lamp[0] + ny * lamp[1] + nz * lamp[2]) / np.sqrt(nx * nx + ny * ny + nz * nz)
            # Where the surface is unbroken, its slope over a wider span hides the seams between shapes.
            across = depth[row, min(column + hop, width - 1)] - depth[row, max(column - hop, 0)]
            down = depth[min(row + hop, height - 1), column] - depth[max(row - hop, 0), column]
            run = 2 * hop / unit
            slope = np.sqrt(across * across + down * down + run * run)
            if slope < 2.5 * run:
                facing += 0.75 * ((across * lamp[0] + down * lamp[1] - run * lamp[2]) / slope - facing)

            across, scale = px + 0.8 * pz, paints[s, PATTERN_SCALE]
            pattern = bank[
                0,
                int(paints[s, PATTERN_TILE]),
                int(py * scale + 4096) & (TILE - 1),
                int(across * scale + 4096) & (TILE - 1),
            ]
            folds = (
                paints[s, FOLD_DEPTH]
                * bank[
                    1,
                    int(paints[s, FOLD_TILE]),
                    int(py * 230 + 4096 + 7 * s) & (TILE - 1),
                    int(across * 230 + 4128) & (TILE - 1),
                ]
            )
            lit, direct = 1 + folds, (1.05 + 0.35 * (1 - ambient) - ambient) * max(0.8 * facing + 0.2, 0.0)
            # Whatever is nearer, a little way towards the lamp, casts a shadow here.
            for reach in (-0.008, 0.012, 0.028, 0.05):
                shaded_row = min(max(int(row + reach * unit * lamp[1]), 0), height - 1)
                shaded_column = min(max(int(column + reach * unit * lamp[0]), 0), width - 1)
                if depth[shaded_row, shaded_column] < z - 0.025 - 0.5 * reach:
                    lit *= 1 - shadow
            glint = paints[s, SHINE] * max(facing, 0.0) ** 8 + 0.08 * folds
            for channel in range(3):
                albedo = paints[s, channel] + pattern * (paints[s, 3 + channel] - paints[s, channel])
                colours[row, column, channel] = min(
                    max(255 * (albedo * lit * (ambient * tint[channel] + direct) + glint), 0.0), 255.0
                )
            colours[row, column, 3] = 255
    return colours
