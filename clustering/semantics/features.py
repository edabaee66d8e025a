"""The sememes of a word, all senses together, from both editions of HowNet."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from clustering.resources import Resources
from clustering.semantics import reader
from clustering.semantics.compiled import Arrays, compiled, pack, positions, unpack
from clustering.semantics.hownet import flatten, incidence

INPUTS = ("glossary", "sememes")


class SememeFeatures:
    """`names` are the columns' Chinese names."""

    def __init__(self, arrays: Arrays) -> None:
        self.names = unpack(arrays["names"])
        self._ids = positions(unpack(arrays["words"]))
        self._matrix = incidence(arrays["starts"], arrays["sememes"], len(self.names))

    def __call__(self, words: Sequence[str]) -> sparse.csr_array:
        return self._matrix[np.array([self._ids.get(word, 0) for word in words], np.intp)]


def load_features(resources: Resources) -> SememeFeatures:
    return compiled(resources, "features", INPUTS, _build, SememeFeatures)


def _build(resources: Resources) -> Arrays:
    """The later edition has the last word on a word that both have."""
    glossary, word_list = map(resources.find, INPUTS)
    # The first row is empty, for unknown words.
    words: dict[str, list[str]] = {"": []}
    for word, definition in reader.read_glossary(glossary) if glossary else ():
        items = reader.parse_definition(definition)
        words.setdefault(word, []).extend(reader.sememe_names(item.sememe)[1] for item in items)
    if word_list:
        later: dict[str, list[str]] = {}
        for word, names in reader.read_word_list(word_list):
            later.setdefault(word, []).extend(names)
        words |= later
    ids = positions(sorted({name for names in words.values() for name in names}))
    starts, sememes = flatten([sorted({ids[name] for name in names}) for names in words.values()])
    return {"words": pack(words), "names": pack(ids), "starts": starts, "sememes": sememes}
