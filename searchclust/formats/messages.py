"""What a reader tells the user. A message keeps its template, so a page can translate it."""

from typing import Any

from clustering.errors import InputError
from searchclust.translatable import Translate


class Message:
    def __init__(self, template: str, **values: object) -> None:
        self.template = template
        self.values = values

    def translated(self, translate: Translate) -> str:
        return translate(self.template) % self.values

    def __str__(self) -> str:
        return self.translated(str)


class FileError(InputError):
    """A refused file. `source` is its name, once that is known."""

    def __init__(self, template: str, **values: object) -> None:
        self.message = Message(template, **values)
        self.source = ""
        super().__init__(str(self.message), "file")

    def __reduce__(self) -> tuple[Any, ...]:
        """So that it can come back from another process."""
        return FileError.__new__, (FileError,), vars(self)

    def __str__(self) -> str:
        return f"{self.source}: {self.message}" if self.source else str(self.message)


def excerpt(value: object, length: int = 60) -> str:
    """The start of some text from a file, fit for a one-line message."""
    line = " ".join(str(value)[: 4 * length].split())
    shown = "".join(filter(str.isprintable, line))
    return shown if len(shown) <= length else f"{shown[:length]}…"
