"""What a page shows beside a folder: how well results fit it, its words, and what to mark."""

from dataclasses import replace

import numpy as np

from clustering.arrays import TINY, Flags
from clustering.labels import term_words
from clustering.results import Clustering, Folder
from clustering.text.corpus import Corpus

_TOP_WORDS = 6
_MOST_MARKED = 5000


def describe(corpus: Corpus, result: Clustering) -> Clustering:
    """The result with `fit`, `words` and `marks` filled in."""
    vocabulary = corpus.vocabulary
    return replace(
        result,
        clusters=[_described(corpus, folder) for folder in result.clusters],
        marks=_written_forms(corpus, vocabulary.is_query & ~vocabulary.is_stop),
    )


def _described(corpus: Corpus, folder: Folder) -> Folder:
    vocabulary = corpus.vocabulary
    weights = corpus.tfidf[folder.docs]
    centre = weights.sum(axis=0)
    closeness = weights @ centre / (np.linalg.norm(centre) + TINY)

    shared = np.bincount(weights.indices, minlength=len(vocabulary)) > 1
    telling = np.flatnonzero(shared & ~vocabulary.is_weak)
    top = telling[np.argsort(-centre[telling], kind="stable")[:_TOP_WORDS]]

    in_label = np.zeros(len(vocabulary) + 1, bool)
    in_label[vocabulary.find(folder.label)] = True
    return replace(
        folder,
        clusters=[_described(corpus, sub) for sub in folder.clusters],
        fit=folder.fit or np.round(closeness.astype(float).clip(0, 1), 2).tolist(),
        words=term_words(corpus, top),
        marks=_written_forms(corpus, in_label[:-1] & vocabulary.is_content),
    )


def _written_forms(corpus: Corpus, terms: Flags) -> list[str]:
    tokens = corpus.tokens
    found = np.flatnonzero(terms[tokens.terms])[:_MOST_MARKED]
    spans = zip(tokens.starts[found].tolist(), tokens.ends[found].tolist(), strict=True)
    return sorted({corpus.text[start:end].lower() for start, end in spans})
