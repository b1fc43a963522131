"""The gap around the landmark in which no take pressed, and in which no sample may."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import shapely

from dab_lfd.arrays import Array

_SEARCH = 0.04  # m around the landmark's estimated place in which the gap's middle is sought


@dataclass(frozen=True, eq=False)
class KeepOut:
    """All discs that pass through the gap's middle and hold no take.

    Inversion about the middle turns such discs into half-planes, so a place is clear of them if
    its inverse lies in the convex hull of the takes' inverses. Where takes do press on the
    landmark, the discs are tiny and nothing is lost.
    """

    middle: Array
    """(2,) m from the landmark."""
    sides: Array
    """(sides, 2) m: a point p is within the hull if `sides @ p` is at most 1 throughout."""

    @classmethod
    def fit(cls, places: Array) -> Self:
        """From the takes' `places` (takes, 2), m from the landmark."""
        steps = np.linspace(-_SEARCH, _SEARCH, 17)
        grid = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
        clearance = np.linalg.norm(grid[:, None] - places, axis=2).min(axis=1)
        middle = grid[np.argmax(clearance - 0.6 * np.linalg.norm(grid, axis=1))]

        # Where no take went beyond the landmark, points far out close the gap.
        far = 2 * np.abs(places - middle).max() * np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])
        around = np.vstack([places - middle, far + 1e-6])
        hull = shapely.get_coordinates(shapely.multipoints(_inverse(around)).convex_hull)
        edges = np.stack([hull[:-1], hull[1:]], axis=1)
        return cls(middle, np.linalg.solve(edges, np.ones((len(edges), 2, 1)))[..., 0])

    def intrusion(self, places: Array) -> Array:
        """(n,): by what factor each place is too near the middle; at most 1 if it is clear."""
        return (_inverse(places - self.middle) @ self.sides.T).max(axis=1)

    def clear(self, places: Array) -> Array:
        """`places` (n, 2), those in the gap moved straight out to its edge."""
        return self.middle + (places - self.middle) * np.maximum(self.intrusion(places), 1)[:, None]


def _inverse(points: Array) -> Array:
    return points / np.maximum((points**2).sum(axis=1, keepdims=True), 1e-12)
