"""The phrases that recur in a list, from a suffix array and its LCP array.

After Zhang and Dong's complete phrases, as Lingo uses them.
"""

from dataclasses import dataclass

import numpy as np
from pydivsufsort import divsufsort, kasai
from scipy import sparse

from clustering.arrays import Flags, Floats, Ints, count_pairs, first_of_equals, ranges
from clustering.text.tokens import Tokens
from clustering.text.vocabulary import Vocabulary

LONGEST = 6
# Runs that are too long to be labels still show that their parts are scraps.
_LONGEST_RUN = LONGEST + 3


@dataclass(frozen=True)
class Phrases:
    """Every word and run of words that two documents share, within one sentence, with no stop
    word at either end and with a word that is neither the query's nor weak.

    terms       (phrases, LONGEST)    its terms, padded with -1
    lengths     (phrases,)
    docs        (phrases, documents)  how often each document has it
    extension   (phrases,)            the share of its documents that have its commonest longer form
    positions   the first token of each occurrence, phrase by phrase
    bounds      (phrases + 1,)        where each phrase's `positions` start
    """

    terms: Ints
    lengths: Ints
    docs: sparse.csr_array
    extension: Floats
    positions: Ints
    bounds: Ints

    def __len__(self) -> int:
        return len(self.lengths)

    @property
    def document_frequency(self) -> Ints:
        return np.diff(self.docs.indptr)

    @property
    def complete(self) -> Flags:
        """Whether it cannot grow to the left or right without losing a document."""
        return self.extension < 1

    def count(self, of_term: Flags) -> Ints:
        """(phrases,): how many of each one's terms are flagged."""
        return np.append(of_term, False)[self.terms].sum(axis=1)

    def occurrences(self, phrase: int) -> Ints:
        return self.positions[self.bounds[phrase] : self.bounds[phrase + 1]]

    def term_matrix(self, weights: Floats, chosen: Ints | slice = slice(None)) -> sparse.csr_array:
        """(chosen phrases, terms): each one's terms, weighted as `weights` says."""
        padded = self.terms[chosen]
        terms = padded[padded >= 0]
        starts = np.concatenate([[0], self.lengths[chosen].cumsum()])
        return sparse.csr_array((weights[terms], terms, starts), shape=(len(padded), len(weights)))


def find_phrases(tokens: Tokens, vocabulary: Vocabulary, documents: int) -> Phrases:
    starts, lengths, runs = _repeated_runs(tokens, vocabulary.is_stop)
    count = int(runs[-1]) + 1 if len(runs) else 0
    first = runs.searchsorted(np.arange(count + 1))
    holders = tokens.docs[starts]
    pairs = np.sort(runs * documents + holders)
    frequency = np.bincount(runs[first_of_equals(pairs)])
    extension = _commonest_extension(starts, lengths, frequency[runs], first[:-1]) / frequency

    places = np.arange(LONGEST)
    run_starts, run_lengths = starts[first[:-1]], lengths[first[:-1]]
    terms = tokens.terms.take(run_starts[:, None] + places, mode="clip")
    terms[places >= run_lengths[:, None]] = -1
    telling = np.append(vocabulary.is_content & ~vocabulary.is_weak, False)
    kept = np.flatnonzero((frequency > 1) & (run_lengths <= LONGEST) & telling[terms].any(axis=1))
    occurrences = first[kept + 1] - first[kept]
    chosen = ranges(first[kept], occurrences)
    numbers = np.arange(len(kept)).repeat(occurrences)
    return Phrases(
        terms[kept],
        run_lengths[kept],
        count_pairs(numbers, holders[chosen], (len(kept), documents)),
        extension[kept].astype(np.float32),
        positions=starts[chosen],
        bounds=np.concatenate([[0], occurrences.cumsum()]),
    )


def _repeated_runs(tokens: Tokens, is_stop: Flags) -> tuple[Ints, Ints, Ints]:
    """Each occurrence of a repeated run of terms: its first token, length and the run's number."""
    if not len(tokens.terms):
        return tokens.terms, tokens.terms, tokens.terms
    suffixes, shared = _sorted_suffixes(tokens)
    # A run starts each of a stretch of neighbouring suffixes that share at least its length.
    repeated = np.maximum(shared[:-1], shared[1:])
    rows = np.flatnonzero((repeated > 0) & ~is_stop[tokens.terms[suffixes]])
    last, rank = np.nonzero(repeated[rows] > np.arange(_LONGEST_RUN)[:, None])
    rows = rows[rank]
    kept = ~is_stop[tokens.terms[suffixes[rows] + last]]
    rows, lengths = rows[kept], last[kept] + 1
    return suffixes[rows], lengths, np.cumsum(shared[rows] < lengths) - 1


def _sorted_suffixes(tokens: Tokens) -> tuple[Ints, Ints]:
    """The suffix array, and how many terms of one sentence each shares with the one before."""
    size = len(tokens.terms)
    sentence = tokens.opens.cumsum()
    # A zero before each sentence sorts first, and keeps equal beginnings next to each other.
    marked = np.zeros(size + sentence[-1], np.uint32)
    token_at = np.zeros(len(marked), np.intp)
    places = np.arange(size) + sentence
    marked[places] = tokens.terms + 1
    token_at[places] = np.arange(size)
    order = divsufsort(marked)
    common = kasai(marked, order)[sentence[-1] - 1 :]
    suffixes = token_at[order[sentence[-1] :]]
    sentence_ends = np.append(np.flatnonzero(tokens.opens), size)[sentence]
    room = np.append(sentence_ends[suffixes] - suffixes, 0)
    return suffixes, np.minimum(common, room)


def _commonest_extension(starts: Ints, lengths: Ints, frequency: Ints, first: Ints) -> Ints:
    """For each run, the most documents of any longer run that begins or ends with it."""
    most = np.zeros(len(starts), np.intp)
    for anchor in (starts, starts + lengths):
        # Runs from one anchor get rarer as they get longer, so the next longer one is enough.
        order = np.argsort(anchor, kind="stable")
        shorter, longer = order[:-1], order[1:]
        extended = frequency[longer] * (anchor[shorter] == anchor[longer])
        most[shorter] = np.maximum(most[shorter], extended)
    return np.maximum.reduceat(most, first)
