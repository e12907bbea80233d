"""Line charts as plain numbers, for the report's template to draw as SVG."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

WIDTH, HEIGHT = 480, 150
_BUCKETS = 300


@dataclass(frozen=True)
class Chart:
    title: str
    x_label: str
    x_range: tuple[float, float]
    y_range: tuple[float, float]
    paths: dict[str, str]  # SVG path data by series name, within WIDTH x HEIGHT


def line_chart(
    x_label: str,
    x: np.ndarray,
    title: str,
    series: Mapping[str, np.ndarray],
    y_range: tuple[float, float] | None = None,
) -> Chart | None:
    """A chart of series (points,) with gaps at NaN, or None if there is nothing to draw."""
    series = {name: y for name, y in series.items() if np.isfinite(y).any()}
    if not series or len(x) < 2:
        return None
    values = np.concatenate(list(series.values()))
    low, high = y_range or (float(np.nanmin(values)), float(np.nanmax(values)))
    across = WIDTH * (x - x[0]) / ((x[-1] - x[0]) or 1)
    paths = {name: _path(across, HEIGHT * (high - y) / ((high - low) or 1)) for name, y in series.items()}
    return Chart(title, x_label, (float(x[0]), float(x[-1])), (low, high), paths)


def _path(x: np.ndarray, y: np.ndarray) -> str:
    if len(x) > 2 * _BUCKETS:
        # Keeping each bucket's extremes, and not a sample, leaves every spike visible.
        starts = np.linspace(0, len(x), _BUCKETS, endpoint=False).astype(int)
        x, y = (
            np.repeat(x[starts], 2),
            np.column_stack([np.fmin.reduceat(y, starts), np.fmax.reduceat(y, starts)]).ravel(),
        )
    known = np.isfinite(x + y)
    joined = np.concatenate([[False], known[:-1]])
    return "".join(
        f"{'L' if join else 'M'}{a:.1f} {b:.1f}" for a, b, join in zip(x[known], y[known], joined[known], strict=True)
    )
