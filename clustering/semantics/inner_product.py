"""Concept similarity in the inner-product space of Peng et al. (2007), section 3.1."""

from collections.abc import Callable
from functools import partial

import numpy as np

from clustering.resources import Resources
from clustering.semantics import hownet, paths
from clustering.semantics.compiled import Arrays, compiled

INPUTS = (*hownet.INPUTS, "relations")

# The paper's α and β, from its table 1.
HALF_DISTANCE = 1.0
NORM_OFFSET = 1.0


class InnerProductSpace:
    """`sememes` holds the similarity of every pair of sememes."""

    def __init__(self, resources: Resources, arrays: Arrays) -> None:
        self._concepts = hownet.load_hownet(resources).concepts
        self.sememes = arrays["sememes"]

    def __call__(self, definitions: np.ndarray) -> np.ndarray:
        """(definitions, definitions): (c, d) / √((β + (c, c)) · (β + (d, d)))."""
        concepts = self._concepts[definitions]
        used = np.unique(concepts.indices)
        concepts = concepts[:, used]
        projected = concepts @ self.sememes[used].take(used, axis=1)
        products = concepts @ np.ascontiguousarray(projected.T)
        scale = 1 / np.sqrt(NORM_OFFSET + products.diagonal())
        products *= scale
        products *= scale[:, None]
        return np.minimum(products, 1, out=products)


def load_peng(resources: Resources) -> InnerProductSpace:
    return _load(resources, "peng", INPUTS, partial(_peng, relations=True))


def load_peng_tree(resources: Resources) -> InnerProductSpace:
    """On the hierarchy alone, as in the paper's worked examples."""
    return _load(resources, "peng-tree", hownet.INPUTS, partial(_peng, relations=False))


def load_leacock(resources: Resources) -> InnerProductSpace:
    return _load(resources, "leacock", hownet.INPUTS, _leacock)


def _load(
    resources: Resources, name: str, inputs: tuple[str, ...], build: Callable[[Resources], Arrays]
) -> InnerProductSpace:
    return compiled(resources, name, inputs, build, partial(InnerProductSpace, resources))


def _peng(resources: Resources, *, relations: bool) -> Arrays:
    """Equation 4: α / (d + α)."""
    distance = paths.distances(paths.weighted_graph(resources, relations=relations))
    return {"sememes": HALF_DISTANCE / (distance + HALF_DISTANCE)}


def _leacock(resources: Resources) -> Arrays:
    """Equation 5, −log(nodes on the path / 2D), scaled so that a sememe is 1 with itself."""
    net = hownet.load_hownet(resources)
    span = 2 * (int(net.depth.max(initial=0)) + 1)
    nodes = np.minimum(paths.distances(paths.unit_graph(net)) + 1, span)
    return {"sememes": np.log(span / nodes) / np.log(np.float32(span))}
