"""Folders as a page shows them: with lasting ids and colours, and the owner's edits applied."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from django.utils.translation import gettext as _

from clustering import Folder, InputError

COLOURS = 12
OTHER = "other"
_MOST_SITES = 200


@dataclass
class Branch:
    """`id` is the folder's place before any edit: "2", or "2.0" for its first sub-folder."""

    id: str
    colour: str
    folder: Folder
    branches: list["Branch"] = field(default_factory=list)

    @property
    def depth(self) -> int:
        return self.id.count(".")

    def as_folder(self) -> Folder:
        return replace(self.folder, clusters=[sub.as_folder() for sub in self.branches], marks=[])

    def for_scripts(self) -> dict[str, Any]:
        shown = ("label", "docs", "fit", "words", "marks")
        return {
            "id": self.id,
            "colour": self.colour,
            "clusters": [sub.for_scripts() for sub in self.branches],
            **{name: getattr(self.folder, name) for name in shown},
        }


def grow(folders: Sequence[Folder], parent: Branch | None = None) -> list[Branch]:
    branches = []
    for place, folder in enumerate(folders):
        if parent:
            branch = Branch(f"{parent.id}.{place}", parent.colour, folder)
        else:
            branch = Branch(str(place), str(place % COLOURS), folder)
        branch.branches = grow(folder.clusters, branch)
        branches.append(branch)
    return branches


def walk(branches: Iterable[Branch]) -> Iterator[Branch]:
    for branch in branches:
        yield branch
        yield from walk(branch.branches)


def results_in(branches: Iterable[Branch]) -> list[int]:
    return sorted({doc for branch in branches for doc in branch.folder.docs})


def apply_edit(tree: list[Branch], ids: Sequence[str], label: str) -> None:
    """Make the folders with these ids one, with this label, where the first of them was."""
    for siblings in (tree, *(branch.branches for branch in walk(tree))):
        chosen = [branch for branch in siblings if branch.id in ids]
        if chosen and len(chosen) == len(set(ids)):
            break
    else:
        raise InputError(_("Choose folders that lie side by side in the tree."))
    first, *others = chosen
    first.folder = _united([branch.folder for branch in chosen], label)
    for branch in others:
        siblings.remove(branch)
        first.branches += branch.branches
    for branch in walk(first.branches):
        branch.colour = first.colour


def _united(folders: list[Folder], label: str) -> Folder:
    fit: dict[int, float] = {}
    for folder in folders:
        for doc, value in zip(folder.docs, folder.fit, strict=False):
            fit[doc] = max(value, fit.get(doc, 0))
    docs = sorted({doc for folder in folders for doc in folder.docs})
    words = sorted(
        ((place, word) for folder in folders for place, word in enumerate(folder.words)),
        key=lambda entry: entry[0],
    )
    most_words = max(len(folder.words) for folder in folders)
    return Folder(
        label,
        max(folder.score for folder in folders),
        docs,
        fit=[fit[doc] for doc in docs] if len(fit) == len(docs) else [],
        words=list(dict.fromkeys(word for _place, word in words))[:most_words],
        marks=sorted({mark for folder in folders for mark in folder.marks}),
    )


def site_folders(sites: Mapping[int, str]) -> tuple[list[Folder], list[int]]:
    """A folder for each site with several results, largest first, and the results left over."""
    members = defaultdict(list)
    for position, site in sites.items():
        members[site].append(position)
    shared = [site for site, docs in members.items() if site and len(docs) > 1]
    largest = sorted(shared, key=lambda site: -len(members[site]))[:_MOST_SITES]
    folders = [Folder(site, len(members[site]), members.pop(site)) for site in largest]
    return folders, sorted(doc for docs in members.values() for doc in docs)


def prune(branches: Iterable[Branch], hidden: set[int]) -> list[Branch]:
    """The tree without the hidden results, and without the folders that they leave empty."""
    pruned = []
    for branch in branches:
        docs, fit = branch.folder.docs, branch.folder.fit
        kept = [place for place, doc in enumerate(docs) if doc not in hidden]
        if kept:
            docs, fit = [docs[place] for place in kept], fit and [fit[place] for place in kept]
            folder = replace(branch.folder, docs=docs, fit=fit)
            pruned.append(replace(branch, folder=folder, branches=prune(branch.branches, hidden)))
    return pruned
