"""How good a clustering is: against known subtopics, by itself, and beside another.

Only top-level folders count. They may overlap; where a figure needs a partition, a document
belongs to the first folder that holds it, and stands alone if none does.
"""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from clustering.arrays import Ints
from clustering.results import Folder

# docs/evaluation.md defines them.
FIGURES = ("ari", "f", "purity", "coverage", "folders", "label", "overlap", "valid")

_SMALLEST_LABELLED_SUBTOPIC = 3
# `label` has its own crude words and stems, so as not to lean on those of the methods it judges.
_WORD = re.compile(r"[\u4e00-\u9fff]|[0-9a-z]+")
_STEM_LETTERS = 5
_FUNCTION_WORDS = frozenset(
    {"a", "an", "the"}
    | {"as", "at", "by", "for", "from", "in", "of", "on", "to", "with"}
    | {"also", "and", "or", "that", "it", "its", "is", "was"}
)


def shape(folders: Sequence[Folder], size: int) -> dict[str, float]:
    """The figures that need no subtopics, for a list of `size` documents."""
    times_placed = np.bincount(_placements(folders)[1], minlength=size)
    placed = int(np.count_nonzero(times_placed))
    return {
        "coverage": placed / max(size, 1),
        "folders": len(folders),
        "overlap": int(np.count_nonzero(times_placed > 1)) / max(placed, 1),
    }


def agreement(folders: Sequence[Folder], others: Sequence[Folder], size: int) -> float:
    """The adjusted Rand index of two clusterings of the same `size` documents."""
    return adjusted_rand(_partition(folders, size), _partition(others, size))


def score(
    folders: Sequence[Folder],
    topics: Sequence[str | None],
    descriptions: Mapping[str, str] | None = None,
    query: str = "",
) -> dict[str, float]:
    """The FIGURES of one list. `topics` has each document's subtopic, or None if it is unjudged.

    A figure that has nothing to rest on is left out: `label` without a subtopic of three
    documents, `valid` without a folder of two judged ones, and all but the `shape` when fewer
    than two documents are judged.
    """
    figures = shape(folders, len(topics))
    names = [topic for topic in dict.fromkeys(topics) if topic is not None]
    number_of: dict[str | None, int] = {name: number for number, name in enumerate(names)}
    truth = np.array([number_of.get(topic, -1) for topic in topics], dtype=np.intp)
    judged = np.flatnonzero(truth >= 0)
    if len(judged) < 2:
        return figures

    def count(rows: Ints, documents: Ints) -> Ints:
        """(folders, subtopics), and one empty row so that a list without folders has a maximum."""
        counted = (rows < len(folders)) & (truth[documents] >= 0)
        table = np.zeros((len(folders) + 1, len(names)), dtype=np.intp)
        np.add.at(table, (rows[counted], truth[documents[counted]]), 1)
        return table

    found = _partition(folders, len(topics))
    shared, shared_first = count(*_placements(folders)), count(found[judged], judged)
    topic_sizes, folder_sizes = np.bincount(truth[judged]), shared.sum(axis=1)
    matches = 2 * shared / (folder_sizes[:, None] + topic_sizes)

    figures["ari"] = adjusted_rand(truth[judged], found[judged])
    figures["f"] = matches.max(axis=0) @ topic_sizes / len(judged)
    figures["purity"] = shared_first.max(axis=1).sum() / max(shared_first.sum(), 1)
    if (assessed := folder_sizes >= 2).any():
        figures["valid"] = np.mean((2 * shared.max(axis=1) > folder_sizes)[assessed])
    if hits := [
        matches[best, topic] > 0
        and _describes(folders[best].label, (descriptions or {}).get(names[topic], ""), query)
        for topic, best in enumerate(matches.argmax(axis=0))
        if topic_sizes[topic] >= _SMALLEST_LABELLED_SUBTOPIC
    ]:
        figures["label"] = sum(map(bool, hits)) / len(hits)
    return {name: float(figures[name]) for name in FIGURES if name in figures}


def adjusted_rand(left: Ints, right: Ints) -> float:
    """Hubert and Arabie's index of two partitions, each a group number (0 up) for every item."""

    def pairs(groups: Ints) -> int:
        sizes = np.unique_counts(groups).counts
        return int(sizes @ (sizes - 1)) // 2

    in_both = pairs(left * (right.max(initial=0) + 1) + right)
    in_left, in_right = pairs(left), pairs(right)
    expected = in_left * in_right / max(len(left) * (len(left) - 1) // 2, 1)
    best = (in_left + in_right) / 2
    return 1.0 if best == expected else (in_both - expected) / (best - expected)


def _placements(folders: Sequence[Folder]) -> tuple[Ints, Ints]:
    """Every (folder number, document) pair, as two arrays."""
    members = [set(folder.docs) for folder in folders]
    numbers = np.repeat(np.arange(len(members)), [len(docs) for docs in members])
    return numbers, np.array([doc for docs in members for doc in docs], dtype=np.intp)


def _partition(folders: Sequence[Folder], size: int) -> Ints:
    """Each document's first folder, or a number of its own past the last folder's."""
    numbers, documents = _placements(folders)
    groups = len(folders) + np.arange(size)
    np.minimum.at(groups, documents, numbers)
    return groups


def _describes(label: str, description: str, query: str) -> bool:
    return not _stems(description).isdisjoint(_stems(label) - _stems(query))


def _stems(text: str) -> set[str]:
    telling = set(_WORD.findall(text.lower())) - _FUNCTION_WORDS
    return {word.removesuffix("s")[:_STEM_LETTERS] for word in telling}
