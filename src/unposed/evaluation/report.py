"""A run's report: one HTML page that needs no other file and runs no script."""

import base64
import heapq
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import cv2
import numpy as np
from jinja2 import Environment, PackageLoader

from unposed.evaluation import metrics
from unposed.evaluation.angles import joint_angles
from unposed.evaluation.charts import HEIGHT, WIDTH, Chart, line_chart
from unposed.evaluation.scores import Scores, headlines
from unposed.evaluation.trust import clip_doubts, frame_confidence, run_doubts
from unposed.model_card import ModelCard
from unposed.poses import Poses, bounds, extent
from unposed.video.crops import cut, to_crop
from unposed.video.drawing import draw_pose
from unposed.video.frames import Footage

DETAILED_CLIPS = 12  # the most doubtful ones; all are in the table
_STILLS = 5
_STILL_SIDE = 200
_JOINTS_PLOTTED = 6


@dataclass(frozen=True)
class _Summary:
    name: str
    frames: int
    coverage: float | None
    confidence: float | None
    jitter: float | None
    doubts: list[str]
    notes: tuple[str, ...]

    @property
    def trust(self) -> tuple[bool, bool, float]:
        """Orders the doubtful clips first, and last those with nobody to show."""
        return self.confidence is None, not self.doubts, self.confidence or 0.0


def render_report(
    clips: Iterable[tuple[str, Poses, Footage | None]],
    card: ModelCard | None = None,
    scores: Scores | None = None,
    problems: Sequence[str] = (),
) -> str:
    """The page for these names, poses and footage. Only the poses of the clips shown in detail are held."""
    summaries: list[_Summary] = []

    def summarised() -> Iterator[tuple[_Summary, Poses, Footage | None]]:
        for name, poses, footage in clips:
            summaries.append(_summarise(name, poses))
            yield summaries[-1], poses, footage

    doubtful = heapq.nsmallest(DETAILED_CLIPS, summarised(), key=lambda clip: clip[0].trust)
    environment = Environment(loader=PackageLoader("unposed.evaluation", "."), autoescape=True, trim_blocks=True)
    page = environment.get_template("report.html.jinja").render(
        summaries=summaries,
        details=[(summary, _details(poses, footage)) for summary, poses, footage in doubtful],
        doubts=run_doubts(card, scores),
        problems=problems,
        card=card,
        curves=_learning_curves(card.training.get("history", []) if card else []),
        scores=scores,
        headlines=headlines(scores) if scores else {},
        width=WIDTH,
        height=HEIGHT,
    )
    # A file name that is not valid Unicode must not stop the page from being written.
    return page.encode(errors="replace").decode()


def _summarise(name: str, poses: Poses) -> _Summary:
    confidence = frame_confidence(poses)
    mean = float(np.nanmean(confidence)) if np.isfinite(confidence).any() else None
    return _Summary(
        name, len(poses), metrics.coverage([poses]), mean, metrics.jitter([poses]), clip_doubts(poses), poses.notes
    )


def _details(poses: Poses, footage: Footage | None) -> dict[str, Any]:
    present = np.flatnonzero(poses.seen.any(axis=1))
    if len(present) == 0:
        return {}
    confidence = frame_confidence(poses)
    # One frame from each stretch of the clip, so that a single bad moment does not fill the row.
    stretches = np.array_split(present, min(len(present), 4 * _STILLS))
    lowest = [int(frames[np.argmin(confidence[frames])]) for frames in stretches]
    rows = {
        "Samples": [int(frames[len(frames) // 2]) for frames in np.array_split(present, min(len(present), _STILLS))],
        "Most doubtful frames": sorted(lowest, key=lambda frame: confidence[frame])[:_STILLS],
    }
    pictures = _stills(poses, footage, {frame for row in rows.values() for frame in row}) if footage else {}
    stills = {
        title: [(frame, confidence[frame], pictures[frame]) for frame in frames if frame in pictures]
        for title, frames in rows.items()
    }

    timed = bool(np.isfinite(poses.times).all())
    chart = partial(line_chart, "seconds" if timed else "frame", poses.times if timed else np.arange(len(poses)))
    travel = np.nan_to_num(extent(poses.xy.swapaxes(0, 1)))
    liveliest = [poses.skeleton.joints[joint] for joint in np.sort(np.argsort(-travel)[:_JOINTS_PLOTTED])]
    angles = joint_angles(poses)
    names = list(angles)
    quality = {"joints in view": poses.seen.mean(axis=1), "confidence": confidence}
    charts = [
        chart("Coverage and confidence", quality, (0, 1)),
        chart("Across (x, pixels)", {name: poses.joint(name)[:, 0] for name in liveliest}),
        chart("Down (y, pixels)", {name: poses.joint(name)[:, 1] for name in liveliest}),
    ]
    for start in range(0, len(names), 4):
        charts.append(
            chart("Joint angles (degrees)", {name: angles[name] for name in names[start : start + 4]}, (0, 180))
        )
    return {"stills": stills, "charts": list(filter(None, charts))}


def _stills(poses: Poses, footage: Footage, frames: set[int]) -> dict[int, str]:
    """Base64 JPEG close-ups of these frames, with the skeleton drawn."""
    stills = {}
    for frame in footage.frames_at({index: poses.times[index] for index in frames}, 1280):
        xy = frame.from_full(poses.xy[frame.index])
        low, high = bounds(xy)
        square = np.array([*(low + high) / 2, max(1.5 * (high - low).max(), 48)])
        picture = draw_pose(cut(frame.rgb, square, _STILL_SIDE), poses.skeleton, to_crop(xy, square, _STILL_SIDE))
        _, encoded = cv2.imencode(".jpg", cv2.cvtColor(picture, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, 85])
        stills[frame.index] = base64.b64encode(encoded.tobytes()).decode()
    return stills


def _learning_curves(history: list[dict[str, float]]) -> list[Chart]:
    columns = {name: np.array([row[name] for row in history]) for name in (history[0] if history else ())}
    losses = [name for name in columns if name not in ("step", "seconds")]
    return [chart for name in losses if (chart := line_chart("step", columns["step"], name, {name: columns[name]}))]
