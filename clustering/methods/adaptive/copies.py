"""Finds mirrors and copies, so that repetition does not make a topic."""

import numpy as np

from clustering.arrays import Ints, group_hashes, shared_columns
from clustering.text.corpus import Corpus

# Near copies share this many words and this much of their vocabulary.
_LEAST_SHARED = 6
_LEAST_JACCARD = 0.8


def originals(corpus: Corpus, compared: int) -> tuple[Ints, Ints]:
    """One document of each set of copies, and for every document, its own one's place among them.

    They come in a scrambled order that depends on their words alone: any start of it is a fair
    sample, and the input's order leaves no trace. Near copies are sought among the first
    `compared`.
    """
    counts = corpus.counts
    alphabetical = np.array(sorted(range(len(corpus)), key=corpus.documents.__getitem__))
    hashes = group_hashes(counts.indices, counts.indptr)[alphabetical]
    _, first, place = np.unique(hashes, return_index=True, return_inverse=True)
    distinct = alphabetical[first]

    original = np.arange(len(distinct))
    original[:compared] = _first_near_copy(corpus, distinct[:compared])
    is_original = original == np.arange(len(distinct))
    place_of = np.empty(len(corpus), np.intp)
    place_of[alphabetical] = (is_original.cumsum() - 1)[original[place]]
    return distinct[is_original], place_of


def _first_near_copy(corpus: Corpus, rows: Ints) -> Ints:
    counts = corpus.counts[rows]
    has_word = np.sign(shared_columns(counts))
    shared = has_word @ has_word.T
    sizes = np.diff(counts.indptr).astype(np.float32)
    alike = (shared >= _LEAST_SHARED) & (
        shared >= _LEAST_JACCARD * (sizes + sizes[:, None] - shared)
    )
    np.fill_diagonal(alike, True)
    first = alike.argmax(axis=1)
    while (first != first[first]).any():
        first = first[first]
    return first
