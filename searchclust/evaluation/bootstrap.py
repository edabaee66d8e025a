"""Paired bootstrap intervals (Efron's percentile method), resampling whole lists."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

CONFIDENCE = 0.95
RESAMPLES = 10_000
# The resamples of one round, which bounds the memory that a set of many lists takes.
_ROUND = 500


class Difference(NamedTuple):
    """A mean difference and its interval; one list alone gives no interval."""

    mean: float
    low: float | None
    high: float | None

    @property
    def is_clear(self) -> bool:
        """Whether the interval leaves out zero."""
        return self.low is not None and self.high is not None and (self.low > 0 or self.high < 0)


def paired_difference(sets: Sequence[NDArray[np.float64]]) -> Difference | None:
    """From each set's differences, list by list; NaN marks a list that lacks the figure.

    Every set weighs the same, and lists are resampled within their set. The seed is fixed.
    """
    samples = [known for values in sets if len(known := values[~np.isnan(values)])]
    if not samples:
        return None
    mean = float(np.mean([sample.mean() for sample in samples]))
    if all(len(sample) < 2 for sample in samples):
        return Difference(mean, None, None)
    random = np.random.default_rng(0)
    means = [
        np.mean([random.choice(s, (_ROUND, len(s))).mean(axis=1) for s in samples], axis=0)
        for _ in range(RESAMPLES // _ROUND)
    ]
    low, high = np.quantile(means, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    return Difference(mean, float(low), float(high))
