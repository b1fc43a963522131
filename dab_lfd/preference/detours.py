"""Bending a sample's free motion sideways, keeping its heights, its pace and its press."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.learning.model import Dab
from dab_lfd.preference.curves import POINTS
from dab_lfd.robot.arm import Arm
from dab_lfd.robot.efforts import EffortModel
from dab_lfd.robot.ik import REACHED, reach
from dab_lfd.robot.signals import interpolate, smooth

_KNOTS = np.linspace(0, 1, POINTS)
_SIDEWAYS = np.linspace(-0.4, 0.4, 33)  # m, halfway
_ALONG = np.linspace(-0.16, 0.16, 5)  # m, halfway
_ROUNDNESS = (0.0, 0.5, 1.0)  # m: the ends swing outwards, to pass something that lies close
_CRAWL = 1e-4  # m for each step, so that a tool at rest still makes progress
_SOFT_LIMIT = 0.15  # rad: robots enforce limits of their own inside the URDF's.
_SPEED_SHARE = 0.8  # of each joint's limit


@dataclass(frozen=True, eq=False)
class Leg:
    """The reach, or the return run backwards: from the far end to just above the press."""

    rows: Array
    """(K,): the sample's points, in that order."""
    position: Array
    """(K, joints) rad."""
    path: Array
    """(K, 3) m."""

    @cached_property
    def progress(self) -> Array:
        """(K,): the share of the way across the table that lies behind each point."""
        steps = np.linalg.norm(np.diff(self.path[:, :2], axis=0), axis=1) + _CRAWL
        return np.concatenate([[0], np.cumsum(steps)]) / steps.sum()

    def routes(self, start: Array) -> Array:
        """(N, POINTS, 3) m: ways to go from above `start` (2,) m; the leg's own, then by length.

        Each adds a Bézier bulge to the leg, so a straight leg gives the teacher's kind of path.
        """
        own = interpolate(_KNOTS, self.progress, self.path)
        own[:, :2] += (1 - _KNOTS[:, None]) * (start - own[0, :2])
        heading = np.angle(complex(*(own[-1, :2] - start)))
        forward = np.array([np.cos(heading), np.sin(heading), 0])
        left = np.array([-forward[1], forward[0], 0])
        sideways, along, roundness = (
            values.reshape(-1, 1, 1) for values in np.meshgrid(_SIDEWAYS, _ALONG, _ROUNDNESS)
        )
        s = _KNOTS[:, None]
        bent = own + 4 * s * (1 - s) * (sideways * left + (along + roundness * (s - 0.5)) * forward)
        # Among routes of one length, the least changed comes first.
        cost = np.linalg.norm(np.diff(bent, axis=1), axis=2).sum(axis=1)
        cost += 0.5 * np.linalg.norm(bent - own, axis=2).max(axis=1)
        return np.concatenate([own[None], bent[np.argsort(cost)]])

    def following(self, arm: Arm, route: Array) -> Array | None:
        """(K, joints) rad that take the tool along `route`; None if the arm cannot."""
        own = interpolate(_KNOTS, self.progress, self.position)
        q, _, missed = reach(arm, own, route)
        lower = np.minimum(arm.limits.lower + _SOFT_LIMIT, own.min(axis=0))
        upper = np.maximum(arm.limits.upper - _SOFT_LIMIT, own.max(axis=0))
        if missed.max() > REACHED or (np.abs(q - np.clip(q, lower, upper)) > 0.01).any():
            return None
        change = smooth(q - own, 0.8)
        change[0], change[-1] = q[0] - own[0], 0
        position = self.position + interpolate(self.progress, _KNOTS, change)
        return np.clip(position, arm.limits.lower, arm.limits.upper)


def rerouted(dab: Dab, position: Array, arm: Arm, efforts: EffortModel | None) -> Dab:
    """`dab` through `position` (T, joints), slowed wherever the tool now has farther to go."""
    changed = (position != dab.position).any(axis=1)
    before, after = (
        np.linalg.norm(np.diff(arm.path(q), axis=0), axis=1) + _CRAWL
        for q in (dab.position, position)
    )
    steps = np.diff(dab.time)
    quickest = (np.abs(np.diff(position, axis=0)) / arm.limits.speed).max(axis=1) / _SPEED_SHARE
    slowed = np.maximum(steps * smooth(np.maximum(after / before, 1), 2.0), quickest)
    steps = np.where(changed[1:] | changed[:-1], slowed, steps)
    moved = replace(dab, time=np.concatenate([[0], np.cumsum(steps)]), position=position)
    if efforts is None:
        return moved
    extra = efforts.free(arm, moved) - efforts.free(arm, dab)
    return replace(moved, effort=dab.effort + extra * changed[:, None])
