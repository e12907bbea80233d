"""The shared loop: budgets, resuming, and several processes."""

import signal
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file
from torch import nn

from unposed.errors import UnposedError
from unposed.training.budget import LoopSettings
from unposed.training.checkpoints import Checkpoint
from unposed.training.loop import Objective, fit, processes, seeded
from unposed.training.optimizers import muon_with_adamw


class Toy(Objective):
    """Learns the mean of a picture. It presses Ctrl-C after ``stop_at`` steps."""

    def __init__(self, stop_at=None, dropout=0.1):
        super().__init__()
        with seeded(0):
            self.layers = nn.Sequential(nn.Conv2d(2, 8, 3), nn.Dropout(dropout), nn.Flatten(), nn.Linear(32, 1))
        self.steps, self.stop_at = 0, stop_at

    def optimizers(self):
        return muon_with_adamw(self, 0.02, outputs=("layers.3",))

    def forward(self, batch):
        self.steps += 1
        if self.steps == self.stop_at:
            signal.raise_signal(signal.SIGINT)
        return {"loss": (self.layers(batch["x"])[:, 0] - 5 * batch["x"].mean(dim=(1, 2, 3))).square().mean()}


def random_batches(draw):
    return {"x": draw.rng.standard_normal((draw.size, 2, 4, 4), dtype=np.float32)}


def numbered_batches(draw):
    examples = [np.random.default_rng(draw.first + row).standard_normal((2, 4, 4)) for row in range(draw.size)]
    return {"x": np.array(examples, dtype=np.float32)}


def test_it_learns_within_its_steps():
    history = fit(toy := Toy(dropout=0), random_batches, LoopSettings(steps=155))
    assert toy.steps == history[-1]["step"] == 155
    assert history[-1]["loss"] < 0.02 * history[0]["loss"]


def test_minutes_take_the_place_of_steps():
    history = fit(Toy(), random_batches, LoopSettings(steps=1, minutes=0.02))
    assert history[-1]["seconds"] >= 1.2


def test_an_interrupted_run_resumes_to_exactly_the_same_weights(tmp_path):
    settings, checkpoint = LoopSettings(steps=40), Checkpoint(tmp_path / "checkpoint", "this run")
    fit(whole := Toy(), random_batches, settings)
    with pytest.raises(KeyboardInterrupt):
        fit(Toy(stop_at=17), random_batches, settings, checkpoint)
    fit(resumed := Toy(), random_batches, settings, checkpoint)
    assert resumed.steps == 23
    torch.testing.assert_close(resumed.state_dict(), whole.state_dict(), rtol=0, atol=0)
    fit(reseeded := Toy(), random_batches, LoopSettings(steps=40, seed=1))
    assert not torch.equal(reseeded.layers[0].weight, whole.layers[0].weight)


def test_a_stale_or_damaged_checkpoint_is_not_resumed(tmp_path):
    path, settings = tmp_path / "checkpoint", LoopSettings(steps=10)
    fit(Toy(), random_batches, settings, Checkpoint(path, "old data"))
    fit(stale := Toy(), random_batches, settings, Checkpoint(path, "new data"))
    path.write_bytes(path.read_bytes()[:300])
    fit(damaged := Toy(), random_batches, settings, Checkpoint(path, "new data"))
    assert stale.steps == damaged.steps == 10


def test_divergence_is_an_error():
    with pytest.raises(UnposedError, match="diverged"):
        fit(Toy(), lambda draw: {"x": np.full((2, 2, 4, 4), np.nan, np.float32)}, LoopSettings(steps=10))


def train_in_float32():
    toy = Toy(dropout=0)
    toy.optimizers = lambda: [torch.optim.SGD(toy.parameters(), 0.1)]
    fit(toy, numbered_batches, LoopSettings(steps=30, mixed_precision=False))
    return toy.state_dict()


def test_two_processes_learn_what_one_does(tmp_path):
    from support import python

    launcher = ["-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1", "--master-port=29641"]
    result = python(*launcher, __file__, tmp_path, timeout=200)
    assert result.returncode == 0, result.stderr
    for process in (0, 1):
        torch.testing.assert_close(load_file(tmp_path / f"{process}"), train_in_float32(), rtol=0, atol=1e-5)


if __name__ == "__main__":
    import sys

    weights = {name: weight.contiguous() for name, weight in train_in_float32().items()}
    save_file(weights, Path(sys.argv[1]) / str(processes().process_index))
