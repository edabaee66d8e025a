"""The one slider for fewer or more folders: its steps as values of a method's parameter."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from clustering.methods.method import Method
from clustering.parameters import Parameter

STEPS_EACH_WAY = 5
STEP = Parameter("step", int, STEPS_EACH_WAY, "", 0, 2 * STEPS_EACH_WAY)
# Beyond a few times the default, a count only makes a list of folders too long to read.
_FARTHEST_COUNT = 4
_USUAL_COUNT = 10


def stops(method: Method) -> list[Any]:
    """The value at each step. The middle one is the default, which may be None, for automatic."""
    parameter = next(p for p in method.parameters if p.name == method.slider)
    low, high, middle = parameter.minimum, parameter.maximum, parameter.default
    assert low is not None and high is not None
    size = STEPS_EACH_WAY + 1
    if parameter.kind is int:
        middle = middle or _USUAL_COUNT
        low, high = max(low, 2), min(high, _FARTHEST_COUNT * middle)
        sides = np.geomspace([low, middle], [middle, high], size).round().astype(int)
    else:
        middle = (low + high) / 2 if middle is None else middle
        sides = np.linspace([low, middle], [middle, high], size).round(3)
    fewer, more = sides.T.tolist()
    return [*fewer[:-1], parameter.default, *more[1:]]


def step_of(method: Method, parameters: Mapping[str, Any]) -> int:
    """The step nearest to the parameter's value."""
    if method.slider not in parameters:
        return STEPS_EACH_WAY
    value = parameters[method.slider]
    distances = [np.inf if stop is None else abs(stop - value) for stop in stops(method)]
    return int(np.argmin(distances))
