"""Atomic outputs: a file or folder appears whole, or not at all."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def remove(path: Path) -> None:
    """Delete a file or a folder, if it is there."""
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def atomic(target: Path) -> Iterator[Path]:
    """Yield a hidden path beside ``target``, and rename it to ``target`` if the block succeeds.

    The caller makes a file or a folder there. What a killed run left under that name is cleared.
    """
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.partial")
    remove(draft)
    try:
        yield draft
        if draft.is_dir() and target.is_dir():
            # A rename cannot replace a folder that has contents.
            replaced = target.with_name(f".{target.name}.replaced")
            remove(replaced)
            target.rename(replaced)
            draft.rename(target)
            remove(replaced)
        else:
            draft.replace(target)
    finally:
        remove(draft)


def write_text(target: Path, text: str) -> None:
    """Write UTF-8 text atomically."""
    with atomic(target) as draft:
        draft.write_text(text, encoding="utf-8")
