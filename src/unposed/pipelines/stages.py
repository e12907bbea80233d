"""Writing a pipeline as a table of its DVC stages."""

from collections.abc import Callable
from typing import Any

from kedro.pipeline import Node, Pipeline

# For each stage, its nodes as (function, inputs, outputs).
Stages = dict[str, list[tuple[Callable[..., Any], list[str], str | list[str]]]]


def staged(stages: Stages) -> Pipeline:
    """Each node is named after its function and tagged with its stage."""
    return Pipeline(
        Node(function, inputs, outputs, name=getattr(function, "func", function).__name__, tags=stage)
        for stage, nodes in stages.items()
        for function, inputs, outputs in nodes
    )


def within(namespace: str, pipeline: Pipeline, shared: set[str]) -> Pipeline:
    """A copy in which every dataset but the ``shared`` ones and the parameters is the namespace's own."""
    return Pipeline(
        pipeline,
        namespace=namespace,
        inputs=shared & pipeline.inputs(),
        outputs=shared & pipeline.all_outputs(),
        parameters={name for name in pipeline.inputs() if name.startswith("params:")},
    )
