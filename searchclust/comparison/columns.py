"""The columns of a comparison, and how an address writes them: c=lingo&c=weighted,alpha:0.5."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Self
from urllib.parse import urlencode

from django.http import QueryDict
from django.utils.translation import gettext as _

from clustering import METHODS, InputError
from clustering.parameters import resolve
from searchclust import limits
from searchclust.pages.parameter_form import as_text
from searchclust.searches import service

DEFAULT_COLUMNS = ("lingo", "cosine", "semantic", "weighted")


@dataclass(frozen=True)
class Column:
    """A method, with those of its parameters that differ from their defaults."""

    method: str
    parameters: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def parse(cls, text: str) -> Self:
        name, *settings = (part.strip() for part in text.split(","))
        if name not in METHODS:
            message = _("There is no method called “%(name)s”.") % {"name": name[:40]}
            raise InputError(message, "c")
        declared = METHODS[name].parameters
        values = resolve(declared, dict(setting.partition(":")[::2] for setting in settings))
        changed = (each.name for each in declared if values[each.name] != each.default)
        return cls(name, {parameter: values[parameter] for parameter in changed})

    def __str__(self) -> str:
        settings = (f"{name}:{as_text(value)}" for name, value in self.parameters.items())
        return ",".join([self.method, *settings])

    def request(self, explain: bool = True) -> service.Request:
        return service.Request(self.method, self.parameters, explain=explain, describe=False)


def read_columns(query: QueryDict) -> list[Column]:
    texts = query.getlist("c") or DEFAULT_COLUMNS
    limits.COMPARED_COLUMNS.check(len(texts), "c")
    return [Column.parse(text) for text in texts]


def query_string(columns: Iterable[Column]) -> str:
    """What to put after an address to carry the columns to it: nothing for the default ones."""
    texts = tuple(map(str, columns))
    return "" if texts == DEFAULT_COLUMNS else "?" + urlencode({"c": texts}, doseq=True, safe=",:")
