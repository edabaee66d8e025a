"""Turning the fields of a reply, any of which may be null, into documents."""

import html
import re
from typing import Any

from clustering.documents import Document

MAX_TITLE = 500
MAX_SNIPPET = 5000
MAX_URL = 4000

_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
# Control characters, and the lone surrogates that JSON can spell but no database can store.
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")


def plain(value: Any) -> str:
    """One line of text from a string, a number, a list of them, or null."""
    if isinstance(value, list):
        value = " ".join(map(plain, value))
    if not isinstance(value, str | int | float):
        return ""
    return " ".join(_UNPRINTABLE.sub("", str(value)).split())


def from_html(value: Any) -> str:
    """Tags go before entities are decoded, or an escaped `<vector>` would go with them."""
    return html.unescape(_TAG.sub("", plain(value)))


def document(title: Any, snippet: Any, url: Any) -> Document:
    address = plain(url[:1] if isinstance(url, list) else url)
    return Document(
        plain(title)[:MAX_TITLE],
        plain(snippet)[:MAX_SNIPPET],
        address if len(address) <= MAX_URL else "",
    )
