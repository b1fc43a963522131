"""Cutting takes into the same five phases, so that like is averaged with like.

A take that presses is cut at its contact events. Any other is cut where dynamic time warping
puts the fifths of the average take.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.robot.press import SHORTEST_PHASE, Press
from dab_lfd.robot.signals import interpolate
from dab_lfd.robot.trajectory import Trajectory

PHASES = 5
CONTACT_PHASES = ("approach", "rise", "hold", "fall", "retreat")
BORDERS = np.arange(PHASES + 1.0)
"""Progress, 0 to 5, at which the phases begin and end."""

_REFERENCE_POINTS = 4 * PHASES + 1
_FINER = 4  # points of a take for each of the reference's


@dataclass(frozen=True, eq=False)
class Alignment:
    """How takes are brought onto a common clock, called progress."""

    reference: Array | None
    """(21, joints) rad about their mean: the average take. None if the takes press."""

    @classmethod
    def by_warping(cls, motions: Sequence[Trajectory]) -> Self:
        """Average the motions, warp each onto the average, and repeat."""
        shapes = [_shape(motion)[1] for motion in motions]
        reference = np.mean([shape[::_FINER] for shape in shapes], axis=0)
        for _ in range(2):
            reference = np.mean([shape[_warp(reference, shape)] for shape in shapes], axis=0)
        return cls(reference)

    @cached_property
    def knots(self) -> Array:
        """(K,): the progress at which a take's shape is sampled."""
        if self.reference is not None:
            return np.linspace(0, PHASES, 14 * PHASES + 1)
        # Denser towards the surface, where millimetres matter.
        free = np.linspace(0, 1, 25)[1:] ** 1.4
        return np.concatenate([1 - free[::-1], np.linspace(1, 4, 25), 4 + free])

    @cached_property
    def key(self) -> int:
        """The knot that tells where a take went: mid-press, or the farthest from the start."""
        progress = 2.5
        if self.reference is not None:
            farthest = np.linalg.norm(self.reference - self.reference[0], axis=1).argmax()
            progress = PHASES * int(farthest) / (_REFERENCE_POINTS - 1)
        return int(np.abs(self.knots - progress).argmin())

    def durations(self, motion: Trajectory, press: Press | None) -> tuple[float, Array]:
        """When the first phase begins, and how long each lasts, (5,); s. Idle ends are left out."""
        time, shape = _shape(motion)
        if press is not None:
            first, last = min(time[0], press.touch - 0.3), max(time[-1], press.leave + 0.3)
            events = np.array([first, press.touch, press.plateau, press.release, press.leave, last])
        elif self.reference is not None:
            events = time[_warp(self.reference, shape)[:: _REFERENCE_POINTS // PHASES]]
        else:
            raise ValueError("takes that press are aligned by their press")
        return float(events[0]), np.maximum(np.diff(events), SHORTEST_PHASE / 4)


def _shape(motion: Trajectory) -> tuple[Array, Array]:
    """Even times over the part of a motion that moves, and the positions then, about their mean."""
    q = motion.position
    since_start, until_end = (np.linalg.norm(q - q[end], axis=1) for end in (0, -1))
    first = motion.time[np.argmax(since_start >= 0.03 * since_start.max())]
    last = motion.time[::-1][np.argmax(until_end[::-1] >= 0.03 * until_end.max())]
    # The margin takes in the gentle start and stop that lie below the threshold.
    first, last = max(min(first, last) - 0.25, 0), min(max(first, last) + 0.25, motion.duration)
    time = np.linspace(first, last, (_REFERENCE_POINTS - 1) * _FINER + 1)
    shape = interpolate(time, motion.time, q)
    return time, shape - shape.mean(axis=0)


def _warp(reference: Array, shape: Array) -> Array:
    """For each point of the reference, the index in `shape` that matches it, strictly rising."""
    cost = ((reference[:, None] - shape) ** 2).sum(axis=2) / (reference.var(axis=0).sum() + 1e-9)
    strides = np.arange(1, 3 * _FINER + 1)
    # A small price on changing pace keeps the warp even wherever the shapes do not care.
    price = 0.1 * np.log(strides / _FINER) ** 2
    origins = np.arange(len(shape))[:, None] - strides
    total = np.where(np.arange(len(shape)) == 0, 0, np.inf)
    chosen = []
    for row in cost[1:]:
        options = np.where(origins >= 0, total[np.maximum(origins, 0)], np.inf) + price
        chosen.append(strides[options.argmin(axis=1)])
        total = options.min(axis=1) + row
    path = [len(shape) - 1]
    for stride in reversed(chosen):
        path.append(path[-1] - stride[path[-1]])
    return np.array(path[::-1])
