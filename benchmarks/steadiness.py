"""What smoothing does: to the jitter of a still body, and to the moment and height of a quick gesture's peak.

Jitter is that of the stillest quarter of the joints. Peaks are compared with the true ones in generated clips,
which are the default, and with the unsmoothed track's in real clips.
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from common import show
from scipy.signal import find_peaks

import unposed
from unposed.poses import Poses, extent
from unposed.template.figures.animation import Animation, Scene
from unposed.template.model import TemplateModel, load_starter

_QUICK_SECONDS = 0.4  # the widest peak, at half of its height
_HIGH = 0.1  # the lowest peak, as a share of the body's extent


def generated_clips() -> Iterator[tuple[np.ndarray, Poses]]:
    """Six figures that stand still before a noisy camera, and the same six gesturing three times a second."""
    rng = np.random.default_rng(0)
    for seed in range(6):
        animation = Animation(Scene(frames=100, fps=10, seed=seed))
        pictures = np.array(list(animation))
        for frames in (np.zeros(100, int), np.arange(100)):
            noisy = np.clip(pictures[frames] + rng.normal(0, 5, pictures.shape), 0, 255).astype(np.uint8)
            yield noisy, replace(animation.poses, times=np.arange(100) / 30, xy=animation.poses.xy[frames])


def shake(poses: Poses) -> np.ndarray:
    """(joints,) root mean square of each joint's step between frames, in percent of the body's extent."""
    steps = np.linalg.norm(np.diff(poses.xy, axis=0), axis=-1)
    return 100 * np.sqrt(np.ma.masked_invalid(steps**2).mean(axis=0).filled(np.nan)) / np.nanmedian(extent(poses.xy))


def peaks(raw: Poses, smooth: Poses) -> Iterator[tuple[float, float]]:
    """For each quick peak of a wrist: by how many frames smoothing moves it, and the percent of its height kept."""
    body = np.nanmedian(extent(raw.xy))
    for wrist in ("left_wrist", "right_wrist"):
        for before, after in zip(*(np.hstack([p.joint(wrist), -p.joint(wrist)]).T for p in (raw, smooth)), strict=True):
            # One stray frame is no gesture.
            found, shape = find_peaks(before, prominence=_HIGH * body, width=(2.5, _QUICK_SECONDS * raw.fps))
            for peak, height, width in zip(found, shape["prominences"], shape["widths"], strict=True):
                near = slice(max(0, peak - round(width)), peak + round(width) + 1)
                if np.isfinite(before[near] + after[near]).all():
                    moved = _crest(after[near], height) - _crest(before[near], height)
                    yield abs(moved), 100 * (1 - (before[peak] - after[near].max()) / height)


def _crest(values: np.ndarray, height: float) -> float:
    """The middle, in frames, of the top fifth of a peak."""
    return float(np.average(np.arange(len(values)), weights=np.maximum(values - values.max() + height / 5, 0)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path, nargs="*")
    clips = parser.parse_args().clips
    starter = load_starter()
    settings = starter.settings.changed({"tracking": {"smooth": False, "mirror": "never"}}).model_dump()
    unsmoothed = TemplateModel(starter.card.model_copy(update={"settings": settings}), starter.network)
    shakes, gestures, unsmoothed_gestures = [], [], []
    for clip, truth in [(clip, None) for clip in clips] or generated_clips():
        raw, smooth = (unposed.predict(clip, model) for model in (unsmoothed, starter))
        shakes.append([shake(raw), shake(smooth)])
        gestures.extend(peaks(truth or raw, smooth))
        unsmoothed_gestures.extend(peaks(truth, raw) if truth else ())
    before, after = np.hstack(shakes)
    still = before + after <= np.nanpercentile(before + after, 25)
    moved, kept = np.array(gestures).T
    row = {
        "jitter, raw": np.median(before[still]),
        "smoothed": np.median(after[still]),
        "peaks": len(moved),
        "moved, median": np.median(moved),
        "% under a frame": 100 * (moved < 1).mean(),
        "height kept": np.median(kept),
    }
    if unsmoothed_gestures:
        row["% under a frame, raw"] = 100 * np.mean([moved < 1 for moved, _ in unsmoothed_gestures])
    show({"real" if clips else "generated": row}, 2)


if __name__ == "__main__":
    main()
