"""Lets ``python -m unposed`` and ``torchrun -m unposed`` run the command line."""

from unposed.cli import app

app(prog_name="unposed")
