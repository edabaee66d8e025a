"""The documents of one list, from the shapes in which callers have them."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from clustering.errors import InputError


class Document(NamedTuple):
    title: str = ""
    snippet: str = ""
    url: str = ""


# The names that a field goes by, in lower case, the likeliest first.
FIELD_NAMES = {
    "title": (
        *("title", "headline", "heading", "article title", "document title", "subject", "name"),
        *("标题", "標題", "题目", "題目", "题名", "題名", "篇名", "名称", "名稱", "主题", "主題"),
    ),
    "snippet": (
        *("snippet", "text", "abstract", "summary", "content", "body", "description"),
        *("abstract note", "excerpt", "question", "message", "comment", "review"),
        *("摘要", "正文", "内容", "內容", "文本", "简介", "簡介", "描述", "内文", "內文"),
        *("评论", "評論"),
    ),
    "url": (
        *("url", "link", "href", "uri", "address"),
        *("网址", "網址", "链接", "鏈接", "連結", "地址"),
    ),
}


def as_documents(items: Any) -> list[Document]:
    """Documents from strings, dicts, Documents or a data frame's rows."""
    if hasattr(items, "columns") and hasattr(items, "to_dict"):
        items = items.to_dict("records")
    if isinstance(items, str | bytes | Mapping) or not isinstance(items, Iterable):
        raise InputError("documents must be a list of strings or dicts, or a data frame", "docs")
    rows = list(items)
    # Dicts with the same keys are read a column at a time.
    places: dict[tuple[Any, ...], list[int]] = {}
    for position, item in enumerate(rows):
        if isinstance(item, Document):
            continue
        if isinstance(item, Mapping):
            places.setdefault(tuple(item), []).append(position)
        elif isinstance(item, str) or _is_missing(item):
            rows[position] = Document(snippet=as_text(item))
        else:
            raise InputError(f"document {position} is neither a string nor a dict", "docs")
    for keys, positions in places.items():
        alike = [rows[position] for position in positions]
        columns = [_column(alike, names) for names in _field_keys(keys, positions[0])]
        for position, document in zip(positions, map(Document, *columns), strict=True):
            rows[position] = document
    return rows


def _field_keys(keys: tuple[Any, ...], position: int) -> list[list[Any]]:
    """Which of a dict's keys may hold each field of a Document."""
    spelled = {str(key).strip().lower(): key for key in keys}
    title, snippet, url = (
        [spelled[name] for name in names if name in spelled] for names in FIELD_NAMES.values()
    )
    if not title and not snippet and len(keys) > len(url):
        found = ", ".join(map(repr, keys[:8]))
        raise InputError(f"document {position} has no title, snippet or text, only {found}", "docs")
    return [title, snippet, url]


def _column(items: list[Mapping[Any, Any]], keys: list[Any]) -> list[str]:
    """Each item's text under the first of `keys` that has any."""
    texts = [""] * len(items)
    for key in keys:
        texts = [text or as_text(item[key]) for text, item in zip(texts, items, strict=True)]
    return texts


def as_text(value: Any) -> str:
    """A cell or field as text: a list's items on lines of their own, a missing value as none."""
    if isinstance(value, str):
        return value
    if isinstance(value, list | tuple):
        return "\n".join(map(as_text, value))
    return "" if _is_missing(value) else str(value)


def _is_missing(value: Any) -> bool:
    """None, or a data frame's marker of an empty cell."""
    return value is None or str(value) in ("nan", "<NA>", "NaT")
