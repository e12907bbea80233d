"""Sharing small batches among a CPU's cores."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

import cv2
import torch

Result = TypeVar("Result")

_MOST_LANES = 4


class Lanes:
    """Threads that each take part of a batch through a whole job.

    Torch would instead split each operator, which leaves the cropping to one core, and stalls whenever the
    decoding thread takes another.
    """

    def __init__(self, device: torch.device) -> None:
        threads = torch.get_num_threads()
        self._count = min(threads, _MOST_LANES) if device.type == "cpu" else 1
        self._pool = ThreadPoolExecutor(self._count, initializer=_claim, initargs=(threads // self._count, threads))

    def share(self, job: Callable[[slice], list[Result]], size: int) -> list[Result]:
        """What ``job(slice(size))`` would give."""
        if self._count == 1:
            return job(slice(size))
        each = -(-size // self._count)
        parts = self._pool.map(job, [slice(start, start + each) for start in range(0, size, each)])
        return [result for part in parts for result in part]


@contextmanager
def serial_opencv() -> Iterator[None]:
    """Keep OpenCV's own threads, which spin while they wait, from taking cores from the lanes."""
    usual = cv2.getNumThreads()
    cv2.setNumThreads(1)
    try:
        yield
    finally:
        cv2.setNumThreads(usual)


def _claim(threads: int, usual: int) -> None:
    """Limit torch on this thread alone."""
    torch.get_num_threads()  # a thread's first use of torch resets its limit
    torch.set_num_threads(threads)
    # That also became the default for threads yet to start, so another thread puts it back.
    with ThreadPoolExecutor(1) as other:
        other.submit(torch.set_num_threads, usual)
