"""Chooses the phrase that best tells each group from the rest."""

from typing import NamedTuple

import numpy as np

from clustering.arrays import TINY, Floats
from clustering.labels import phrase_label
from clustering.text.corpus import Corpus

_PRECISION = 1.0
_RECALL = 0.7
_WORDS = 0.7
_WITH_QUERY = 1.5
_SCRAP = 0.7
_SCRAP_FROM = 0.5
_INNER_STOP = 0.8
_WEAK_EDGE = 0.7
_LONG = 0.6
_TITLE = 0.3
_TRIED = 8


class Name(NamedTuple):
    """`terms` are the label's own: not stop words, and not the query's."""

    label: str
    terms: frozenset[int]
    share: float


def name_groups(corpus: Corpus, members: Floats) -> list[Name | None]:
    """A different name for each column of `members` (documents, groups), or None if it has none."""
    if not len(corpus.phrases):
        return [None] * members.shape[1]
    inside, scores = _scores(corpus, members)
    names: list[Name | None] = []
    taken: set[frozenset[int]] = set()
    for group, ranked in enumerate(np.argsort(-scores, axis=0, kind="stable")[:_TRIED].T):
        names.append(None)
        for phrase in ranked[scores[ranked, group] > 0].tolist():
            terms = own_terms(corpus, phrase)
            if terms not in taken and (label := phrase_label(corpus, phrase)):
                share = inside[phrase, group] / members[:, group].sum()
                names[group] = Name(label, terms, float(share))
                taken.add(terms)
                break
    return names


def own_terms(corpus: Corpus, phrase: int) -> frozenset[int]:
    terms = corpus.phrases.terms[phrase, : corpus.phrases.lengths[phrase]]
    return frozenset(terms[corpus.vocabulary.is_content[terms]].tolist())


def _scores(corpus: Corpus, members: Floats) -> tuple[Floats, Floats]:
    """(phrases, groups): the group's documents with the phrase, and its worth as their label."""
    phrases, vocabulary = corpus.phrases, corpus.vocabulary
    sizes = members.sum(axis=0) + TINY

    def telling(inside: Floats, everywhere: np.ndarray) -> Floats:
        return (inside / np.maximum(everywhere, 1)[:, None]) ** _PRECISION * (
            inside / sizes
        ) ** _RECALL

    inside = phrases.docs.sign() @ members
    of_phrase = telling(inside, phrases.document_frequency) * (inside > 1)
    of_term = telling(corpus.counts.sign().T @ members, corpus.document_frequency)
    # A phrase also stands for the documents that have its words apart.
    of_words = phrases.term_matrix(np.where(vocabulary.is_weak, 0.2, 1.0)) @ of_term
    return inside, of_phrase ** (1 - _WORDS) * of_words**_WORDS * readability(corpus)[:, None]


def readability(corpus: Corpus) -> Floats:
    """(phrases,): how well each reads as a label, whatever it labels."""
    phrases, vocabulary = corpus.phrases, corpus.vocabulary
    terms, lengths = phrases.terms, phrases.lengths
    present = terms >= 0
    last = terms[np.arange(len(terms)), lengths - 1]
    is_weak = vocabulary.is_weak & ~vocabulary.is_query
    score = 1 - _SCRAP * np.maximum(phrases.extension - _SCRAP_FROM, 0) / (1 - _SCRAP_FROM)
    score *= np.where((vocabulary.is_query[terms] & present).any(axis=1), _WITH_QUERY, 1)
    score *= _INNER_STOP ** (vocabulary.is_stop[terms] & present).sum(axis=1)
    score *= np.where(is_weak[terms[:, 0]] | is_weak[last], _WEAK_EDGE, 1)
    score *= _LONG ** np.maximum(lengths - 3, 0)
    in_title = corpus.tokens.fields[phrases.positions] % 2 == 0
    titled = np.add.reduceat(in_title, phrases.bounds[:-1], dtype=np.float32)
    return score * (1 + _TITLE * titled / np.diff(phrases.bounds))
