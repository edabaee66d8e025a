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
        *("title", "headline", "heading", "subject", "name"),
        *("标题", "標題", "题目", "題目", "题名", "篇名", "名称", "名稱", "主题"),
    ),
    "snippet": (
        *("snippet", "text", "abstract", "summary", "content", "body", "description"),
        *("摘要", "正文", "内容", "內容", "文本", "简介", "簡介", "描述"),
    ),
    "url": ("url", "link", "href", "address", "网址", "網址", "链接", "連結", "地址"),
}


def as_documents(items: Any) -> list[Document]:
    """Documents from strings, dicts, Documents or a data frame's rows."""
    if hasattr(items, "columns") and hasattr(items, "to_dict"):
        items = items.to_dict("records")
    if isinstance(items, str | bytes | Mapping) or not isinstance(items, Iterable):
        raise InputError("documents must be a list of strings or dicts, or a data frame", "docs")
    keys_of: dict[tuple[Any, ...], list[Any]] = {}
    documents = []
    for position, item in enumerate(items):
        if isinstance(item, Document):
            documents.append(item)
        elif isinstance(item, Mapping):
            keys = tuple(item)
            if keys not in keys_of:
                keys_of[keys] = _field_keys(keys, position)
            documents.append(Document(*[_text(item.get(key)) for key in keys_of[keys]]))
        elif isinstance(item, str) or _is_missing(item):
            documents.append(Document(snippet=_text(item)))
        else:
            raise InputError(f"document {position} is neither a string nor a dict", "docs")
    return documents


def _field_keys(keys: tuple[Any, ...], position: int) -> list[Any]:
    """Which of a dict's keys holds each field of a Document, or None."""
    spelled = {str(key).strip().lower(): key for key in keys}
    title, snippet, url = (
        next((spelled[name] for name in names if name in spelled), None)
        for names in FIELD_NAMES.values()
    )
    if keys and title is None and snippet is None and url is None:
        found = ", ".join(map(repr, keys[:8]))
        raise InputError(f"document {position} has no title, snippet or text, only {found}", "docs")
    return [title, snippet, url]


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list | tuple):
        return "\n".join(map(_text, value))
    return "" if _is_missing(value) else str(value)


def _is_missing(value: Any) -> bool:
    """None, or a data frame's marker of an empty cell."""
    return value is None or str(value) in ("nan", "<NA>", "NaT")
