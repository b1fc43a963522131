"""Joint positions and efforts over time: what is recorded, generated and executed."""

from dataclasses import dataclass

import numpy as np

from dab_lfd.arrays import Array


@dataclass(frozen=True, eq=False)
class Trajectory:
    """Joints are in the task's order."""

    time: Array
    """(T,) s, strictly increasing from 0."""
    position: Array
    """(T, joints) rad."""
    effort: Array
    """(T, joints) N·m, as the joint states report it; zero where the task has no efforts."""

    @property
    def duration(self) -> float:
        """s."""
        return float(self.time[-1])


def interpolate(at: Array, time: Array, values: Array) -> Array:
    """`values` (T, ...) over `time` (T,), read linearly `at` (K,) and held beyond the ends."""
    index = np.interp(at, time, np.arange(len(time)))
    before = np.minimum(index.astype(int), len(time) - 2)
    share = (index - before).reshape(-1, *[1] * (values.ndim - 1))
    return values[before] * (1 - share) + values[before + 1] * share
