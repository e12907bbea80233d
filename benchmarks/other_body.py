"""A four-legged template, learnt with no starter, and scored on generated clips of an animal dressed otherwise.

That animal is striped in colours that the template's palette lacks, and has a saddle, a mane and horns.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import yaml
from common import show

import unposed
from unposed.evaluation import metrics
from unposed.poses import bounds
from unposed.template.body import BODIES, Template
from unposed.template.figures.animation import Animation, Scene
from unposed.video.encode import write_video

TEMPLATE = BODIES / "quadruped.yml"
_COSTUME = """
palettes: {bright: [[235, 235, 60], [60, 150, 235], [225, 90, 170]]}
paints:
  coat: {palette: bright, patterned: 1, folds: 0.5}
  points: {palette: bright, folds: 0.4}
  tack: {palette: bright, any_colour: 1}
shapes:
  - {at: back, from: [0, 0, -0.05], to: [0, 0, 0.08], radii: [0.085, 0.085], stretch: [1.1, 1, 0.5], paint: tack}
  - {at: nape, from: [0, 0.04, -0.03], to: [0, 0.17, 0.09], radii: [0.03, 0.025], stretch: [0.5, 1, 1], paint: tack}
  - {at: head, from: [0.02, 0.04, 0.02], to: [0.07, 0.14, 0.03], radii: [0.012, 0.004], paint: tack, both: true}
"""


def dressed_animal() -> Template:
    values, costume = yaml.safe_load(TEMPLATE.read_bytes()), yaml.safe_load(_COSTUME)
    return Template.parse(
        values | {key: values[key] + new if key == "shapes" else values[key] | new for key, new in costume.items()}
    )


def film(seeds: range) -> list[Animation]:
    """Clips of 75 frames, in each of which the animal crosses the picture and turns through 70 degrees."""
    postures, animal = ("walking", "galloping", "standing"), dressed_animal()
    scenes = (
        Scene(
            75,
            height=0.65,
            start=(0.4, 0.45),
            end=(0.6, 0.45),
            yaw=(55 * seed, 55 * seed + 70),
            posture=postures[seed % 3],
            seed=seed,
        )
        for seed in seeds
    )
    return [Animation(scene, animal) for scene in scenes]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    minutes = parser.parse_args().minutes
    seen, unseen = film(range(6)), film(range(6, 12))
    with tempfile.TemporaryDirectory() as name:
        for number, clip in enumerate(seen):
            write_video(Path(name) / "clips" / f"{number}.mp4", zip(clip.poses.times, clip, strict=True))
        started = time.perf_counter()
        model = unposed.train(Path(name) / "clips", Path(name) / "model", template=TEMPLATE, minutes=minutes)
        print(f"Training took {time.perf_counter() - started:.0f} s.")
    rows = {}
    for title, clips in (("clips adapted to", seen), ("other clips", unseen)):
        truth = np.concatenate([clip.poses.xy for clip in clips])
        guess = np.concatenate([unposed.predict(clip, model, fps=clip.scene.fps).xy for clip in clips])
        named, swapped = (metrics.errors(xy, truth) for xy in (guess, guess[:, model.skeleton.mirror_order]))
        boxes = np.hstack(bounds(truth))
        rows[title] = {
            "PDJ": metrics.pdj(named, boxes),
            "under either name": metrics.pdj(np.fmin(named, swapped), boxes),
        }
    show(rows)


if __name__ == "__main__":
    main()
