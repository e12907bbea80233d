"""The thesis's three experiments: their data, their settings and their published results."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from unposed.biposelets.settings import BiposeletSettings
from unposed.biposelets.subposes import SubposeTree
from unposed.config import merge
from unposed.evaluation.scores import Scores
from unposed.sources import flic, human36m, inria, mpii, piw
from unposed.sources.labelled_clips import Dataset, LabelledClip, neighbours
from unposed.video.decode import VideoFile
from unposed.video.frames import Selection

_THESIS: dict[str, dict[str, Any]] = {
    "piw": {"examples": {"hard_negatives": 10}},
    "mpii": {"scale_factor": 1.4, "examples": {"degrees": 35, "rotations": 5, "per_empty_image": 0}},
    "human36m": {"examples": {"rotations": 1, "shifts": 0, "easy_negatives": 3, "per_empty_image": 0}},
}
EXPERIMENTS = tuple(_THESIS)

# PCP at 0.3, 0.5 and 0.8 for upper arms and then lower arms.
PUBLISHED = {
    "piw": (59.46, 81.88, 90.17, 31.97, 52.25, 69.03),
    "mpii": (76.59, 87.44, 94.72, 69.21, 85.43, 94.28),
    "human36m": (38.06, 52.94, 64.17, 13.17, 26.44, 43.50),
}
# PCK for shoulders, elbows and wrists, by the key of the scores and the threshold.
PUBLISHED_PCK = {
    "piw": {("pck_by_kind", "20"): (82.68, 60.11, 52.19)},
    "mpii": {("pck_by_kind", "20"): (68.52, 67.06, 57.28)},
    "human36m": {
        ("pck_torso_by_kind", "0.1"): (41.39, 29.39, 9.83),
        ("pck_torso_by_kind", "0.2"): (57.94, 48.56, 26.28),
        ("pck_torso_by_kind", "0.3"): (65.56, 58.17, 39.67),
    },
}
_SAMPLED_EVERY, _KEPT_SHARE, _TEST_VIDEOS, _TEST_RUN = 10, 0.15, 60, 15


def settings_for(dataset: str, given: Mapping[str, Any]) -> BiposeletSettings:
    """The given settings, over those that suit the dataset."""
    suited = _THESIS.get(dataset, {}) if given.get("preset") == "paper" else {}
    # FLIC shows people who are not labelled, so no part of its frames is surely empty.
    suited = merge(suited, {"examples": {"easy_negatives": 0}}) if dataset == "piw" else suited
    return BiposeletSettings.parse(merge(suited, dict(given)))


def training_data(name: str, roots: Mapping[str, Path]) -> Dataset:
    """``roots`` holds the folders of flic, piw, mpii, human36m and inria."""
    to_points = SubposeTree.named("upper_body").derive
    if name == "piw":
        training, validation = flic.read_flic(roots["flic"], to_points)
    elif name == "mpii":
        training, validation = mpii.read_training(roots["mpii"], to_points)
    else:
        rng = np.random.default_rng(0)
        training, validation = (
            [_thinned(take, rng) for take in human36m.find_takes(roots["human36m"], subjects)]
            for subjects in ((1, 6, 7, 8, 11), (9,))
        )
    return Dataset(name, training, validation, inria.read_negatives(roots["inria"]))


def testing_data(name: str, roots: Mapping[str, Path]) -> list[LabelledClip]:
    if name != "human36m":
        return piw.read_piw(roots["piw"]) if name == "piw" else mpii.read_test(roots["mpii"])
    # The thesis did not publish its choice of videos and runs, so this one is drawn from a fixed seed.
    rng, takes = np.random.default_rng(0), human36m.find_takes(roots["human36m"], (5,))
    clips = []
    for take in (takes[number] for number in sorted(rng.permutation(len(takes))[:_TEST_VIDEOS])):
        xy = take.joints()
        sampled = np.arange(0, len(xy), _SAMPLED_EVERY)
        run = sampled[rng.integers(max(1, len(sampled) - _TEST_RUN + 1)) :][:_TEST_RUN]
        footage = Selection(VideoFile(take.video), run.tolist())
        clips.append(
            LabelledClip(
                take.name,
                take.signature(),
                footage,
                tuple(human36m.JOINTS),
                np.arange(len(run)),
                xy[run],
                neighbours(len(run)),
            )
        )
    return clips


def _thinned(take: human36m.Take, rng: np.random.Generator) -> LabelledClip:
    xy = take.joints()
    frames = np.arange(0, len(xy), _SAMPLED_EVERY)
    pairs = neighbours(len(frames))
    pairs = pairs[np.sort(rng.permutation(len(pairs))[: int(np.ceil(_KEPT_SHARE * len(pairs)))])]
    return LabelledClip(
        take.name, take.signature(), VideoFile(take.video), tuple(human36m.JOINTS), frames, xy[frames], pairs
    )


def beside_published(dataset: str, scores: Scores) -> pd.DataFrame:
    """The measured PCP and PCK, and the thesis's where it has them for this dataset."""

    def measured(*keys: str) -> Any:
        value: Any = scores
        for key in keys:
            value = (value or {}).get(key)
        return value

    limbs = [(limb, share) for limb in ("upper_arm", "lower_arm") for share in ("0.3", "0.5", "0.8")]
    rows = [
        (f"PCP@{share} {limb}", measured("pcp", limb, share), published)
        for (limb, share), published in zip(limbs, PUBLISHED.get(dataset, [np.nan] * 6), strict=True)
    ]
    for (key, threshold), figures in PUBLISHED_PCK.get(dataset, {}).items():
        rows += [
            (f"PCK@{threshold} {kind}", measured(key, kind, threshold), published)
            for kind, published in zip(("shoulder", "elbow", "wrist"), figures, strict=True)
        ]
    return pd.DataFrame(rows, columns=["measure", "measured", "published"])
