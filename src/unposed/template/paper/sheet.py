"""One figure of where a model goes wrong under the paper's protocol."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from unposed.template.paper.protocol import Examination


def error_sheet(examination: Examination) -> Figure:
    """Errors by joint and by frame, reconstruction error against pose error, and the pictures."""
    pictures = {"Worst frames: predicted above, labelled below": examination.worst}
    if examination.reconstructions is not None:
        pictures["Frames, their partners, and their reconstructions"] = examination.reconstructions
    figure = Figure(figsize=(13, 4 + 4 * len(pictures)), layout="constrained")
    layout: list[Any] = [["joints", "frames", "redrawn"], *([title] * 3 for title in pictures)]
    axes = figure.subplot_mosaic(layout)

    joints, frames = examination.scores["by_joint"], examination.frames
    axes["joints"].barh(list(joints), [scores["pdj"] for scores in joints.values()])
    axes["joints"].set(xlabel="PDJ (%)", xlim=(0, 100), yinverted=True)
    axes["frames"].hist(frames["l2"].clip(0.3, 100), np.geomspace(0.3, 100, 60).tolist())
    axes["frames"].set(xlabel="A frame's L2 (% of the crop)", ylabel="Frames", xscale="log")
    axes["redrawn"].scatter(frames["reconstruction_error"], frames["l2"], s=4, alpha=0.4)
    axes["redrawn"].set(xlabel="Reconstruction error", ylabel="L2", visible=examination.reconstructions is not None)
    for title, picture in pictures.items():
        axes[title].imshow(picture)
        axes[title].set(title=title, xticks=[], yticks=[])
    return figure
