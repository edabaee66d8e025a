"""JSON Schema and listings, made from the one declaration of each parameter."""

from collections.abc import Iterable
from typing import Any

from clustering import COMMON_PARAMETERS, METHODS
from clustering.parameters import Parameter

_JSON_TYPES = {float: "number", int: "integer", str: "string", list: "array"}


def value_schema(parameter: Parameter) -> dict[str, Any]:
    facts = {
        "type": _JSON_TYPES[parameter.kind],
        "description": parameter.meaning,
        "default": parameter.default,
        "minimum": parameter.minimum,
        "maximum": parameter.maximum,
        "enum": parameter.choices or None,
        "items": {"type": "string"} if parameter.kind is list else None,
    }
    return {name: fact for name, fact in facts.items() if fact is not None}


def object_schema(title: str, parameters: Iterable[Parameter]) -> dict[str, Any]:
    return {
        "title": title,
        "type": "object",
        "properties": {parameter.name: value_schema(parameter) for parameter in parameters},
        "additionalProperties": False,
    }


def parameters_of(method: str) -> tuple[Parameter, ...]:
    return (*METHODS[method].parameters, *COMMON_PARAMETERS)


def listed(parameters: Iterable[Parameter]) -> list[dict[str, Any]]:
    return [{"name": parameter.name, **value_schema(parameter)} for parameter in parameters]
