"""The one slider for fewer or more folders: its steps as values of a method's parameter."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from clustering.methods.method import Method
from clustering.parameters import Parameter

MIDDLE = 5
STEP = Parameter("step", int, MIDDLE, "", 0, 2 * MIDDLE)
# Beyond a few times the default, a count only makes a list of folders too long to read.
_FARTHEST_COUNT = 4


@dataclass(frozen=True)
class Slider:
    """For a list of `size` documents in `language`, on which a default may depend."""

    method: Method
    parameters: Mapping[str, Any]
    language: str
    size: int

    @property
    def stops(self) -> list[float]:
        """The value at each step. The middle one is the default."""
        parameter = next(p for p in self.method.parameters if p.name == self.method.slider)
        low, middle, high = parameter.minimum, parameter.default, parameter.maximum
        assert low is not None and high is not None
        if self.method.slider_default:
            middle = self.method.slider_default(self.language, self.size, self.parameters)
        if parameter.kind is int:
            low, high = max(low, 2), min(high, _FARTHEST_COUNT * middle)
            sides = np.geomspace([low, middle], [middle, high], MIDDLE + 1).round()
        else:
            sides = np.linspace([low, middle], [middle, high], MIDDLE + 1).round(3)
        fewer, more = sides.T.tolist()
        return [*fewer, *more[1:]]

    @property
    def step(self) -> int:
        """The step nearest to the parameter's value."""
        value = self.parameters.get(self.method.slider)
        return MIDDLE if value is None else int(np.abs(np.array(self.stops) - value).argmin())

    def moved_to(self, step: int) -> dict[str, float | None]:
        """The parameter's new value, or None for its default."""
        return {self.method.slider: None if step == MIDDLE else self.stops[step]}
