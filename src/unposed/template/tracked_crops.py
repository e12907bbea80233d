"""Cutting crops from the frames in which the tracker saw its subject."""

from collections.abc import Iterator, Mapping

import numpy as np

from unposed.errors import UnposedError
from unposed.poses import Poses, bounds
from unposed.training.checkpoints import fingerprint
from unposed.video.clips import Clip
from unposed.video.crops import PADDING, cut, to_crop
from unposed.video.frames import LONGEST_SIDE, Footage, Frame
from unposed.video.store import ClipCrops, Crop


def with_subject(poses: Poses) -> np.ndarray:
    """The numbers of the frames that show enough joints to frame a crop."""
    return np.flatnonzero(poses.seen.sum(axis=1) > 1)


def frames_with_subject(clips: list[Clip], tracks: Mapping[str, Poses]) -> list[tuple[Clip, Poses, np.ndarray]]:
    """Each clip that shows somebody, with its track and those frames. Training is refused if there is none."""
    tracked = [(clip, tracks[clip.name]) for clip in clips]
    found = [(clip, poses, frames) for clip, poses in tracked if len(frames := with_subject(poses))]
    if not found:
        named = ", ".join(str(clip.path) for clip in clips[:5]) + (" and others" if len(clips) > 5 else "")
        raise UnposedError(f"Nobody was found in {named}, so there is nothing to train on.")
    return found


def cut_frames(
    footage: Footage, frames: np.ndarray, squares: np.ndarray, size: int, padding: int
) -> Iterator[tuple[Frame, np.ndarray]]:
    """These rising ``frames``, each with its crop at ``squares`` (frames, 3) of the full frame."""
    for frame, square in zip(footage.frames(LONGEST_SIDE, only=frames.tolist()), squares, strict=False):
        shrunk = np.array([*frame.from_full(square[:2]), square[2] * frame.rgb.shape[1] / frame.size[0]])
        yield frame, cut(frame.rgb, shrunk, size, padding)


def crops_of(
    clip: Clip,
    poses: Poses,
    frames: np.ndarray,
    squares: np.ndarray,
    groups: np.ndarray,
    size: int,
    padding: int = PADDING,
) -> ClipCrops:
    """One clip's part of a frame store, with the tracked joints."""
    joints, confidence = to_crop(poses.xy[frames], squares, size), poses.confidence[frames]

    def make() -> Iterator[Crop]:
        from unposed.video.decode import open_footage

        boxes = np.hstack(bounds(joints))
        for row, (frame, picture) in enumerate(cut_frames(open_footage(clip.path), frames, squares, size, padding)):
            yield Crop(
                picture, frame.index, frame.time, groups[row], squares[row], joints[row], confidence[row], boxes[row]
            )

    return ClipCrops(clip.name, fingerprint(clip.signature, frames, squares, groups, joints, confidence, padding), make)
