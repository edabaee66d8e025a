"""The articles that the library starts with."""

import json
import lzma
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from tqdm import tqdm

from clustering.documents import Document
from clustering.resources import Resources
from searchclust.sources.library import database, indexing

# The collection's name, whether it comes from the data folder or from a download.
ENGLISH_ARTICLES = "enwiki_vital"
_SUFFIX = ".jsonl.xz"


def prepare() -> None:
    """Add each set of articles that is at hand and was never added; a removed one stays out.

    Also makes the index again if this version would spell its terms differently.
    """
    sets = _article_sets()
    with database.reading() as connection:
        if connection is None:
            ready = not sets
        else:
            filled = all(database.fact(connection, f"filled {name}") for name in sets)
            ready = filled and indexing.is_current(connection)
    if ready:
        return
    with indexing.changing() as writer:
        for name, read in sets.items():
            if not database.fact(writer.connection, f"filled {name}"):
                writer.add(name, with_progress(read(), name))
                database.set_fact(writer.connection, f"filled {name}", "yes")


def with_progress(documents: Iterable[Document], name: str) -> Iterable[Document]:
    return tqdm(documents, f"Indexing {name}", unit=" documents", delay=1, mininterval=0.5)


def _article_sets() -> dict[str, Callable[[], Iterable[Document]]]:
    resources = Resources.default()
    sets: dict[str, Callable[[], Iterable[Document]]] = {}
    for folder in resources.folders:
        for path in sorted((folder / "library").glob(f"*{_SUFFIX}")):
            sets.setdefault(path.name.removesuffix(_SUFFIX), partial(_read_articles, path))
    if ENGLISH_ARTICLES not in sets and resources.find("articles"):
        from searchclust.datafiles import english_articles

        sets[ENGLISH_ARTICLES] = english_articles
    return sets


def _read_articles(path: Path) -> Iterator[Document]:
    with lzma.open(path) as lines:
        for record in map(json.loads, lines):
            yield Document(record["title"], record["text"], record["url"])
