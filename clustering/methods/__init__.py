"""The one table of methods."""

from clustering.methods.lingo import LINGO

METHODS = {method.name: method for method in (LINGO,)}
DEFAULT_METHOD = "lingo"
