"""Lets ``python -m unposed`` and ``torchrun -m unposed`` run the command line."""

from unposed.cli import run

run()
