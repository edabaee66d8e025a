"""Fuses documents into groups, at a threshold that the list itself sets."""

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from clustering.arrays import TINY, Floats, Ints, entry_rows, shared_columns, tally

# Feature matrices with a row a document, each with its weight in the similarity.
Halves = list[tuple[float, sparse.csr_array | Floats]]

# Times the root of the list's length, but at most a share of it: in a short list, more would
# reach into the next topic.
_NEIGHBOURS = 1.5
_MOST_NEIGHBOURS = 0.25
# A document's own weight among its neighbours, each of which weighs its similarity.
_SELF = 0.35

_BACKGROUND = 1.33
_MARGIN = 0.125
_HIGHEST_THRESHOLD = 0.7

# Groups of this size stay apart when their similarity is under this share of that within each.
_LEAST_APART = 3
_GAP = 0.42
_MOVES = 2


def similarities(halves: Halves, sample: int) -> Floats:
    """(sample, sample): the weighted sum of the cosines among the first documents."""
    total = np.zeros((sample, sample), np.float32)
    for weight, features in halves:
        is_dense = isinstance(features, np.ndarray)
        rows = features[:sample] if is_dense else shared_columns(features, sample)
        total += np.float32(weight) * np.maximum(rows @ rows.T, 0)
    np.fill_diagonal(total, 1)
    return total


def smoothed(similarity: Floats, detail: float) -> Floats:
    """The cosines once each document is mixed with its nearest neighbours.

    Two snippets on one topic often share no word, while their neighbourhoods share many.
    """
    size = len(similarity)
    others = similarity.copy()
    np.fill_diagonal(others, 0)
    usual = min(_NEIGHBOURS * size**0.5, _MOST_NEIGHBOURS * size)
    neighbours = min(max(round(usual / detail), 1), size - 1)
    furthest = np.partition(others, -neighbours, axis=1)[:, -neighbours, None]
    mixture = others * (others >= furthest)
    np.fill_diagonal(mixture, _SELF)
    products = mixture @ similarity @ mixture.T
    lengths = np.sqrt(np.maximum(products.diagonal(), TINY))
    return products / lengths / lengths[:, None]


def find_threshold(similarity: Floats, detail: float, strictness: float) -> float:
    """A margin above how alike this list's unrelated documents are: its lower quartile.

    In a short list one chance word counts for more, so the margin is wider.
    """
    pairs = squareform(similarity, checks=False)
    background = np.partition(pairs, len(pairs) // 4)[len(pairs) // 4]
    margin = _MARGIN * max(100 / len(similarity), 1) ** 0.3
    threshold = _BACKGROUND * background * detail**0.25 + margin * detail
    return min(float(strictness * threshold), _HIGHEST_THRESHOLD)


def fuse(similarity: Floats, threshold: float, detail: float) -> Ints:
    """Each document's group: the most alike merge first, for as long as they pass `threshold`.

    Two groups that are each far closer within than to the other stay apart.
    """
    size = len(similarity)
    tree = linkage(np.maximum(1 - squareform(similarity, checks=False), 0), "average")
    gap = _GAP * detail**0.5
    # For each node of the tree: its documents (None if it is no group) and their mean similarity.
    members: list[list[int] | None] = [[doc] for doc in range(size)]
    within = [1.0] * size
    for left, right, distance, _ in tree[tree[:, 2] <= 1 - threshold].tolist():
        one, other, between = int(left), int(right), 1 - distance
        first, second = members[one], members[other]
        m, n = len(first or ()), len(second or ())
        is_apart = min(m, n) >= _LEAST_APART and between < gap * min(within[one], within[other])
        if first and second and not is_apart:
            total = within[one] * m * (m - 1) + within[other] * n * (n - 1) + 2 * between * m * n
            within.append(total / ((m + n) * (m + n - 1)))
            members.append(first + second)
            members[one] = members[other] = None
        else:
            within.append(0)
            members.append(None)
    groups = np.empty(size, np.intp)
    for number, docs in enumerate(filter(None, members)):
        groups[docs] = number
    return groups


def settle(similarity: Floats, threshold: float, groups: Ints) -> Ints:
    """Move each document to the group that draws it most, or to -1 if none does."""
    surplus = similarity - np.float32(threshold)
    np.fill_diagonal(surplus, 0)
    count = int(groups.max()) + 1
    for _ in range(_MOVES):
        pull = surplus @ one_hot(groups, count)
        groups = np.where(pull.max(axis=1) > 0, pull.argmax(axis=1), -1)
    return groups


def largest(groups: Ints, most: int) -> Ints:
    """Renumbered by size, with lone documents and all but the `most` largest dissolved."""
    sizes = group_sizes(groups)
    kept = np.argsort(-sizes, kind="stable")[:most]
    kept = kept[sizes[kept] > 1]
    number = np.full(len(sizes) + 1, -1)
    number[kept] = np.arange(len(kept))
    return number[groups]


def closeness(halves: Halves, groups: Ints) -> Floats:
    """(documents, groups): the cosine of each document with the centre of each group's others.

    `groups` covers the first documents only.
    """
    size, count = halves[0][1].shape[0], int(groups.max()) + 1
    groups = np.concatenate([groups, np.full(size - len(groups), -1)])
    members = one_hot(groups, count)
    products = np.zeros_like(members)
    own = np.zeros((size, 1), np.float32)
    for weight, features in halves:
        if isinstance(features, np.ndarray):
            centres, squares = members.T @ features, (features**2).sum(axis=1)
        else:
            rows = entry_rows(features)
            shape = count, features.shape[1]
            centres = tally(groups[rows], features.indices, shape, features.data)
            squares = np.bincount(rows, features.data**2, size)
        products += weight * (features @ centres.T)
        own[:, 0] += weight * squares
    squares = (products * members).sum(axis=0) - members * (2 * products - own)
    return (products - members * own) / np.sqrt(np.maximum(squares, 1e-4))


def group_sizes(groups: Ints, count: int = 0) -> Ints:
    """The size of each of at least `count` groups. Documents in none, at -1, are left out."""
    return np.bincount(groups + 1, minlength=count + 1)[1:]


def one_hot(groups: Ints, count: int) -> Floats:
    return (groups[:, None] == np.arange(count)).astype(np.float32)
