"""The paper's evaluation: every labelled crop is scored once, in crop pixels, with no side forgiven."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from unposed.evaluation import metrics
from unposed.evaluation.scores import Scores, rounded, score_joints
from unposed.poses import arrange
from unposed.template.body import human
from unposed.template.model import TemplateModel
from unposed.template.paper.model import PaperModel
from unposed.video.crops import resize
from unposed.video.drawing import draw_pose
from unposed.video.store import FrameStore

# PDJ, L2 and BPLP-C from the paper's Tables 2 and 4.
PUBLISHED: dict[str, tuple[float | None, ...]] = {
    "schmidtke_checkpoint": (40.8, 11.0, 2.03),
    "baseline": (38.5, 7.2, 9.82),
    "mse": (26.6, 9.2, None),
    "arms_down": (33.1, 7.5, None),
    "mse_arms_down": (37.2, 6.7, None),
    "mse_arms_down_flip": (34.3, 6.9, None),
    "coarse_to_fine": (39.0, 7.0, None),
    "full": (42.6, 6.4, 5.17),
    "constrained": (38.7, 7.0, 12.32),
    "default_recipe": (None, None, None),
}
# The authors count the torso's own ratio, whose deviation is 0, as a thirteenth limb.
_AUTHORS_BPLP_FACTOR = 13 / 12
_BATCH = 64
_SHOWN = 8
_RECONSTRUCTED = 4096  # crops, spread evenly


@dataclass(frozen=True, eq=False)
class Examination:
    """A model's results on a labelled store. Pictures are RGB uint8."""

    scores: Scores
    frames: pd.DataFrame  # clip, frame, l2, and the reconstruction error where it was measured
    worst: np.ndarray  # the worst crops: guesses above, labels below
    reconstructions: np.ndarray | None  # crops, their partners, and their reconstructions


def examine(model: PaperModel | TemplateModel, store: FrameStore) -> Examination:
    everything = np.arange(len(store))
    guess = np.concatenate([model.read_crops(crops) for crops in _batches(store, everything)])
    guess = arrange(guess, model.skeleton.joints, store.joints)
    truth, scale = store["joints"], np.full(len(store), store.size)
    consistency = metrics.bplp_c(guess, store.joints)
    scores = score_joints(store.joints, guess, truth, store["box"], l2_scale=scale) | {
        "bplp_c": rounded(consistency),
        "bplp_c_as_published": rounded(consistency and consistency * _AUTHORS_BPLP_FACTOR),
        "reconstruction_error": None,
    }
    l2 = 100 * metrics.errors(guess, truth).mean(axis=1) / store.size
    frames = pd.DataFrame({"clip": np.array(store.names)[store["clip"]], "frame": store["frame"], "l2": l2})
    frames["reconstruction_error"] = np.nan

    skeleton = human().skeleton.only(store.joints)
    # The worst frame of each clip first, as neighbouring frames are all alike.
    ranked = frames.sort_values("l2", ascending=False)
    worst = ranked.index[np.argsort(ranked.groupby("clip").cumcount().to_numpy(), kind="stable")][:_SHOWN]
    ordered = (arrange(xy[worst], store.joints, skeleton.joints) for xy in (guess, truth))
    sheet = [
        [draw_pose(store.picture(index), skeleton, pose) for index, pose in zip(worst, xy, strict=True)]
        for xy in ordered
    ]

    reconstructions = None
    if isinstance(model, PaperModel):
        chosen = everything[:: max(1, len(store) // _RECONSTRUCTED)]
        errors, reconstructions = _reconstruct(model, store, chosen)
        frames.loc[chosen, "reconstruction_error"] = errors
        scores["reconstruction_error"] = rounded(float(errors.mean()), 1)
    return Examination(scores, frames, _tile(sheet), reconstructions)


def results_table(measured: dict[str, Scores]) -> pd.DataFrame:
    """Measured rows beside the published ones. BPLP-C is on the authors' scale in both."""
    columns = ["pdj", "l2", "bplp_c_as_published", "reconstruction_error"]
    ours = pd.DataFrame(
        {row: [scores[key] for key in columns] for row, scores in measured.items()}, columns, dtype=float
    ).T
    published = pd.DataFrame(PUBLISHED, ["published_pdj", "published_l2", "published_bplp_c"], dtype=float).T
    return published.join(ours.rename(columns={"bplp_c_as_published": "bplp_c"})).rename_axis("row").reset_index()


def _reconstruct(model: PaperModel, store: FrameStore, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each crop's distance from its reconstruction, over all values in 0..255, and a sheet of examples."""
    rng = np.random.default_rng(0)
    groups = pd.Series(store["group"]).groupby(store["group"]).indices
    mates = (groups[store["group"][index]] for index in chosen)
    partners = np.array(
        [
            rng.choice(group[group != index] if len(group) > 1 else group)
            for index, group in zip(chosen, mates, strict=True)
        ]
    )
    errors: list[float] = []
    examples = []
    for crops, others in zip(_batches(store, chosen), _batches(store, partners), strict=True):
        for crop, other, redrawn in zip(crops, others, model.redraw(crops, others), strict=True):
            restored = resize(redrawn, store.size)
            if len(errors) % max(1, len(chosen) // _SHOWN) == 0:
                examples.append((crop.copy(), other.copy(), restored))
            errors.append(float(np.linalg.norm(restored.astype(float) - crop)))
    return np.array(errors), _tile(list(zip(*examples[:_SHOWN], strict=True)))


def _batches(store: FrameStore, indices: np.ndarray) -> Iterator[np.ndarray]:
    for start in range(0, len(indices), _BATCH):
        yield np.stack([store.picture(index) for index in indices[start : start + _BATCH]])


def _tile(rows: Sequence[Sequence[np.ndarray]]) -> np.ndarray:
    return np.vstack([np.hstack(row) for row in rows])
