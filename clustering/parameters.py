"""A parameter's one declaration, from which forms, options, schemas and docs are made."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from clustering.errors import InputError


@dataclass(frozen=True)
class Parameter:
    """`kind` is float, int, str (one of `choices`) or list (of strings).

    A default of None means that the method picks the value for each list, as `meaning` explains.
    """

    name: str
    kind: type
    default: Any
    meaning: str
    minimum: float | None = None
    maximum: float | None = None
    choices: tuple[str, ...] = ()

    def parse(self, value: Any) -> Any:
        """The value as `kind`, from itself or from its text in a form or on a command line."""
        if value is None or (isinstance(value, str) and not value.strip()):
            return self.default
        if self.kind is list:
            return self._parse_list(value)
        if self.kind is str:
            if value not in self.choices:
                raise self._refusal(f"one of {', '.join(self.choices)}")
            return value
        return self._parse_number(value)

    def _parse_list(self, value: Any) -> list[str]:
        items = [value] if isinstance(value, str) else value
        if not isinstance(items, list | tuple) or not all(isinstance(item, str) for item in items):
            raise self._refusal("a list of strings")
        return [item.strip() for item in items if item.strip()]

    def _parse_number(self, value: Any) -> float:
        noun = "a whole number" if self.kind is int else "a number"
        refusal = self._refusal(f"{noun} from {self.minimum:g} to {self.maximum:g}")
        try:
            number = float(value)
        except (TypeError, ValueError, OverflowError):
            raise refusal from None
        assert self.minimum is not None and self.maximum is not None
        in_range = self.minimum <= number <= self.maximum
        if isinstance(value, bool) or not in_range or self.kind(number) != number:
            raise refusal
        return self.kind(number)

    def _refusal(self, expected: str) -> InputError:
        return InputError(f"{self.name} must be {expected}", self.name)


def resolve(declared: Iterable[Parameter], given: Mapping[str, Any]) -> dict[str, Any]:
    """Every declared parameter's value: the given one, checked, or else its default."""
    values = {parameter.name: parameter.parse(given.get(parameter.name)) for parameter in declared}
    for name in given:
        if name not in values:
            raise InputError(f"unknown parameter {name!r}; known: {', '.join(values)}", name)
    return values
