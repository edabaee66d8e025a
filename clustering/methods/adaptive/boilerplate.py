"""Finds the stock lines of the sites in one list, which no general list of phrases can know."""

import re

import numpy as np

from clustering.arrays import Ints, group_hashes, ranges
from clustering.text.corpus import Corpus

_LEAST_REPEATS = 3
_LEAST_SENTENCE = 2
# The share of a line's words' uses in the list that must be in the line itself.
_LEAST_EXCLUSIVE = 0.7
_TITLE_SEPARATOR = re.compile(r"(?:[|_–—｜»-]|::)\s*$")
_SENTENCE_START = re.compile(r"(?:^|[\n.!?。！？…|,，;；])\s*$")
_SENTENCE_END = re.compile(r"\s*(?:[\n.!?。！？…|,，;；]|$)")


def boilerplate(corpus: Corpus) -> Ints:
    """The tokens of sentences, and of site names after titles, that recur word for word.

    A topic's phrases recur too, but they name the query or their words turn up elsewhere.
    """
    tokens, vocabulary = corpus.tokens, corpus.vocabulary
    bounds = np.append(np.flatnonzero(tokens.opens), len(tokens.terms))
    starts, lengths = bounds[:-1], np.diff(bounds)
    _, line, repeats = np.unique(
        group_hashes(tokens.terms, bounds), return_inverse=True, return_counts=True
    )
    if repeats.max(initial=0) < _LEAST_REPEATS:
        return starts[:0]
    repeats = repeats[line]

    def total(of_term: np.ndarray) -> np.ndarray:
        return np.add.reduceat(of_term[tokens.terms], starts, dtype=np.float32)

    telling = vocabulary.is_content & ~vocabulary.is_generic
    uses = np.bincount(tokens.terms, minlength=len(vocabulary))
    exclusive = repeats * total(telling / np.maximum(uses, 1))
    suspect = (repeats >= _LEAST_REPEATS) & (exclusive > _LEAST_EXCLUSIVE * total(telling))
    suspect &= total(vocabulary.is_query) == 0
    suspects = np.flatnonzero(suspect)
    stock = suspects[[_stands_apart(corpus, starts[at], lengths[at]) for at in suspects]]
    stock = stock[np.bincount(line[stock], minlength=len(line))[line[stock]] >= _LEAST_REPEATS]
    found = ranges(starts[stock], lengths[stock])
    # A document that is nothing but such a line keeps it.
    left = np.bincount(np.delete(tokens.docs, found), minlength=len(corpus))
    return found[left[tokens.docs[found]] > 0]


def _stands_apart(corpus: Corpus, first: int, length: int) -> bool:
    """Whether a line is a whole sentence or ends a title, unlike a name in quotation marks."""
    tokens = corpus.tokens
    start, end = tokens.starts[first], tokens.ends[first + length - 1]
    before = corpus.text[max(start - 4, 0) : start]
    if not _SENTENCE_END.match(corpus.text, end):
        return False
    if tokens.fields[first] % 2 == 0:
        return bool(_TITLE_SEPARATOR.search(before))
    return length >= _LEAST_SENTENCE and bool(_SENTENCE_START.search(before))
