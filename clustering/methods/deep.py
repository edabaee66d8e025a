"""Adaptive fusion with sentence embeddings as its semantic half."""

from clustering.arrays import Floats, Ints, unit_rows
from clustering.methods.adaptive import ALPHA, DETAIL, fuse_adaptively
from clustering.methods.method import Method
from clustering.results import Folder
from clustering.semantics import embed
from clustering.text.corpus import Corpus

_CENTRING = 0.75
_STRICTNESS = 1.2


def deep(corpus: Corpus, *, detail: float, alpha: float) -> list[Folder]:
    if corpus.embeddings is None:
        texts = [". ".join(filter(None, document[:2])) for document in corpus.documents]
        corpus.embeddings = embed(texts, corpus.language, corpus.resources, corpus.progress)
    embeddings = corpus.embeddings

    def meaning(_: Corpus, rows: Ints) -> Floats:
        # What all the results share is the query, which tells none of them apart.
        return unit_rows(embeddings[rows] - _CENTRING * embeddings[rows].mean(axis=0))

    return fuse_adaptively(corpus, meaning, detail, alpha, _STRICTNESS)


DEEP = Method(
    "deep",
    "Adaptive fusion with sentence embeddings: better folders, more slowly",
    deep,
    (DETAIL, ALPHA),
    slider="detail",
    max_documents=10_000,
)
