"""Labelled clips of painted figures, so that the supervised method runs with no dataset."""

import numpy as np

from unposed.sources.labelled_clips import LabelledClip, neighbours
from unposed.template.body import human
from unposed.template.figures.animation import Animation, Scene
from unposed.training.checkpoints import fingerprint
from unposed.video.frames import Pictures

TRAINING_SEEDS, TEST_SEEDS = range(64), range(1000, 1006)
_FRAMES = 20


def generated_clips(seeds: range) -> list[LabelledClip]:
    """One clip for each seed, each with its own figure, clothes and background."""
    clips = []
    for seed in seeds:
        scene = Scene(_FRAMES, (256, 192), fps=12, height=0.72, yaw=(-25 + seed * 17 % 50,) * 2, seed=seed)
        animation = Animation(scene)
        poses, name = animation.poses, f"generated-{seed:04d}"
        footage = Pictures(animation, scene.fps, name)
        signature = fingerprint(human(), scene, animation.paint(0))
        clips.append(
            LabelledClip(
                name, signature, footage, poses.skeleton.joints, np.arange(_FRAMES), poses.xy, neighbours(_FRAMES)
            )
        )
    return clips
