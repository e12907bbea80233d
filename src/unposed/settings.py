"""Kedro's project settings. Kedro requires this module's name."""

from unposed.pipelines.hooks import PlainErrors

HOOKS = (PlainErrors(),)
DISABLE_HOOKS_FOR_PLUGINS = ("kedro-telemetry",)
CONFIG_LOADER_ARGS = {
    "base_env": "base",
    "default_run_env": "local",
    "merge_strategy": {"parameters": "soft", "globals": "soft"},
}
