"""Markdown: a heading for each folder, above its results with their ranks."""

import re
from collections.abc import Iterator

from searchclust.formats.export import CONTROLS, Export, link, own_documents

# Besides CommonMark's own: tables, strike-through, mathematics, and Pandoc's attributes.
MARKUP = re.compile(r"[\\`*_\[\]<>&#|~${}]")
BLOCK_START = re.compile(r"^(\d*)([-+=.):])")


def write(export: Export) -> bytes:
    return "\n".join(_lines(export)).encode()


def _lines(export: Export) -> Iterator[str]:
    yield from (f"# {_text(export.title)}", "")
    if export.listing.credit:
        yield from (_text(export.listing.credit), "")
    for path, folder in export.walk():
        level = min(len(path) + 1, 6)
        yield from (f"{'#' * level} {_text(folder.label)} ({len(folder.docs)})", "")
        places = own_documents(folder)
        for place in places:
            title, snippet, url = export.shown[place]
            heading = _text(title or snippet or url)
            if address := link(url):
                heading = f"[{heading}]({address.replace('&', '&amp;')})"
            details = [snippet if title else "", url if (title or snippet) and not address else ""]
            lines = [f"- **{place + 1}.** {heading}", *filter(None, map(_text, details))]
            yield "  \n  ".join(lines)
        if places:
            yield ""


def _text(text: str) -> str:
    """One line that any renderer shows as it is."""
    escaped = MARKUP.sub(r"\\\g<0>", CONTROLS.sub("", " ".join(text.split())).strip())
    return BLOCK_START.sub(r"\1\\\2", escaped)
