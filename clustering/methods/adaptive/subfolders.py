"""Lingo's small, pure clusters as the sub-folders of the large folders."""

import numpy as np

from clustering.arrays import Flags, Ints, dense_columns
from clustering.methods.adaptive.grouping import one_hot
from clustering.methods.adaptive.naming import Name, Namer
from clustering.methods.lingo import induce_labels
from clustering.text.corpus import Corpus

_LEAST_PARENT = 8
_MOST = 8
# More labels than Lingo gives by default, since most fall to the rules below.
_NORM_SHARE = 0.95
_LABEL_OVERLAP = 0.7
_LEAST_READABLE = 0.78
# Shares of a sub-folder's results: of its parent's at most, of those with its words at least,
# and not yet in a sibling at least.
_MOST_OF_PARENT = 0.8
_LEAST_INSIDE = 0.6
_LEAST_NEW = 0.5


def subfolders(
    corpus: Corpus, namer: Namer, groups: Ints, names: list[Name | None]
) -> list[list[tuple[str, Flags]]]:
    """For each group, its sub-folders' labels and which documents of `corpus` they hold."""
    found: list[list[tuple[str, Flags]]] = [[] for _ in names]
    members = one_hot(groups, len(names))
    sizes = members.sum(axis=0)
    if sizes.max(initial=0) < _LEAST_PARENT:
        return found
    in_parent = np.flatnonzero(members[: len(namer.corpus)] @ (sizes >= _LEAST_PARENT))
    readable = namer.readable >= _LEAST_READABLE
    phrases = induce_labels(namer.corpus, _NORM_SHARE, _LABEL_OVERLAP, readable, in_parent)[0]
    holders = _holders(corpus, namer.corpus, phrases)
    inside = holders.astype(np.float32) @ members
    homes, counts = inside.argmax(axis=1), inside.max(axis=1)
    fitting = (sizes[homes] >= _LEAST_PARENT) & (counts <= _MOST_OF_PARENT * sizes[homes])
    fitting &= (counts >= 2 + (sizes[homes] > 20)) & (counts >= _LEAST_INSIDE * holders.sum(axis=1))

    covered = np.zeros(len(corpus), bool)
    for row in np.flatnonzero(fitting)[np.argsort(-counts[fitting], kind="stable")].tolist():
        home, parent = homes[row], names[homes[row]]
        if not parent or len(found[home]) == _MOST or namer.own_terms(phrases[row]) <= parent.terms:
            continue
        held = holders[row] & (groups == home)
        is_new = np.count_nonzero(held & ~covered) >= _LEAST_NEW * counts[row]
        if is_new and (name := namer.claim(phrases[row])):
            found[home].append((name.label, held))
            covered |= held
    return found


def _holders(corpus: Corpus, sample: Corpus, phrases: Ints) -> Flags:
    """(phrases, documents): whether a document has all of a phrase's own words."""
    terms = sample.phrases.terms[phrases]
    is_own = (terms >= 0) & corpus.vocabulary.is_content[terms]
    wanted = np.flatnonzero(np.bincount(terms[is_own]))
    has_term = np.ones((len(wanted) + 1, len(corpus)), bool)
    has_term[:-1] = dense_columns(corpus.counts, wanted).T > 0
    return np.logical_and.reduce(has_term[np.where(is_own, wanted.searchsorted(terms), -1)], axis=1)
