"""Checkpoints that are resumed only by the run that wrote them."""

import hashlib
import json
import logging
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
import torch
from pydantic import BaseModel
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save
from torch import nn
from torch.optim import Optimizer

from unposed.files import atomic

log = logging.getLogger(__name__)


@dataclass
class Position:
    """How far a run has come. ``history`` has one row of mean losses per logging interval."""

    step: int = 0
    seconds: float = 0.0
    history: list[dict[str, float]] = field(default_factory=list)


def fingerprint(*parts: object) -> str:
    """A digest of settings, networks, arrays and plain values: all that a run's result depends on."""
    digest = hashlib.sha256()
    for part in parts:
        if isinstance(part, nn.Module):
            for tensor in part.state_dict().values():
                digest.update(tensor.float().cpu().numpy().tobytes())
        elif isinstance(part, np.ndarray):
            digest.update(part.tobytes())
        else:
            digest.update((part.model_dump_json() if isinstance(part, BaseModel) else repr(part)).encode())
    return digest.hexdigest()


@dataclass(frozen=True)
class Checkpoint:
    """One safetensors file, valid for one fingerprint."""

    path: Path
    fingerprint: str

    def save(self, module: nn.Module, optimizers: list[Optimizer], position: Position) -> None:
        tensors = {f"module/{name}": tensor for name, tensor in module.state_dict().items()}
        for number, optimizer in enumerate(optimizers):
            for index, state in optimizer.state_dict()["state"].items():
                tensors |= {f"optimizer{number}/{index}/{name}": tensor for name, tensor in state.items()}
        metadata = {"fingerprint": self.fingerprint, "position": json.dumps(asdict(position))}
        with atomic(self.path) as draft:
            draft.write_bytes(save({name: tensor.contiguous() for name, tensor in tensors.items()}, metadata))

    def restore(self, module: nn.Module, optimizers: list[Optimizer]) -> Position:
        """Load the stored state, or change nothing and return step 0 if there is none for this run."""
        if not self.path.exists():
            return Position()
        try:
            with safe_open(self.path, "pt") as stored:
                metadata = stored.metadata()
        except SafetensorError:
            log.warning("%s is damaged; training starts afresh.", self.path)
            return Position()
        if metadata["fingerprint"] != self.fingerprint:
            log.info("%s is for other data or settings; training starts afresh.", self.path)
            return Position()
        tensors = load_file(self.path)
        module.load_state_dict({name: tensors[f"module/{name}"] for name in module.state_dict()})
        for number, optimizer in enumerate(optimizers):
            weights = [weight for group in optimizer.param_groups for weight in group["params"]]
            state: dict[int, dict[str, torch.Tensor]] = {}
            for key, tensor in tensors.items():
                if key.startswith(f"optimizer{number}/"):
                    _, index, name = key.split("/")
                    weight = weights[int(index)]
                    # Fused optimizers need their state in the weight's memory layout.
                    restored = torch.empty_like(weight).copy_(tensor) if tensor.shape == weight.shape else tensor
                    state.setdefault(int(index), {})[name] = restored
            optimizer.load_state_dict({**optimizer.state_dict(), "state": state})
        position = Position(**json.loads(metadata["position"]))
        log.info("Resuming at step %d from %s.", position.step, self.path)
        return position
