"""The one table of methods."""

from clustering.methods.adaptive import ADAPTIVE
from clustering.methods.deep import DEEP
from clustering.methods.fusion import COSINE, SEMANTIC, WEIGHTED
from clustering.methods.lingo import LINGO
from clustering.methods.stc import STC

METHODS = {
    method.name: method
    for method in (
        ADAPTIVE,
        DEEP,
        LINGO,
        COSINE,
        SEMANTIC,
        WEIGHTED,
        STC,
    )
}
DEFAULT_METHOD = "adaptive"
