"""The one table of methods."""

from clustering.methods.adaptive import ADAPTIVE
from clustering.methods.deep import DEEP
from clustering.methods.lingo import LINGO

METHODS = {
    method.name: method
    for method in (
        ADAPTIVE,
        DEEP,
        LINGO,
    )
}
DEFAULT_METHOD = "adaptive"
