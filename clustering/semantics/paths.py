"""Distances between sememes, as shortest paths through HowNet's graph."""

import numpy as np
from scipy import sparse

from clustering.resources import Resources
from clustering.semantics import reader
from clustering.semantics.hownet import HowNet, load_hownet

# Peng et al. (2007), table 1: y and x. The paper leaves ω open.
TOP_STEP = 2.0
STEP_DECAY = 0.1
RELATION_WEIGHT = 2.0


def unit_graph(hownet: HowNet) -> sparse.csr_array:
    """The hierarchy, with every step of length 1."""
    return _graph(hownet, dict.fromkeys(_parent_links(hownet), 1.0))


def weighted_graph(resources: Resources, *, relations: bool) -> sparse.csr_array:
    """Peng et al.'s equations 2 and 3: a step costs y − L·x, and ω times that off the tree."""
    hownet = load_hownet(resources)
    weights = dict.fromkeys(_other_links(resources, hownet) if relations else (), RELATION_WEIGHT)
    weights |= dict.fromkeys(_parent_links(hownet), 1.0)
    costs = {
        link: weight * (TOP_STEP - STEP_DECAY * hownet.depth[list(link)].max())
        for link, weight in weights.items()
    }
    return _graph(hownet, costs)


def distances(graph: sparse.csr_array) -> np.ndarray:
    """(sememes, sememes), infinite where there is no path."""
    from scipy.sparse.csgraph import dijkstra

    return dijkstra(graph, directed=False).astype(np.float32)


def shortest_path(graph: sparse.csr_array, start: int, end: int) -> list[tuple[int, float]]:
    """Each sememe on the way, with its distance from `start`; empty if there is no way."""
    from scipy.sparse.csgraph import dijkstra

    distance, previous = dijkstra(graph, False, start, return_predecessors=True)
    if np.isinf(distance[end]):
        return []
    way = [end]
    while way[-1] != start:
        way.append(int(previous[way[-1]]))
    return [(sememe, float(distance[sememe])) for sememe in reversed(way)]


def _parent_links(hownet: HowNet) -> list[tuple[int, int]]:
    return [link for link in enumerate(hownet.parent.tolist()) if link[0] != link[1]]


def _other_links(resources: Resources, hownet: HowNet) -> list[tuple[int, int]]:
    """None without the hierarchy, whose depths give them their costs."""
    relations, ids = resources.find("relations"), hownet.sememe_ids
    if not relations or not hownet.depth.any():
        return []
    pairs = reader.read_relations(relations)
    return [(ids[one], ids[other]) for one, other in pairs if one in ids and other in ids]


def _graph(hownet: HowNet, costs: dict[tuple[int, int], float]) -> sparse.csr_array:
    ends = np.array(list(costs), np.int32).reshape(-1, 2).T
    size = len(hownet.sememes)
    return sparse.csr_array((list(costs.values()), tuple(ends)), (size, size), float)
