"""The training loop: device, precision, distribution, schedule, checkpoints and progress."""

import itertools
import logging
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

import cv2
import numpy as np
import torch
from accelerate import Accelerator, PartialState
from accelerate.utils import DistributedDataParallelKwargs, send_to_device
from torch import Tensor, nn
from torch.optim import Optimizer
from torch.utils.data import DataLoader, Dataset
from tqdm import tqdm

from unposed.errors import UnposedError
from unposed.training.budget import LoopSettings
from unposed.training.checkpoints import Checkpoint, Position
from unposed.training.device import best_device, gains_from_bfloat16
from unposed.training.memory import kept_memory

log = logging.getLogger(__name__)

STEPS_PER_ROW = 10

Batch = dict[str, Tensor]


@dataclass(frozen=True)
class Draw:
    """A request for one batch: ``size`` examples, the first being example ``first`` of the whole run."""

    rng: np.random.Generator
    step: int
    first: int
    size: int


BatchSource = Callable[[Draw], Mapping[str, np.ndarray]]


class Objective(nn.Module):
    """What a method supplies. ``forward`` maps a batch to named losses, one of which is ``loss``."""

    max_gradient_norm: float | None = None

    def optimizers(self) -> list[Optimizer]:
        raise NotImplementedError

    def prepare(self, batch: Batch) -> Batch:
        """Work on a batch that is best done on the device. It runs uncompiled, in full precision."""
        return batch

    def rate(self, step: int, share_done: float) -> float:
        """The factor on every learning rate: a short warm-up, a plateau, and a linear decay."""
        return min(1.0, max((step + 1) / 100, 20 * share_done), 2 * (1 - share_done))


def processes() -> PartialState:
    """This process's place among those that ``torchrun`` or ``accelerate launch`` started, if any."""
    return PartialState(cpu=best_device().type == "cpu")


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed torch for the block, and leave the caller's random state as it was."""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        yield


class _Batches(Dataset[Batch]):
    """Each batch depends only on the seed, step and process, which makes resuming exact."""

    def __init__(self, source: BatchSource, settings: LoopSettings, process: int, processes: int) -> None:
        self.source, self.settings, self.process = source, settings, process
        self.size = settings.batch_size // processes

    def __getitem__(self, step: int) -> Batch:
        rng = np.random.default_rng([self.settings.seed, step, self.process])
        draw = Draw(rng, step, step * self.settings.batch_size + self.process * self.size, self.size)
        return {name: torch.from_numpy(array) for name, array in self.source(draw).items()}


@contextmanager
def _deferred_interrupt() -> Iterator[threading.Event]:
    """Turn Ctrl-C into a flag, so that the step in hand can be finished and saved first."""
    pressed = threading.Event()
    if threading.current_thread() is not threading.main_thread():
        yield pressed
        return
    previous = signal.signal(signal.SIGINT, lambda *_: pressed.set())
    try:
        yield pressed
    finally:
        signal.signal(signal.SIGINT, previous)
    if pressed.is_set():
        raise KeyboardInterrupt


@contextmanager
def _tuned_convolutions() -> Iterator[None]:
    """Let cuDNN time its kernels for each new shape, which suits training and would stall tracking."""
    usual, torch.backends.cudnn.benchmark = torch.backends.cudnn.benchmark, True
    try:
        yield
    finally:
        torch.backends.cudnn.benchmark = usual


def _start_worker(_: int) -> None:
    cv2.setNumThreads(0)


def fit(
    objective: Objective,
    source: BatchSource,
    settings: LoopSettings,
    checkpoint: Checkpoint | None = None,
    title: str = "Training",
) -> list[dict[str, float]]:
    """Train ``objective`` in place until the budget is spent, and return the learning curve.

    Under ``torchrun`` or ``accelerate launch``, each process takes its share of every batch.
    """
    device = best_device()
    accelerator = Accelerator(
        cpu=device.type == "cpu", kwargs_handlers=[DistributedDataParallelKwargs(broadcast_buffers=False)]
    )
    if settings.batch_size % accelerator.num_processes:
        raise UnposedError(
            f"batch_size {settings.batch_size} does not divide among {accelerator.num_processes} processes"
        )
    layout = torch.channels_last if settings.channels_last else torch.contiguous_format
    objective.to(accelerator.device, memory_format=layout).train()  # type: ignore[call-overload]
    optimizers = objective.optimizers()
    position = checkpoint.restore(objective, optimizers) if checkpoint else Position()
    groups = [(group, group["lr"]) for optimizer in optimizers for group in optimizer.param_groups]
    model = accelerator.prepare_model(objective)
    if settings.compile == "always" or (settings.compile == "gpu" and device.type == "cuda"):
        model = torch.compile(model)
    # Accelerate fixes its own precision once per process, and runs in one process may differ.
    autocast = torch.autocast(device.type, torch.bfloat16, settings.mixed_precision and gains_from_bfloat16(device))

    spare_cores = (os.cpu_count() or 1) // accelerator.num_processes - 1 if device.type == "cuda" else 0
    batches = DataLoader(
        _Batches(source, settings, accelerator.process_index, accelerator.num_processes),
        batch_size=None,
        sampler=itertools.count(position.step),
        num_workers=max(0, min(spare_cores, 14)) if settings.workers is None else settings.workers,
        worker_init_fn=_start_worker,
        pin_memory=device.type == "cuda",
    )
    started = time.monotonic() - position.seconds
    saved = position.seconds
    recent: list[Batch] = []
    done = settings.share_done(position.step, position.seconds)
    stopping = done >= 1
    bar = tqdm(
        desc=title,
        total=1.0,
        initial=min(done, 1.0),
        bar_format="{desc} {percentage:3.0f}% |{bar}| {remaining} left{postfix}",
        mininterval=0.2 if os.isatty(2) else 15,
        maxinterval=60,
        smoothing=0.05,
        disable=not accelerator.is_main_process or not log.isEnabledFor(logging.INFO),
    )
    memory = kept_memory(settings.keep_memory)
    with bar, memory, _tuned_convolutions(), torch.random.fork_rng(devices=[]), _deferred_interrupt() as interrupt:
        for batch in batches:
            if stopping:
                break
            for group, base_rate in groups:
                group["lr"] = base_rate * objective.rate(position.step, done)
            torch.manual_seed(hash((settings.seed, position.step, accelerator.process_index)))
            batch = objective.prepare(send_to_device(batch, accelerator.device, non_blocking=True))
            with autocast:
                losses = model(batch)
            accelerator.backward(losses["loss"])
            if objective.max_gradient_norm:
                accelerator.clip_grad_norm_(objective.parameters(), objective.max_gradient_norm)
            for optimizer in optimizers:
                optimizer.step()
                optimizer.zero_grad()
            recent.append({name: loss.detach() for name, loss in losses.items()})

            position.step += 1
            position.seconds = time.monotonic() - started
            if accelerator.num_processes > 1 and settings.minutes is not None:
                # Every process must stop at the same step, so they share one clock.
                clock = torch.tensor(position.seconds, device=accelerator.device)
                position.seconds = accelerator.reduce(clock, "mean").item()
            done = settings.share_done(position.step, position.seconds)
            stopping = done >= 1 or interrupt.is_set()
            if position.step % STEPS_PER_ROW == 0 or stopping:
                position.history.append(_summarise(recent, position))
                recent = []
                bar.set_postfix(step=position.step, loss=position.history[-1]["loss"], refresh=False)
                due = stopping or position.seconds - saved > settings.checkpoint_seconds
                if checkpoint and due and accelerator.is_main_process:
                    checkpoint.save(objective, optimizers, position)
                    saved = position.seconds
            bar.update(min(done, 1.0) - bar.n)
    objective.eval()
    return position.history


def _summarise(recent: list[Batch], position: Position) -> dict[str, float]:
    means = {name: torch.stack([losses[name] for losses in recent]).float().mean().item() for name in recent[0]}
    if not np.isfinite(means["loss"]):
        raise UnposedError(f"Training diverged by step {position.step}. Lower the learning rate.")
    return {"step": position.step, "seconds": round(position.seconds, 2), **means}
