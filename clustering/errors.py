"""Errors whose message is meant for the person who gave the input."""


class InputError(ValueError):
    """A refused input. The message is one line that names the cause."""

    def __init__(self, message: str, field: str = "") -> None:
        super().__init__(message)
        self.field = field


class MissingResourceError(InputError):
    """A method cannot run without a file or an extra. The message says how to get it."""
