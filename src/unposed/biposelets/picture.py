"""A picture of the biposelets."""

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from unposed.biposelets.subposes import SubposeTree

_SHOWN = 24


def draw_biposelets(centroids: np.ndarray, tree: SubposeTree) -> Figure:
    """A row for each subpose and a column for each type, with a dot on the subpose's first point."""
    shown = centroids[:, :_SHOWN] / (2.2 * np.abs(centroids).max())
    subposes, types = shown.shape[:2]
    lines = shown + np.stack(np.meshgrid(np.arange(types), np.arange(subposes)), axis=-1)[:, :, None, None]
    figure = Figure(figsize=(2 + 0.55 * types, 1 + 0.55 * subposes), layout="constrained")
    axes = figure.subplots()
    for frame, (name, colour) in enumerate((("first frame", "#0072b2"), ("second frame", "#d55e00"))):
        strokes = lines[:, :, frame].reshape(subposes * types, -1, 2)
        axes.add_collection(LineCollection(list(strokes), colors=colour, label=name))
        axes.scatter(strokes[:, 0, 0], strokes[:, 0, 1], s=6, color=colour)
    axes.set_yticks(range(subposes), [name.replace("_", " ") for name in tree.subposes])
    axes.set(
        xlabel=f"Type ({types} of {centroids.shape[1]})",
        aspect="equal",
        xlim=(-0.5, types - 0.5),
        ylim=(subposes - 0.5, -0.5),
    )
    figure.legend(loc="outside upper right", ncols=2)
    return figure
