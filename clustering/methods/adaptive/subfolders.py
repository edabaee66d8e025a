"""Lingo's small, pure clusters as the sub-folders of the large folders."""

import numpy as np

from clustering.arrays import Flags, Ints
from clustering.labels import phrase_label
from clustering.methods.adaptive.naming import Name, own_terms
from clustering.methods.lingo import induce_labels
from clustering.text.corpus import Corpus

_LEAST_PARENT = 8
_MOST = 8
_LARGEST_SHARE = 0.8
_LEAST_NEW = 0.5
_LEAST_INSIDE = 0.5


def subfolders(
    corpus: Corpus, sample: Corpus, groups: Ints, names: list[Name | None]
) -> list[list[tuple[str, Flags]]]:
    """For each group, its sub-folders' labels and which documents of `corpus` they hold."""
    found: list[list[tuple[str, Flags]]] = [[] for _ in names]
    sizes = np.bincount(groups + 1, minlength=len(names) + 1)[1:]
    if sizes.max(initial=0) < _LEAST_PARENT:
        return found
    phrases = induce_labels(sample, norm_share=0.95, label_overlap=0.7)[0]
    holders = _holders(corpus, sample, phrases)
    inside = holders.astype(np.float32) @ (groups[:, None] == np.arange(len(names)))
    homes, counts, totals = inside.argmax(axis=1), inside.max(axis=1), holders.sum(axis=1)
    fitting = (sizes[homes] >= _LEAST_PARENT) & (counts <= _LARGEST_SHARE * sizes[homes])
    fitting &= (counts >= 2 + (sizes[homes] > 20)) & (counts >= _LEAST_INSIDE * totals)

    taken = {name.terms for name in names if name}
    covered = np.zeros(len(corpus), bool)
    for row in np.flatnonzero(fitting)[np.argsort(-counts[fitting], kind="stable")]:
        home, parent, terms = homes[row], names[homes[row]], own_terms(sample, phrases[row])
        if not parent or terms in taken or terms <= parent.terms or len(found[home]) == _MOST:
            continue
        held = holders[row] & (groups == home)
        is_new = np.count_nonzero(held & ~covered) >= _LEAST_NEW * counts[row]
        if is_new and (label := phrase_label(sample, phrases[row])):
            found[home].append((label, held))
            taken.add(terms)
            covered |= held
    return found


def _holders(corpus: Corpus, sample: Corpus, phrases: Ints) -> Flags:
    """(phrases, documents): whether a document has all of a phrase's own words."""
    wanted = sample.phrases.term_matrix(corpus.vocabulary.is_content.astype(np.float32))[phrases]
    return (wanted @ corpus.counts.sign().T).toarray() >= wanted.sum(axis=1)[:, None]
