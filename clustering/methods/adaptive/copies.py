"""Finds mirrors and copies, so that repetition does not make a topic."""

import numpy as np

from clustering.arrays import Ints, group_hashes, shared_columns
from clustering.text.corpus import Corpus

# Near copies share this many words and this much of their vocabulary.
_LEAST_SHARED = 6
_LEAST_JACCARD = 0.8


def originals(corpus: Corpus, compared: int) -> tuple[Corpus, Ints, Ints]:
    """One document of each set of copies: as a corpus, as rows of `corpus`, and, for every
    document, its own one's place among them.

    They come in a scrambled order that depends on their words alone: any start of it is a fair
    sample, and the input's order leaves no trace. Near copies are sought among the first
    `compared`.
    """
    tokens = corpus.tokens
    kept = corpus.vocabulary.is_content[tokens.terms]
    bounds = tokens.docs[kept].searchsorted(np.arange(len(corpus) + 1))
    alphabetical = np.array(sorted(range(len(corpus)), key=corpus.documents.__getitem__))
    hashes = group_hashes(tokens.terms[kept], bounds)[alphabetical]
    _, first, place = np.unique(hashes, return_index=True, return_inverse=True)
    distinct = corpus.subset(alphabetical[first])

    original = np.arange(len(first))
    original[:compared] = _first_near_copy(distinct, min(compared, len(first)))
    is_original = original == np.arange(len(first))
    if not is_original.all():
        distinct = distinct.subset(np.flatnonzero(is_original))
    place_of = np.empty(len(corpus), np.intp)
    place_of[alphabetical] = (is_original.cumsum() - 1)[original[place]]
    return distinct, alphabetical[first[is_original]], place_of


def _first_near_copy(corpus: Corpus, documents: int) -> Ints:
    has_word = np.sign(shared_columns(corpus.counts, documents))
    shared = has_word @ has_word.T
    sizes = np.diff(corpus.counts.indptr[: documents + 1]).astype(np.float32)
    either = sizes + sizes[:, None] - shared
    alike = shared >= np.maximum(_LEAST_JACCARD * either, _LEAST_SHARED)
    np.fill_diagonal(alike, True)
    first = alike.argmax(axis=1)
    while (first != first[first]).any():
        first = first[first]
    return first
