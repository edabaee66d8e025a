"""Where results come from: one module a source, one table that names them, and `fetch`."""

from searchclust.sources.fetching import Results, fetch
from searchclust.sources.notices import Notice, SourceError
from searchclust.sources.options import OPTIONS
from searchclust.sources.source import Source
from searchclust.sources.table import COUNT, SOURCES, check_options, choose, offered, storage_limit

__all__ = [
    "COUNT",
    "OPTIONS",
    "SOURCES",
    "Notice",
    "Results",
    "Source",
    "SourceError",
    "check_options",
    "choose",
    "fetch",
    "offered",
    "storage_limit",
]
