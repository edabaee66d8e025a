"""Fuses documents into groups, at a threshold that the list itself sets."""

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from clustering.arrays import TINY, Floats, Ints, shared_columns

# Feature matrices with a row a document, each with its weight in the similarity.
Halves = list[tuple[float, sparse.csr_array | Floats]]

_NEIGHBOURS = 1.4
_SELF = 0.5
_BEND = 0.55
_HIGHEST_THRESHOLD = 0.7
_MOVES = 2
_SIZE_DAMPING = 0.3


def similarities(halves: Halves, sample: int) -> Floats:
    """(sample, sample): the weighted sum of the cosines among the first documents."""
    total = np.zeros((sample, sample), np.float32)
    for weight, features in halves:
        rows = shared_columns(features[:sample]) if sparse.issparse(features) else features[:sample]
        total += np.float32(weight) * (rows @ rows.T)
    return total


def smoothed(similarity: Floats) -> Floats:
    """The cosines once each document is mixed with its nearest neighbours.

    Two snippets on one topic often share no word, while their neighbourhoods share many.
    """
    size = len(similarity)
    others = np.maximum(similarity, 0)
    np.fill_diagonal(others, 0)
    neighbours = min(round(_NEIGHBOURS * size**0.5), size - 1)
    furthest = np.partition(others, -neighbours, axis=1)[:, -neighbours, None]
    mixture = others * (others >= furthest)
    np.fill_diagonal(mixture, _SELF)
    products = mixture @ similarity @ mixture.T
    lengths = np.sqrt(np.maximum(products.diagonal(), TINY))
    return products / lengths / lengths[:, None]


def find_threshold(similarity: Floats, detail: float) -> float:
    """The mean similarity, and more where a common jargon makes everything alike."""
    mean = float(squareform(similarity, checks=False).mean())
    return float(np.clip(detail * (mean + _BEND * mean**2), 1e-3, _HIGHEST_THRESHOLD))


def fuse(similarity: Floats, threshold: float) -> Ints:
    """Each document's group: the most alike merge first, for as long as they pass `threshold`."""
    distances = np.maximum(1 - squareform(similarity, checks=False), 0)
    return fcluster(linkage(distances, "average"), 1 - threshold, "distance").astype(np.intp) - 1


def settle(similarity: Floats, threshold: float, groups: Ints) -> Ints:
    """Move each document to the group that draws it most, or to -1 if none does."""
    surplus = similarity - np.float32(threshold)
    np.fill_diagonal(surplus, 0)
    count = int(groups.max()) + 1
    for _ in range(_MOVES):
        members = membership(groups, count)
        pull = surplus @ members / np.maximum(members.sum(axis=0) - members, 1) ** _SIZE_DAMPING
        groups = np.where(pull.max(axis=1) > 0, pull.argmax(axis=1), -1)
    return groups


def largest(groups: Ints, most: int, least_size: int) -> Ints:
    """Renumbered by size, with the small groups and all but the `most` largest dissolved."""
    sizes = np.bincount(groups + 1)[1:]
    kept = np.argsort(-sizes, kind="stable")[:most]
    kept = kept[sizes[kept] >= least_size]
    number = np.full(len(sizes) + 1, -1)
    number[kept] = np.arange(len(kept))
    return number[groups]


def closeness(halves: Halves, groups: Ints) -> Floats:
    """(documents, groups): the cosine of each document with the centre of each group's others.

    `groups` covers the first documents only.
    """
    size, sample = halves[0][1].shape[0], len(groups)
    members = np.zeros((size, groups.max() + 1), np.float32)
    members[:sample] = membership(groups, members.shape[1])
    products = np.zeros_like(members)
    own = np.zeros((size, 1), np.float32)
    for weight, features in halves:
        products += weight * (features @ (features.T @ members))
        own[:, 0] += weight * (features * features).sum(axis=1)
    squares = (products * members).sum(axis=0) - members * (2 * products - own)
    return (products - members * own) / np.sqrt(np.maximum(squares, 1e-4))


def membership(groups: Ints, count: int) -> Floats:
    return (groups[:, None] == np.arange(count)).astype(np.float32)
