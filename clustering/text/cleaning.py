"""Takes a source's markup out of its text, and nothing else."""

import re
import unicodedata
from html import unescape
from html.entities import html5

_INLINE = "a|b|i|u|em|strong|mark|span|font|sub|sup|small|big|code|tt|hl|hit|match|highlight|wbr"
_BLOCK = "p|br|hr|div|ul|ol|li|h[1-6]|table|tbody|tr|td|th|pre|blockquote|img"
_ATTRIBUTES = r"""(?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))*\s*/?"""
# Only names that HTML has, with well-formed attributes, so `<vector>` and `a<b and c>d` stay.
_TAG = re.compile(rf"</?(?:({_INLINE})|{_BLOCK}){_ATTRIBUTES}>", re.IGNORECASE)
# The semicolon is required: `?a=1&copy=2` holds no entity.
_ENTITY = re.compile(r"&(?:amp;)*(?:#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|([A-Za-z]\w{1,31};))?")
_COLOUR_CODE = "\x1b\\[[0-9;]*m"
_UNPRINTABLE = re.compile(
    _COLOUR_CODE + "|[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b\ufeff\ud800-\udfff]"
)
_CLOSING_CAPITAL = re.compile("</[A-Z]>")
_MOST_ESCAPINGS = 4


def clean(text: str) -> str:
    """The text as a reader should see it: no entities, tags or control characters."""
    if not text.isprintable():
        text = _UNPRINTABLE.sub("", text)
    for _ in range(_MOST_ESCAPINGS if "&" in text or "<" in text else 0):
        before = text
        if "&" in text:
            text = _ENTITY.sub(_decoded, text)
        if "<" in text:
            text = _without_tags(text)
        if text == before:
            break
    return unicodedata.normalize("NFC", text)


def _decoded(entity: re.Match[str]) -> str:
    rest = entity[0][1:].replace("amp;", "")
    if entity[1]:
        return html5.get(entity[1], "&" + rest)
    return _UNPRINTABLE.sub("", unescape("&" + rest))


def _without_tags(text: str) -> str:
    closing = set(_CLOSING_CAPITAL.findall(text))

    def replacement(tag: re.Match[str]) -> str:
        name = tag[0][1:-1]
        # A bare capital that nothing closes is a type parameter: `Pair<A>`.
        if len(name) == 1 and name.isupper() and f"</{name}>" not in closing:
            return tag[0]
        return "" if tag[1] else "\n"

    return _TAG.sub(replacement, text)
