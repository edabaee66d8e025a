"""How well a phrase reads as a label, whatever it labels."""

import numpy as np

from clustering.arrays import Flags, Floats, Ints
from clustering.text.corpus import Corpus

# Each is the factor by which one trait raises or lowers a phrase's worth.
_WITH_QUERY = 1.65
_IN_TITLES = 1.1
_UNTITLED_WORD = 0.6
_SCRAP = 0.3
_TORN = 0.25
_LINK_WORD = 0.85
_SENTENCE_WORD = 0.4
_WEAK_EDGE = 0.7
_NO_NOUN = 0.4
_EXTRA_WORD = 0.6

_EASY_LENGTH = 3
# A phrase starts to be a scrap when this share of its documents have one longer form.
_SCRAP_FROM = 0.5
# Stop words that names have inside them. Any other marks a piece of a sentence.
_LINKS = "of and & the in on at for from to a de la del di du der und von van 的 与 和 之 の"


def readability(corpus: Corpus) -> Floats:
    """(phrases,): near 1 for a plain phrase, more for a name, far less for a scrap."""
    phrases, vocabulary, tokens = corpus.phrases, corpus.vocabulary, corpus.tokens
    terms, lengths = phrases.terms, phrases.lengths
    first, last = terms[:, 0], terms[np.arange(len(terms)), lengths - 1]
    uses = np.diff(phrases.bounds)

    def share(of_occurrence: Flags) -> Floats:
        return np.add.reduceat(of_occurrence, phrases.bounds[:-1], dtype=np.float32) / uses

    tied = np.append(tokens.tied, False)
    torn = tied[phrases.positions] | tied[phrases.positions + lengths.repeat(uses)]
    in_title = tokens.fields % 2 == 0
    titled = share(in_title[phrases.positions])
    is_weak = vocabulary.is_weak & ~vocabulary.is_query
    links = phrases.count(vocabulary.stop_words(_LINKS.split()))
    traits = (
        (_WITH_QUERY, phrases.count(vocabulary.is_query) > 0),
        (_IN_TITLES, titled),
        (_UNTITLED_WORD, (lengths == 1) & (titled == 0) & (in_title.mean() > 0.1)),
        (_SCRAP, np.maximum(phrases.extension - _SCRAP_FROM, 0) / (1 - _SCRAP_FROM)),
        (_TORN, share(torn)),
        (_LINK_WORD, links),
        (_SENTENCE_WORD, phrases.count(vocabulary.is_stop) - links),
        (_WEAK_EDGE, is_weak[first] | is_weak[last]),
        (_NO_NOUN, _lacks_noun(corpus, first, last)),
        (_EXTRA_WORD, np.maximum(phrases.count(vocabulary.is_content) - _EASY_LENGTH, 0)),
    )
    factors, degrees = zip(*traits, strict=True)
    return np.exp(np.log(factors, dtype=np.float32) @ np.array(degrees, np.float32))


def _lacks_noun(corpus: Corpus, first: Ints, last: Ints) -> Flags:
    """Whether a phrase is plainly a piece of a sentence, and no name for a thing."""
    vocabulary = corpus.vocabulary
    edges = np.flatnonzero(np.bincount(np.concatenate([first, last])))
    words = [vocabulary.words[term] for term in edges.tolist()]
    lacking = np.zeros(len(vocabulary), bool)
    if corpus.language == "zh":
        lacking[edges] = _chinese_non_nouns(words)
    elif corpus.language == "en":
        lacking[edges] = [len(word) > 5 and word.endswith(("ed", "lly", "tly")) for word in words]
    # "Unified Process" and 机器学习 are names, but 拒绝美国 and 苹果下落 are not.
    lacking |= vocabulary.is_query
    return (
        lacking[first] & lacking[last] & ~(vocabulary.is_query[first] & vocabulary.is_query[last])
    )


def _chinese_non_nouns(words: list[str]) -> list[bool]:
    import rjieba

    # In jieba's tags: verbs other than verbal nouns, adjectives, adverbs, numbers, places, times.
    tags = dict(rjieba.tag(" ".join(words), False))
    return [(tag := tags.get(word, "n")) != "vn" and tag[0] in "vadmqfstrcpuz" for word in words]
