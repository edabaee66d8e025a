"""A gold file: lists whose documents were sorted into subtopics."""

from dataclasses import dataclass
from pathlib import Path

from clustering import InputError
from searchclust import formats


@dataclass(frozen=True)
class GoldSet:
    """`lists` have two judged documents or more; `unjudged` counts the other lists of the file."""

    path: Path
    lists: list[formats.ResultList]
    unjudged: int = 0

    @property
    def name(self) -> str:
        return self.path.stem


def read_gold(path: Path) -> GoldSet:
    lists = formats.read(path)
    judged = [listing for listing in lists if sum(map(bool, listing.topics)) >= 2]
    if not judged:
        raise InputError(f"{path.name} is not a gold file: no list has two documents with topics")
    return GoldSet(path, judged, len(lists) - len(judged))


def first_topics(listing: formats.ResultList) -> list[str | None]:
    """The subtopic that each document is scored by, or None if it is unjudged."""
    return [topics[0] if topics else None for topics in listing.topics]
