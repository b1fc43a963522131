"""Paths across a picture: quadratic Béziers from (0, 0), bottom left, to (1, 1), top right."""

import numpy as np

from dab_lfd.arrays import Array

POINTS = 65
FARTHEST = 10.0
"""No coordinate of a control point is larger."""


def bezier(controls: Array, points: int = POINTS) -> Array:
    """The curves (..., points, 2) of `controls` (..., 2)."""
    t = np.linspace(0, 1, points)[:, None]
    return 2 * t * (1 - t) * controls[..., None, :] + t**2
