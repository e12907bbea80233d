"""DeepLabCut's CSV of predictions."""

from pathlib import Path

import numpy as np
import pandas as pd

from unposed.files import atomic
from unposed.poses import Poses
from unposed.video.clips import Clip


def write(path: Path, poses: Poses, clip: Clip) -> None:
    columns = pd.MultiIndex.from_product(
        [["unposed"], poses.skeleton.joints, ["x", "y", "likelihood"]], names=["scorer", "bodyparts", "coords"]
    )
    # pandas drops a first row that has no values, so an unseen joint has likelihood 0 and not an empty cell.
    values = np.dstack([poses.xy, np.nan_to_num(poses.confidence)]).reshape(len(poses), -1)
    with atomic(path) as draft:
        pd.DataFrame(values.round(3), columns=columns).to_csv(draft, lineterminator="\n")
