"""Keeping freed memory for the next step, where glibc would hand it back to the system."""

import ctypes
import platform
from collections.abc import Iterator
from contextlib import contextmanager

# From mallopt(3).
_TRIM_THRESHOLD, _MMAP_THRESHOLD, _MMAP_MAX = -1, -3, -4
_KEEP_ALL = {_TRIM_THRESHOLD: -1, _MMAP_MAX: 0}
# glibc stops adjusting its thresholds once any is set, so these are where large tensors would have left them.
_USUAL = {_TRIM_THRESHOLD: 64 << 20, _MMAP_THRESHOLD: 32 << 20, _MMAP_MAX: 65536}


@contextmanager
def kept_memory(wanted: bool) -> Iterator[None]:
    """Each step frees what the next one needs, and having those pages cleared again takes a fifth of its time."""
    if not wanted or platform.libc_ver()[0] != "glibc":
        yield
        return
    libc = ctypes.CDLL(None)
    for option in _KEEP_ALL.items():
        libc.mallopt(*option)
    try:
        yield
    finally:
        for option in _USUAL.items():
            libc.mallopt(*option)
        libc.malloc_trim(0)
