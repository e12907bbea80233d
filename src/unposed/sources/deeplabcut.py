"""DeepLabCut's CSV files: labelled images (CollectedData), or a row per frame."""

from pathlib import Path

import numpy as np

from unposed.errors import UnposedError
from unposed.poses import Labels
from unposed.sources.image_names import clip_and_frame
from unposed.sources.tables import Table, plain_name


def read_deeplabcut(path: Path) -> Labels:
    """In a file with frame numbers for image paths, the clip is the file's name up to ``DLC`` or ``.dlc``."""
    table = Table.read(path, lambda names: names[0] == "scorer", "scorer in its first cell")
    headers = {plain_name(row[0]): [plain_name(cell) for cell in row] for row in table.cells.head(4).to_numpy()}
    if not {"bodyparts", "coords"} <= set(headers):
        raise UnposedError(f"{path}: a DeepLabCut file needs the header rows scorer, bodyparts and coords")
    individuals = set(headers.get("individuals", [])[1:]) - {"", "single"}
    if len(individuals) > 1:
        raise UnposedError(f"{path}: labels {len(individuals)} individuals, and Unposed follows one")
    table = Table(path, table.cells.iloc[3 + ("individuals" in headers) :])
    columns = {key: column for column, key in enumerate(zip(headers["bodyparts"], headers["coords"], strict=True))}
    joints = tuple(joint for joint, axis in columns if axis == "x" and (joint, "y") in columns)
    if not joints:
        raise UnposedError(f"{path}: has no body part with both x and y")
    xy = table.numbers([columns[joint, axis] for joint in joints for axis in "xy"]).reshape(-1, len(joints), 2)

    fallback = path.stem.split("DLC")[0].removesuffix(".dlc")
    images = ["/".join(row) for row in table.cells.iloc[:, : headers["coords"].index("x")].to_numpy()]
    named = [
        clip_and_frame(image, fallback, f"{path}, {place}") for image, place in zip(images, table.places, strict=True)
    ]
    clips, frames = np.array([clip for clip, _ in named], object), np.array([frame for _, frame in named], int)
    return Labels(joints, clips, frames, xy, np.full((len(xy), 4), np.nan), path, table.places)
