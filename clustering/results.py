"""What a method returns."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from typing import Any, Self


@dataclass
class Folder:
    """`docs` index the input list, ascending; each of the sub-folders holds some of them.

    `fit` (0 to 1, one for each of `docs`), `words` (the most telling ones) and `marks` (the
    label's words as the documents write them) may be empty until `describe` fills them.
    """

    label: str
    score: float
    docs: list[int]
    clusters: list["Folder"] = field(default_factory=list)
    fit: list[float] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    marks: list[str] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        details = {"fit": self.fit, "words": self.words, "marks": self.marks}
        return {
            "label": self.label,
            "score": round(self.score, 4),
            "docs": self.docs,
            "clusters": [folder.to_dict() for folder in self.clusters],
            **{name: value for name, value in details.items() if value},
        }

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> Self:
        return cls(**{**fields, "clusters": [cls.from_dict(sub) for sub in fields["clusters"]]})

    def outline(self, depth: int = 0) -> Iterator[str]:
        yield f"{'  ' * depth}{self.label} ({len(self.docs)})"
        for folder in self.clusters:
            yield from folder.outline(depth + 1)


@dataclass
class Clustering:
    """`clusters` are the top folders, and `other` the documents that none of them holds.

    `ms` is the time taken, preparing the text included. `missing` names the data files that the
    method did without. `marks` are the query's words as the documents write them, filled by
    `describe`. `explanation` is the method's own account of its steps, if it was asked for one.
    """

    query: str
    method: str
    ms: float
    clusters: list[Folder]
    other: list[int]
    language: str = "en"
    missing: list[str] = field(default_factory=list)
    marks: list[str] = field(default_factory=list)
    explanation: dict[str, Any] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        details = {"missing": self.missing, "marks": self.marks, "explanation": self.explanation}
        return {
            "query": self.query,
            "method": self.method,
            "language": self.language,
            "ms": round(self.ms, 2),
            "clusters": [folder.to_dict() for folder in self.clusters],
            "other": self.other,
            **{name: value for name, value in details.items() if value},
        }

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> Self:
        folders = [Folder.from_dict(folder) for folder in fields["clusters"]]
        return cls(**{**fields, "clusters": folders})

    def __str__(self) -> str:
        lines = [line for folder in self.clusters for line in folder.outline()]
        if self.other:
            lines.append(f"Other topics ({len(self.other)})")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        """A folder tree, for notebooks."""
        return _html_tree([*self.clusters, Folder("Other topics", 0, self.other)])


def _html_tree(folders: list[Folder]) -> str:

    items = "".join(
        f"<li>{escape(folder.label)} <small>({len(folder.docs)})</small>"
        f"{_html_tree(folder.clusters)}</li>"
        for folder in folders
        if folder.docs
    )
    return f"<ul>{items}</ul>" if items else ""
