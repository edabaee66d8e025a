"""The one table of limits. SEARCHCLUST_LIMIT_<NAME> in the environment changes one."""

import os
from dataclasses import dataclass

from clustering.errors import InputError

MIB = 1024 * 1024


@dataclass(frozen=True)
class Limit:
    name: str
    default: int
    unit: str

    @property
    def variable(self) -> str:
        return f"SEARCHCLUST_LIMIT_{self.name}"

    @property
    def value(self) -> int:
        text = os.environ.get(self.variable, "").strip()
        if text and not (text.isdecimal() and int(text) > 0):
            raise InputError(f"{self.variable} must be a whole number above 0, not {text!r}")
        return int(text) if text else self.default

    def check(self, amount: int, field: str = "") -> None:
        if amount > self.value:
            raise LimitError(self, field)


class LimitError(InputError):
    def __init__(self, limit: Limit, field: str = "") -> None:
        super().__init__(f"over the limit of {limit.value:,} {limit.unit}", field)
        self.limit = limit


QUERY_LENGTH = Limit("QUERY_LENGTH", 500, "characters in a query")
DOCUMENTS = Limit("DOCUMENTS", 100_000, "documents in a list")
DOCUMENT_LENGTH = Limit("DOCUMENT_LENGTH", 200_000, "characters in a document")
UPLOAD_BYTES = Limit("UPLOAD_BYTES", 100 * MIB, "bytes in an upload or a request")
UNPACKED_BYTES = Limit("UNPACKED_BYTES", 400 * MIB, "bytes in an upload once unpacked")
FILE_ROWS = Limit("FILE_ROWS", 1_000_000, "rows in a file on the command line")
COLUMNS = Limit("COLUMNS", 1000, "columns in a file")
NESTING = Limit("NESTING", 50, "levels of nesting")
REQUESTS_A_MINUTE = Limit("REQUESTS_A_MINUTE", 1200, "requests a minute from one client")
QUEUE_DEPTH = Limit("QUEUE_DEPTH", 1000, "searches and groupings waiting for a worker")
EXCLUSIONS = Limit("EXCLUSIONS", 100_000, "characters in excluded words or labels")

LIMITS = tuple(value for value in list(globals().values()) if isinstance(value, Limit))
