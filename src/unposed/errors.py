"""The error that users are meant to read."""


class UnposedError(Exception):
    """A problem with the user's input, worded to be shown without a traceback."""
