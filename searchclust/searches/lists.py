"""A search's documents, written and read in chunks."""

from collections.abc import Iterable, Sequence
from typing import Any

from clustering import Document
from searchclust.searches.models import Chunk, Search


def write(search_id: str, documents: Sequence[Document], extras: Sequence[Any] = ()) -> None:
    for number, start in enumerate(range(0, len(documents), Chunk.SIZE)):
        span = slice(start, start + Chunk.SIZE)
        Chunk.objects.create(
            search_id=search_id, number=number, documents=documents[span], extras=extras[span]
        )


def documents(search: Search, positions: Iterable[int] | None = None) -> list[Document]:
    """All the documents as they were given, or those at `positions`, in that order."""
    chunks = search.chunks.order_by("number").values_list("number", "documents")
    if positions is None:
        return [Document(*fields) for _, chunk in chunks for fields in chunk]
    places = [divmod(position, Chunk.SIZE) for position in positions]
    loaded = dict(chunks.filter(number__in={number for number, _ in places}))
    return [Document(*loaded[number][offset]) for number, offset in places]


def extras(search: Search) -> list[Any]:
    """The value stored with each document, or no values if none were."""
    chunks = search.chunks.order_by("number").values_list("extras", flat=True)
    return [extra for chunk in chunks for extra in chunk]
