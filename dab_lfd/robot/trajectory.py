"""Joint positions and efforts over time: what is recorded, generated and executed."""

from dataclasses import dataclass

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.robot.signals import interpolate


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

    def resampled(self, step: float) -> "Trajectory":
        """The motion at even steps of about `step` s, each the mean over its own stretch of time.

        Averaging, where picking would alias, keeps the benefit of a high recording rate.
        """
        time = np.linspace(0, self.duration, max(round(self.duration / step), 2) + 1)
        edges = np.concatenate([[0], (time[1:] + time[:-1]) / 2, time[-1:]])
        knots = np.union1d(self.time, edges)
        values = interpolate(knots, self.time, np.hstack([self.position, self.effort]))
        areas = (values[1:] + values[:-1]) / 2 * np.diff(knots)[:, None]
        means = np.add.reduceat(areas, np.searchsorted(knots, edges[:-1])) / np.diff(edges)[:, None]
        return Trajectory(time, *np.hsplit(means, 2))
