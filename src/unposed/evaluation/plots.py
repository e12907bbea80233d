"""Matplotlib figures of poses and scores."""

from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure

from unposed.errors import UnposedError
from unposed.poses import Poses


def plot(poses: Poses, joints: Sequence[str] | None = None) -> Figure:
    """Each joint's x, y and confidence over time. By default, the joints at the ends of the skeleton."""
    skeleton = poses.skeleton
    ends = [name for name in skeleton.joints if sum(name in bone for bone in skeleton.bones) <= 1]
    if unknown := set(joints or ()) - set(skeleton.joints):
        raise UnposedError(f"no joint is named {min(unknown)}; there are {', '.join(skeleton.joints)}")
    figure = Figure(figsize=(9, 6), layout="constrained")
    across, down, sure = figure.subplots(3, sharex=True)
    for name in joints or ends or skeleton.joints:
        across.plot(poses.times, poses.joint(name)[:, 0], label=name)
        down.plot(poses.times, poses.joint(name)[:, 1])
        sure.plot(poses.times, poses.confidence[:, skeleton.joints.index(name)])
    across.set(ylabel="x (pixels)")
    down.set(ylabel="y (pixels)", yinverted=True)
    sure.set(ylabel="confidence", xlabel="seconds", ylim=(0, 1.02))
    figure.legend(loc="outside right upper")
    return figure


def plot_curves(curves: Mapping[str, Mapping[str, float]], x_label: str, y_label: str) -> Figure:
    """Named curves of rates in percent, each keyed by its thresholds as the scores are."""
    figure = Figure(figsize=(6.5, 4), layout="constrained")
    axes = figure.subplots()
    for name, curve in curves.items():
        axes.plot([float(threshold) for threshold in curve], list(curve.values()), label=name.replace("_", " "))
    axes.set(xlabel=x_label, ylabel=y_label, ylim=(0, 101))
    axes.grid(alpha=0.3)
    if curves:
        axes.legend()
    return figure
