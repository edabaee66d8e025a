"""Removing repeats, and merging ranked lists."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from urllib.parse import unquote

from clustering.documents import Document

# The constant of reciprocal rank fusion (Cormack, Clarke and Büttcher, SIGIR 2009).
RANK_OFFSET = 60


def identity(document: Document) -> Hashable:
    """What two hits on one page share, however the engines spell its address."""
    if not document.url:
        return document
    host, _, path = document.url.split("://", 1)[-1].partition("/")
    path, _, query = path.partition("?")
    fields = tuple(field for field in query.split("&") if field and not field.startswith("utm_"))
    return host.lower().removeprefix("www."), unquote(path).rstrip("/"), fields


def merge(lists: Sequence[Sequence[Document]]) -> list[Document]:
    """One list, by score(d) = Σ 1 / (RANK_OFFSET + rank of d), keeping the fullest snippet."""
    if len(lists) == 1:
        return list(lists[0])
    scores: dict[Hashable, float] = defaultdict(float)
    fullest: dict[Hashable, Document] = {}
    for documents in lists:
        seen = set()
        for rank, document in enumerate(documents, start=1):
            key = identity(document)
            if key in seen:  # A library may hold several passages of one page.
                key = document
            seen.add(key)
            scores[key] += 1 / (RANK_OFFSET + rank)
            fullest[key] = max(fullest.get(key, document), document, key=lambda d: len(d.snippet))
    return [fullest[key] for key in sorted(scores, key=lambda key: -scores[key])]
