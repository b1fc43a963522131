"""Joint positions and efforts over time: what is recorded, generated and executed."""

from dataclasses import dataclass
from typing import Any

import cv2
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


def interpolate(at: Array, time: Array, values: Array) -> Array:
    """`values` (T, ...) over `time` (T,), read linearly `at` (K,) and held beyond the ends."""
    return read_rows(values, np.interp(at, time, np.arange(len(time))))


def read_rows(values: Array, index: Array) -> Array:
    """`values` (T, ...), read linearly at the fractional `index` (K,), from 0 to T - 1."""
    before = np.minimum(index.astype(int), len(values) - 2)
    read = np.diff(values, axis=0).astype(float, copy=False).take(before, axis=0)
    read *= (index - before).reshape(-1, *[1] * (values.ndim - 1))
    read += values.take(before, axis=0)
    return read


def smooth(values: Array, sigma: float) -> Array:
    """Blur `values` (T, ...) along time with a Gaussian of `sigma` steps."""
    kernel = cv2.getGaussianKernel(2 * int(np.ceil(3 * sigma)) + 1, sigma)
    flat = np.ascontiguousarray(values, dtype=float).reshape(len(values), -1)
    return cv2.filter2D(flat, -1, kernel, borderType=cv2.BORDER_REPLICATE).reshape(values.shape)


def glide(share: Any) -> Any:
    """A smooth step from 0 to 1, for a number or an array of them between 0 and 1."""
    return share * share * (3 - 2 * share)
