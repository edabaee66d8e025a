"""Form fields made from parameter declarations, and their values read back."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.http import QueryDict

from clustering.parameters import Parameter
from searchclust.pages.checks import parsed


def form_fields(
    declared: Iterable[Parameter], values: Mapping[str, Any], prefix: str = ""
) -> list[dict[str, Any]]:
    return [
        {
            "parameter": parameter,
            "name": prefix + parameter.name,
            "id": f"parameter-{prefix}{parameter.name}",
            "value": as_text(values.get(parameter.name, parameter.default)),
            "default": as_text(parameter.default),
            "step": {int: "1", float: "any"}.get(parameter.kind),
        }
        for parameter in declared
    ]


def read_parameters(
    declared: Sequence[Parameter], form: QueryDict, prefix: str = ""
) -> dict[str, Any]:
    """The checked values that differ from their defaults. Raises InputError."""
    values: dict[str, Any] = {}
    for parameter in declared:
        texts = form.getlist(prefix + parameter.name)
        if texts:
            lines = "\n".join(texts).splitlines()
            values[parameter.name] = lines if parameter.kind is list else texts[-1]
    return without_defaults(declared, values)


def without_defaults(declared: Iterable[Parameter], given: Mapping[str, Any]) -> dict[str, Any]:
    return {
        parameter.name: value
        for parameter in declared
        if as_text(value := parsed(parameter, given.get(parameter.name)))
        != as_text(parameter.default)
    }


def as_text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return "\n".join(value)
    if isinstance(value, float):
        return f"{value:.12g}"
    return "" if value is None else str(value)
