"""Checks before a run, and plain messages when one fails."""

from kedro.framework.hooks import hook_impl
from kedro.io import CatalogProtocol
from kedro.pipeline import Pipeline

from unposed.errors import UnposedError


class PlainErrors:
    """Ends a run on bad input with a message and exit status 1, and no traceback."""

    @hook_impl
    def before_pipeline_run(self, catalog: CatalogProtocol) -> None:
        """Kedro ignores a misspelt parameter, and a node would meet it only after hours of work."""
        from unposed.pipelines.parameters import Parameters

        try:
            Parameters.parse(catalog.load("parameters"), "parameters")
        except UnposedError as error:
            self.on_pipeline_error(error)

    @hook_impl
    def after_pipeline_run(self, pipeline: Pipeline, catalog: CatalogProtocol) -> None:
        """Unreadable clips fail the run, but only once the other clips have been reported on."""
        if "report" in pipeline.all_outputs() and (problems := catalog.load("clips").problems):
            self.on_pipeline_error(UnposedError("\n".join(problems)))

    @hook_impl
    def on_pipeline_error(self, error: BaseException) -> None:
        # Kedro wraps whatever a dataset raises.
        cause: BaseException | None = error
        while cause is not None:
            if isinstance(cause, UnposedError | OSError):
                raise SystemExit(f"Error: {cause}") from None
            cause = cause.__cause__
