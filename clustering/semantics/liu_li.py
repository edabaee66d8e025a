"""Concept similarity by Liu Qun and Li Sujian (2002), which the fusion paper uses.

A definition has four parts. With their similarities s₁…s₄ the result is Σᵢ βᵢ · Πⱼ≤ᵢ sⱼ.
HowNet has only a few thousand distinct values of each part, so all their pairs are compared once,
and kept in steps of 1/255. That moves no result by more than 0.004.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product

import numpy as np

from clustering.resources import Resources
from clustering.semantics import paths, reader
from clustering.semantics.compiled import Arrays, compiled
from clustering.semantics.hownet import INPUTS, HowNet, load_hownet

PARTS = ("first", "basic", "relation", "symbol")
BETAS = (0.5, 0.2, 0.17, 0.13)
HALF_DISTANCE = 1.6
AGAINST_LITERAL = 0.2
AGAINST_NOTHING = 0.2

_STEPS = 255
_BLOCK = 128

# Sememe ids, each with the role or symbol that it stands under.
Part = tuple[tuple[str, int], ...]


class LiuLi:
    def __init__(self, arrays: Arrays) -> None:
        self._parts = [(arrays[f"{part}_ids"], arrays[f"{part}_table"]) for part in PARTS]

    def __call__(self, definitions: np.ndarray) -> np.ndarray:
        """(definitions, definitions), by Horner's rule from the last part to the first."""
        total = np.zeros((len(definitions), len(definitions)), np.float32)
        for part in reversed(range(len(PARTS))):
            # The powers of _STEPS turn the tables' whole numbers back into fractions.
            total += np.float32(BETAS[part] / _STEPS ** (part + 1))
            total *= self._gather(part, definitions)
        return np.minimum(total, 1, out=total)

    def part_similarities(self, one: int, other: int) -> list[float]:
        return [int(table[ids[one], ids[other]]) / _STEPS for ids, table in self._parts]

    def _gather(self, part: int, definitions: np.ndarray) -> np.ndarray:
        ids, table = self._parts[part]
        wanted = ids[definitions]
        # Copying rows is far cheaper than picking columns, so columns are picked once a value.
        distinct, rows = np.unique(wanted, return_inverse=True)
        return table[distinct].take(wanted, axis=1)[rows]


def load_liu_li(resources: Resources) -> LiuLi:
    return compiled(resources, "liu-li", INPUTS, _build, LiuLi)


def sememe_similarities(hownet: HowNet) -> np.ndarray:
    """a / (d + a) over the path length d. Two literal words match only when equal."""
    similarity = HALF_DISTANCE / (paths.distances(paths.unit_graph(hownet)) + HALF_DISTANCE)
    literal = np.array([reader.is_literal(sememe) for sememe in hownet.sememes], bool)
    similarity[literal[:, None] != literal] = AGAINST_LITERAL
    return similarity


def _build(resources: Resources) -> Arrays:
    hownet = load_hownet(resources)
    sememes = sememe_similarities(hownet)
    split = [_split(definition, hownet.sememe_ids) for definition in hownet.definitions]
    arrays = {}
    for position, name in enumerate(PARTS):
        distinct: dict[Part, int] = {}
        ids = [distinct.setdefault(parts[position], len(distinct)) for parts in split]
        arrays[f"{name}_ids"] = np.array(ids, np.int32)
        arrays[f"{name}_table"] = _part_table(list(distinct), sememes)
    return arrays


def _split(definition: str, sememe_ids: dict[str, int]) -> list[Part]:
    """A definition that opens with a symbol, like ^wait|等待, has that sememe in two parts."""
    items = reader.parse_definition(definition)
    parts = (
        [("", items[0])],
        [("", item) for item in items[1:] if not item.role and not item.symbol],
        [(item.role + item.symbol, item) for item in items if item.role],
        [(item.symbol, item) for item in items if item.symbol and not item.role],
    )
    return [tuple(sorted({(key, sememe_ids[item.sememe]) for key, item in part})) for part in parts]


def _part_table(parts: Sequence[Part], sememes: np.ndarray) -> np.ndarray:
    """The mean over matched pairs and left-over sememes. Only like roles or symbols match."""
    total = np.zeros((len(parts), len(parts)), np.float32)
    matched = np.zeros(total.shape, np.uint8)
    for groups in _groups_by_key(parts):
        for (rows, left), (columns, right) in product(groups, repeat=2):
            for start in range(0, len(rows), _BLOCK):
                block = slice(start, start + _BLOCK)
                cells = np.ix_(rows[block], columns)
                total[cells] += _greedy_sums(left[block], right, sememes)
                matched[cells] += min(left.shape[1], right.shape[1])
    sizes = np.array([len(part) for part in parts], np.float32)
    table = np.empty_like(matched)
    for row, size in enumerate(sizes):
        terms = size + sizes - matched[row]
        sums = total[row] + AGAINST_NOTHING * (terms - matched[row])
        table[row] = np.rint(_STEPS * np.where(terms, sums / np.maximum(terms, 1), 1))
    # A tie between best pairs can fall differently in the two directions.
    return np.maximum(table, table.T)


def _groups_by_key(parts: Sequence[Part]) -> list[list[tuple[np.ndarray, np.ndarray]]]:
    """For each role or symbol and each count: the parts with that many under it, and those."""
    groups: defaultdict[str, defaultdict[int, dict[int, list[int]]]]
    groups = defaultdict(lambda: defaultdict(dict))
    for position, part in enumerate(parts):
        for key in dict(part):
            members = [sememe for under, sememe in part if under == key]
            groups[key][len(members)][position] = members
    return [
        [(np.array(list(group)), np.array(list(group.values()))) for group in by_count.values()]
        for by_count in groups.values()
    ]


def _greedy_sums(left: np.ndarray, right: np.ndarray, sememes: np.ndarray) -> np.ndarray:
    """For sets (m, p) and (n, q), the (m, n) sums of their matches, made best pair first."""
    pairs = sememes[left.T][:, :, right.T].transpose(0, 2, 1, 3).copy()
    p, q, m, n = pairs.shape
    total = np.zeros((m, n), np.float32)
    for _ in range(min(p, q)):
        best = pairs.max(axis=(0, 1))
        total += best
        waiting = np.ones((m, n), bool)
        free_left, free_right = np.ones((p, 1, m, n), bool), np.ones((q, m, n), bool)
        for i, j in product(range(p), range(q)):
            passed = ~(waiting & (pairs[i, j] == best))
            waiting &= passed
            free_left[i] &= passed
            free_right[j] &= passed
        pairs *= free_left & free_right
    return total
