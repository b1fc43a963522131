"""Reading and smoothing values that run along time."""

from typing import Any

import cv2
import numpy as np

from dab_lfd.arrays import Array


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
