"""Writing a pipeline as a table of its DVC stages."""

from collections.abc import Callable
from functools import partial, update_wrapper
from typing import Any

from kedro.pipeline import Node, Pipeline

# For each stage, its nodes as (function, inputs, outputs).
Stages = dict[str, list[tuple[Callable[..., Any], list[str], str | list[str]]]]


def staged(stages: Stages) -> Pipeline:
    """Each node is named after its function and tagged with its stage."""
    return Pipeline([_node(*node, stage) for stage, nodes in stages.items() for node in nodes])


def _node(function: Callable[..., Any], inputs: list[str], outputs: str | list[str], stage: str) -> Node:
    named = update_wrapper(function, function.func) if isinstance(function, partial) else function
    return Node(named, inputs, outputs, name=named.__name__, tags=stage)


def within(namespace: str, pipeline: Pipeline, shared: set[str]) -> Pipeline:
    """A copy in which every dataset but the ``shared`` ones and the parameters is the namespace's own."""
    return Pipeline(
        pipeline,
        namespace=namespace,
        inputs=shared & pipeline.inputs(),
        outputs=shared & pipeline.all_outputs(),
        parameters={name for name in pipeline.inputs() if name.startswith("params:")},
    )
