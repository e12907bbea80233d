"""COCO keypoint annotations."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from unposed.errors import UnposedError
from unposed.poses import Labels
from unposed.sources.image_names import clip_and_frame
from unposed.sources.tables import plain_name, read_text


def read_coco(path: Path) -> Labels:
    """Each image's ``file_name`` gives its clip and frame. Hidden joints that are labelled are kept."""
    try:
        return _labels(path, json.loads(read_text(path)))
    except json.JSONDecodeError as error:
        raise UnposedError(f"{path}, line {error.lineno}: not valid JSON ({error.msg})") from None
    except (KeyError, TypeError, ValueError, AttributeError, RecursionError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise UnposedError(f"{path}: not COCO keypoint annotations ({cause})") from None


def _labels(path: Path, content: dict[str, Any]) -> Labels:
    categories = [category for category in content["categories"] if category.get("keypoints")]
    if len(categories) != 1:
        raise UnposedError(f"{path}: needs one category with keypoints, and has {len(categories)}")
    joints = tuple(map(plain_name, categories[0]["keypoints"]))
    images = {image["id"]: image["file_name"] for image in content["images"]}
    places, named, points, boxes = [], [], [], []
    for annotation in content["annotations"]:
        if annotation["category_id"] != categories[0]["id"] or not any(annotation.get("keypoints", [])[2::3]):
            continue
        places.append(f"annotation {annotation['id']}")
        if len(annotation["keypoints"]) != 3 * len(joints):
            raise UnposedError(
                f"{path}, {places[-1]}: has {len(annotation['keypoints'])} numbers for {len(joints)} joints"
            )
        named.append(clip_and_frame(images[annotation["image_id"]], path.stem, f"{path}, {places[-1]}"))
        points.append(annotation["keypoints"])
        left, top, width, height = annotation.get("bbox") or [np.nan] * 4
        boxes.append([left, top, left + width, top + height])
    triples = np.array(points, float).reshape(-1, len(joints), 3)
    return Labels(
        joints,
        np.array([clip for clip, _ in named], object),
        np.array([frame for _, frame in named], int),
        np.where(triples[..., 2:] > 0, triples[..., :2], np.nan),
        np.array(boxes, float).reshape(-1, 4),
        path,
        np.array(places),
    )
