"""Lingo's small, pure clusters as the sub-folders of the large folders."""

import numpy as np

from clustering.arrays import Flags, Ints
from clustering.methods.adaptive.grouping import membership
from clustering.methods.adaptive.naming import Name, Namer
from clustering.methods.lingo import induce_labels
from clustering.text.corpus import Corpus

_LEAST_PARENT = 8
_MOST = 8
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
    members = membership(groups, len(names))
    sizes = members.sum(axis=0)
    if sizes.max(initial=0) < _LEAST_PARENT:
        return found
    phrases = induce_labels(namer.corpus, 0.95, 0.7, allowed=namer.readable >= _LEAST_READABLE)[0]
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
    wanted = sample.phrases.term_matrix(corpus.vocabulary.is_content.astype(np.float32))[phrases]
    return (wanted @ corpus.counts.sign().T).toarray() >= wanted.sum(axis=1)[:, None]
