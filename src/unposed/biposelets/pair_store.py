"""Labelled pairs and their flow in a frame store: three whole, shrunken pictures for each pair."""

from collections.abc import Iterator
from enum import IntEnum
from functools import partial

import numpy as np

from unposed.biposelets.frame_pairs import FramePair, shrink_for
from unposed.biposelets.networks import TRUNKS
from unposed.biposelets.settings import BiposeletSettings
from unposed.errors import UnposedError
from unposed.poses import arrange
from unposed.sources.labelled_clips import Dataset, LabelledClip
from unposed.training.checkpoints import fingerprint
from unposed.video.crops import rescale
from unposed.video.frames import LONGEST_SIDE, Frame
from unposed.video.store import ClipCrops, Crop, FrameStore, StorePlan, evenly

_FLOW_GAIN = 10  # a stored level is this times the square root of the flow: fine near 0, and up to 160 pixels
_LAYOUT = 2  # of the stored records; raising it has stores built again


class Role(IntEnum):
    TRAINING = 0
    VALIDATION = 1
    EMPTY = 2  # a picture with nobody in it, paired with itself


def plan_pairs(dataset: Dataset, settings: BiposeletSettings) -> StorePlan:
    """At most ``most_pairs`` of the pairs in which some subpose is wholly labelled."""
    tree, window = settings.tree, TRUNKS[settings.network].window
    labelled = [(Role.TRAINING, clip) for clip in dataset.training] + [
        (Role.VALIDATION, clip) for clip in dataset.validation
    ]
    share = min(1.0, settings.most_pairs / max(1, sum(len(clip.pairs) for _, clip in labelled)))
    planned, counted, usable_pairs = [], 0, 0
    for role, clip in [*labelled, *((Role.EMPTY, clip) for clip in dataset.empty)]:
        joints = arrange(clip.xy, clip.joints, tree.skeleton.joints)[clip.pairs]
        kept = np.ones(len(joints), dtype=bool)
        if role != Role.EMPTY:
            places = counted + np.arange(len(joints))
            counted += len(joints)
            whole = np.isfinite(tree.centres(tree.derive(joints))).any(axis=(1, 2))
            kept = whole & evenly(places, share)
            usable_pairs += int(kept.sum()) * (role == Role.TRAINING)
        if kept.any():
            parts = (clip.frames[clip.pairs[kept]], joints[kept], role)
            signature = fingerprint(clip.signature, *parts, tree, settings.scale_factor, _LAYOUT)
            planned.append(ClipCrops(clip.name, signature, partial(_pictures, clip, *parts, settings)))
    if usable_pairs == 0:
        raise UnposedError(f"{dataset.name}: no pair of frames has all the joints of any subpose labelled in both")
    return StorePlan(window, tree.skeleton.joints, planned)


def _pictures(
    clip: LabelledClip, pairs: np.ndarray, joints: np.ndarray, role: Role, settings: BiposeletSettings
) -> Iterator[Crop]:
    window = TRUNKS[settings.network].window
    frames = clip.footage.frames(LONGEST_SIDE, only=set(pairs.ravel().tolist()))
    held: dict[int, Frame] = {}
    for (start, end), xy in zip(pairs, joints, strict=True):
        held = {index: frame for index, frame in held.items() if index >= start}
        while end not in held:
            if (frame := next(frames, None)) is None:
                return  # the labels outlast the video
            held[frame.index] = frame
        first, second = held[start], held[end]
        xy = first.from_full(xy)
        # Empty pictures are shrunk as if they showed somebody a quarter of their height across.
        scale = (
            len(first.rgb) / 4
            if role == Role.EMPTY
            else settings.tree.scale(settings.tree.derive(xy), settings.scale_factor)
        )
        pair = FramePair.measure(first.rgb, second.rgb, shrink_for(float(scale), window))
        xy = rescale(xy, pair.size / first.rgb.shape[1::-1])
        levels = np.clip(128.5 + _FLOW_GAIN * np.sign(pair.flow) * np.sqrt(np.abs(pair.flow)), 0, 255).astype(np.uint8)
        flow = np.dstack([levels, np.full(levels.shape[:2], 128, np.uint8)])
        whole = np.array([0, 0, *pair.size])
        for picture, frame, points in ((pair.first, first, xy[0]), (pair.second, second, xy[1]), (flow, first, xy[0])):
            yield Crop(picture, frame.index, frame.time, role, np.full(3, np.nan), points, np.ones(len(points)), whole)


class PairStore:
    """Reads the pairs back. Joints and scales are in the stored pictures' pixels."""

    def __init__(self, store: FrameStore, settings: BiposeletSettings) -> None:
        self.store, self.settings = store, settings
        self.roles = store["group"][::3]
        joints = store["joints"].astype(float)
        self.joints = np.stack([joints[0::3], joints[1::3]], axis=1)  # (pairs, 2, joints, 2)
        self.points = settings.tree.derive(self.joints)
        self.scales = np.nan_to_num(settings.tree.scale(self.points, settings.scale_factor), nan=store.size)
        self.sizes = store["box"][::3, 2:].astype(int)  # (pairs, 2) width and height

    def having(self, role: Role) -> np.ndarray:
        return np.flatnonzero(self.roles == role)

    def __getitem__(self, pair: int) -> FramePair:
        first, second, levels = (self.store.picture(3 * pair + part) for part in range(3))
        roots = (levels[..., :2].astype(np.float32) - 128) / _FLOW_GAIN
        return FramePair(first, second, roots * np.abs(roots))
