"""Calling the clustering library in a worker."""

import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import clustering
from clustering import COMMON_PARAMETERS, Clustering, Corpus, Document, Folder
from clustering.text.tokens import Progress
from searchclust.carrot2.filters import compile_filters

# Beyond any of these, a list gets a process of its own.
SMALL_DOCUMENTS = 1000
SMALL_CHARACTERS = 1_000_000
SMALL_DOCUMENTS_TO_EMBED = 200
# No list waits longer than this for a slow one to finish its turn.
TURN_SECONDS = 0.25

_COMMON = frozenset(parameter.name for parameter in COMMON_PARAMETERS)
_turn = threading.Lock()


def is_large(documents: Sequence[Document], methods: Iterable[str]) -> bool:
    most = SMALL_DOCUMENTS_TO_EMBED if "deep" in methods else SMALL_DOCUMENTS
    characters = (len(title) + len(snippet) for title, snippet, _ in documents)
    return len(documents) > most or sum(characters) > SMALL_CHARACTERS


@contextmanager
def taking_turns() -> Iterator[None]:
    """Threads that compute at the same time only fight over the interpreter's lock."""
    has_turn = _turn.acquire(timeout=TURN_SECONDS)
    try:
        yield
    finally:
        if has_turn:
            _turn.release()


def common_parameters(parameters: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in parameters.items() if name in _COMMON}


def prepare(
    documents: Sequence[Document],
    query: str,
    fields: Mapping[str, Any],
    progress: Progress | None = None,
) -> Corpus:
    """`fields` are a Grouping's, as in `run`."""
    filters = compile_filters(fields["filters"]) if fields["filters"] else {}
    common = common_parameters(fields["parameters"])
    return clustering.prepare(documents, query, progress=progress, **common, **filters)


def run(corpus: Corpus, fields: Mapping[str, Any]) -> Clustering:
    own = {name: value for name, value in fields["parameters"].items() if name not in _COMMON}
    result = clustering.run(corpus, fields["method"], explain=fields["explain"], **own)
    return clustering.describe(corpus, result) if fields["describe"] else result


def in_whole_list(result: Clustering, subset: Sequence[int]) -> Clustering:
    """A subset's folders, with positions in the list that it came from."""

    def moved(folder: Folder) -> Folder:
        docs = [subset[doc] for doc in folder.docs]
        return replace(folder, docs=docs, clusters=list(map(moved, folder.clusters)))

    other = [subset[doc] for doc in result.other]
    return replace(result, clusters=list(map(moved, result.clusters)), other=other)
