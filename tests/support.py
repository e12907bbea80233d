"""Generated clips and datasets, and ways to run and score the product as a user would."""

import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from unposed.cli import app
from unposed.evaluation import metrics
from unposed.poses import arrange, bounds, extent
from unposed.template.figures.animation import Animation, Scene
from unposed.video.encode import write_video

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the reference files in ../shared are not here")


@cache
def filmed(**scene):
    """(frames, true poses) of a generated clip."""
    animation = Animation(Scene(**{"frames": 20, "seed": 1, **scene}))
    return np.array(list(animation)), animation.poses


def save_clip(path, frames, fps=25.0):
    write_video(path, ((index / fps, frame) for index, frame in enumerate(frames)), fps)
    return path


def save_labels(path, poses_by_clip):
    """The plain label file for true poses."""
    tables = []
    for name, poses in poses_by_clip.items():
        table = poses.to_dataframe().filter(regex="frame|_x$|_y$")
        table[["box_x1", "box_y1", "box_x2", "box_y2"]] = boxes_round(poses.xy)
        tables.append(table.assign(clip=name))
    pd.concat(tables).to_csv(path, index=False)
    return path


def boxes_round(xy):
    low, high = bounds(xy)
    margin = 0.07 * extent(xy)[:, None]
    return np.hstack([low - margin, high + margin])


def pdj(poses, truth):
    true_xy = arrange(truth.xy, truth.skeleton.joints, poses.skeleton.joints)
    return metrics.pdj(metrics.errors(poses.xy, true_xy), boxes_round(truth.xy))


def unposed_cli(*arguments):
    """Run the command line in this process. A traceback fails the test."""
    return CliRunner().invoke(app, [str(argument) for argument in arguments], catch_exceptions=False)


def python(*arguments, **options):
    return subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, **options)
