"""Means over scenes and paths, with intervals that allow for the chance in both."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from dab_lfd.arrays import Array

NEGLIGIBLE = 0.01
"""An effect on the share of valid paths counts only if it is surely larger than this."""

_RESAMPLES = 2000


@dataclass(frozen=True)
class Estimate:
    """A share of paths, or a difference of two, with its 95% confidence interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, table: Array, less: Array | None = None) -> Self:
        """The mean of `table` (scenes, paths), less that of other scenes on the same paths."""
        rng = np.random.default_rng(0)
        paths = _weights(table.shape[1], rng)
        draws, value = _resampled(table, paths, rng), table.mean()
        if less is not None:
            draws, value = draws - _resampled(less, paths, rng), value - less.mean()
        return cls(float(value), *np.quantile(draws, [0.025, 0.975]).tolist())

    @property
    def matters(self) -> bool:
        """Whether all of the interval lies beyond `NEGLIGIBLE`, to either side."""
        return self.low > NEGLIGIBLE or self.high < -NEGLIGIBLE

    def __str__(self) -> str:
        # Adding zero turns -0.0 into 0.0.
        value, low, high = (round(x, 3) + 0.0 for x in (self.value, self.low, self.high))
        return f"{value:.3f} [{low:.3f}, {high:.3f}]"


def _weights(count: int, rng: np.random.Generator) -> Array:
    return rng.multinomial(count, np.full(count, 1 / count), _RESAMPLES) / count


def _resampled(table: Array, paths: Array, rng: np.random.Generator) -> Array:
    return (_weights(len(table), rng) @ table * paths).sum(axis=1)
