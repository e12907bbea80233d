"""Labelling tools name a frame by an image's path; this gets the clip and the frame back."""

import re
from pathlib import PurePosixPath

from unposed.errors import UnposedError
from unposed.sources.tables import MAX_FRAME


def clip_and_frame(image: str, fallback_clip: str, place: str) -> tuple[str, int]:
    """``walk/img012.png`` and ``walk_000012.jpg`` are both frame 12 of ``walk``."""
    path = PurePosixPath(image.replace("\\", "/"))
    parts = re.fullmatch(r"(.*?)[ ._-]*(?:frame|img|image)?[ ._-]*(\d{1,12})", path.stem, flags=re.IGNORECASE)
    if parts is None or int(parts[2]) > MAX_FRAME:
        raise UnposedError(f"{place}: {image!r} does not end in a frame number from 0 to {MAX_FRAME}")
    return parts[1] or path.parent.name or fallback_clip, int(parts[2])
