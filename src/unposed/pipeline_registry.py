"""Where Kedro looks for pipelines. Kedro requires this module's name."""

from unposed.pipelines.registry import register_pipelines

__all__ = ["register_pipelines"]
