"""The table of formats. Each is the module of its name, imported only when it is used."""

from dataclasses import dataclass
from importlib import import_module
from types import ModuleType


@dataclass(frozen=True)
class Format:
    """A module with `read(text or bytes, options) -> tables`, `write(export) -> bytes` or both.

    It is read from files that end in one of `suffixes`, and written if it has a `media_type`.
    """

    name: str
    label: str
    suffixes: tuple[str, ...]
    media_type: str = ""
    readable: bool = True

    @property
    def module(self) -> ModuleType:
        return import_module(f"{__package__}.{self.name}")


XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
FORMATS = {
    entry.name: entry
    for entry in (
        Format("csv", "CSV", (".csv", ".tsv", ".tab"), "text/csv; charset=utf-8"),
        Format("xlsx", "Excel", (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), XLSX_TYPE),
        Format("json", "JSON", (".json", ".jsonl", ".ndjson"), "application/json"),
        Format("xml", "Carrot2 XML", (".xml",)),
        Format("lines", "Text", (".txt",)),
        Format("markdown", "Markdown", (".md",), "text/markdown; charset=utf-8", readable=False),
        Format("html", "HTML", (".html", ".htm"), "text/html; charset=utf-8", readable=False),
    )
}
READERS = {name: entry for name, entry in FORMATS.items() if entry.readable}
WRITERS = {name: entry for name, entry in FORMATS.items() if entry.media_type}


def format_of(suffix: str) -> Format | None:
    return next((entry for entry in FORMATS.values() if suffix.lower() in entry.suffixes), None)
