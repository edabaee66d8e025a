"""The preview page's fields: from a form to the reader's options, and from a list to the form."""

from itertools import islice
from typing import Any

from django.http import QueryDict
from django.utils.translation import gettext_lazy

from clustering import clean
from clustering.documents import as_text
from searchclust import formats, limits
from searchclust.formats.messages import excerpt

ROLES = {
    "title": gettext_lazy("Title"),
    "snippet": gettext_lazy("Text"),
    "url": gettext_lazy("Address"),
}
ENCODINGS = {
    "utf_8": "UTF-8",
    "gb18030": "GBK",
    "cp950": "Big5",
    "cp1252": "Windows-1252",
    "cp1251": "Windows-1251",
    "cp932": "Shift JIS",
    "cp949": "EUC-KR",
}
TEXT_FORMATS = {
    "csv": gettext_lazy("A table"),
    "lines": gettext_lazy("One result a line"),
    "json": "JSON",
    "xml": "Carrot2 XML",
}
# How the file is read, as against what its columns are for.
READING = ("list", "sheet", "header", "encoding", "format")
# A field named so, with a column's name after it, holds that column's role.
COLUMN = "column:"
# Django takes 1,000 fields in a form, and nobody reads that many.
MOST_COLUMNS_SHOWN = 200
ROWS_SAMPLED = 50


def options_from(fields: QueryDict) -> formats.Options:
    roles = {key.removeprefix(COLUMN): fields[key] for key in fields if key.startswith(COLUMN)}
    columns = {field: [name for name in roles if roles[name] == field] for field in ROLES}
    header, encoding, text_format = (fields.get(name, "") for name in READING[2:])
    return formats.Options(
        columns=columns if roles else {},
        header=int(header) if header.isdecimal() and len(header) < 10 else None,
        sheet=fields.get("sheet", ""),
        encoding=encoding if encoding in ENCODINGS else "",
        format=text_format if text_format in TEXT_FORMATS else "",
        limits=formats.Limits(rows=limits.DOCUMENTS.value),
    )


def chosen_list(lists: list[formats.ResultList], fields: QueryDict) -> formats.ResultList:
    numbered = {str(number): listing for number, listing in enumerate(lists)}
    return numbered.get(fields.get("list", ""), lists[0])


def column_rows(listing: formats.ResultList) -> list[dict[str, Any]]:
    """Each column with its role and its first value, those in use first."""
    roles = {name: field for field, names in listing.columns.items() for name in names}
    unused = [name for name in listing.names if name not in roles]
    return [
        {
            "name": name,
            "field": COLUMN + name,
            "role": roles.get(name, ""),
            "sample": _sample(listing, name),
        }
        for name in [*roles, *unused[:MOST_COLUMNS_SHOWN]]
    ]


def _sample(listing: formats.ResultList, name: str) -> str:
    texts = map(as_text, islice(listing.cells(name), ROWS_SAMPLED))
    return excerpt(clean(next(filter(None, texts), "")), 80)
