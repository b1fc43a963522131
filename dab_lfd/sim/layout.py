"""What changes from one scene to the next: where things lie, the light, and the arm's start."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.errors import TaskError
from dab_lfd.sim.lab import Lab, Thing

TABLE = np.array([[0.33, -0.75], [1.13, 0.55]])
"""The lowest and the highest (x, y) of the table's top; m."""
SPONGE_RADIUS = 0.03
"""m."""

_START_SPREAD = 0.08  # rad


@dataclass(frozen=True, eq=False)
class Layout:
    """One scene of a lab."""

    places: Array
    """(things, 3): x and y in m and yaw in rad, of the landmark and then of each distractor."""
    start: Array
    """(joints,) rad from the lab's home."""
    light: Array
    """(3,): the brightness of red, green and blue."""
    light_direction: Array
    """(3,)."""

    @classmethod
    def draw(cls, lab: Lab, rng: np.random.Generator) -> Self:
        """A scene whose distractors lie clear of each other and of wherever a dab may land."""
        places = [lab.landmark.place or (*_between(lab.landmark_area, rng), rng.uniform(0, np.pi))]
        for thing in lab.distractors:
            places.append(thing.place or _free_place(thing, lab, np.array(places), rng))
        return cls(
            places=np.array(places),
            start=rng.uniform(-_START_SPREAD, _START_SPREAD, len(lab.home)),
            light=_between(lab.light, rng) * rng.uniform(0.92, 1.08, 3),
            light_direction=np.array([*rng.uniform(-0.6, 0.6, 2), -1]),
        )


def _between(ends: tuple, rng: np.random.Generator) -> Array:
    low, high = np.array(ends)
    return low + (high - low) * rng.random(low.shape)


def _free_place(
    thing: Thing, lab: Lab, taken: Array, rng: np.random.Generator
) -> tuple[float, float, float]:
    radii = np.array([other.size / 2 for other in (lab.landmark, *lab.distractors)])[: len(taken)]
    dabbed = taken[0, :2] + np.transpose([lab.factors[f].range for f in ("forward", "sideways")])
    radius = thing.size / 2
    for _ in range(1000):
        place = rng.uniform(TABLE[0] + radius, TABLE[1] - radius)
        to_dabs = np.linalg.norm(place - np.clip(place, *dabbed))
        to_others = np.linalg.norm(place - taken[:, :2], axis=1) - radii
        if 2 * SPONGE_RADIUS < to_dabs - radius < 0.25 and to_others.min() > 1.5 * radius:
            return place[0], place[1], rng.uniform(0, np.pi)
    raise TaskError("The lab's distractors do not fit on its table. Use fewer or smaller ones.")
