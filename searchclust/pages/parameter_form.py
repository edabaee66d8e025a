"""Form fields made from parameter declarations, and their values read back."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.http import QueryDict

from clustering.parameters import Parameter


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
    declared: Iterable[Parameter], form: QueryDict, prefix: str = ""
) -> dict[str, Any]:
    """The checked values that differ from their defaults. Raises InputError."""
    values = {}
    for parameter in declared:
        name = prefix + parameter.name
        if parameter.kind is list:
            value = parameter.parse("\n".join(form.getlist(name)).splitlines())
        else:
            value = parameter.parse(form.get(name))
        if as_text(value) != as_text(parameter.default):
            values[parameter.name] = value
    return values


def as_text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return "\n".join(value)
    if isinstance(value, float):
        return f"{value:g}"
    return "" if value is None else str(value)
