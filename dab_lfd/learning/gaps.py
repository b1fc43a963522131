"""The gap around the landmark in which no take pressed, and in which no sample may."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from dab_lfd.arrays import Array


@dataclass(frozen=True, eq=False)
class Gap:
    """All discs that pass through a point and hold no take.

    Inversion about the point turns such discs into half-planes, so a place is clear of them if
    its inverse lies in the convex hull of the takes' inverses. Where takes do press on the
    landmark, the discs are tiny and nothing is lost.
    """

    middle: Array
    """(2,) m from the landmark."""
    sides: Array
    """(sides, 2) m: a point p is within the hull if `sides @ p` is at most 1 throughout."""

    @classmethod
    def near(cls, guess: Array, places: Array) -> Self:
        """The widest gap among `places` (takes, 2) within a few centimetres of `guess` (2,); m."""
        from scipy.spatial import ConvexHull  # Sampling should not wait for SciPy.

        steps = np.linspace(-0.04, 0.04, 17)
        shifts = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
        clearance = np.linalg.norm(guess + shifts[:, None] - places, axis=2).min(axis=1)
        middle = guess + shifts[np.argmax(clearance - 0.6 * np.linalg.norm(shifts, axis=1))]

        # Where no take went beyond the landmark, points far out close the gap.
        far = 2 * np.abs(places - middle).max() * np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])
        hull = ConvexHull(_inverse(np.vstack([places - middle, far]))).equations
        return cls(middle, hull[:, :2] / -hull[:, 2:])

    def intrusion(self, places: Array) -> Array:
        """(n,): by what factor each place is too near the middle; at most 1 if it is clear."""
        return (_inverse(places - self.middle) @ self.sides.T).max(axis=1)

    def clear(self, places: Array) -> Array:
        """`places` (n, 2), those in the gap moved straight out to its edge."""
        return self.middle + (places - self.middle) * np.maximum(self.intrusion(places), 1)[:, None]


def gaps_among(places: Array) -> tuple[Gap, Gap]:
    """The gap at the landmark and, in case the camera's calibration is off, that amid the takes."""
    return Gap.near(np.zeros(2), places), Gap.near(places.mean(axis=0), places)


def _inverse(points: Array) -> Array:
    return points / np.maximum((points**2).sum(axis=1, keepdims=True), 1e-12)
