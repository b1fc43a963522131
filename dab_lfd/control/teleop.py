"""From a teacher's hand to a target for the tool (Hristov and Ramamoorthy, section VI).

The tool moves relative to the torso as the hand moves relative to the headset. Poses are
(4, 4), in m, with x forward, y left and z up.
"""

import math
from dataclasses import dataclass

import numpy as np
import pinocchio as pin

from dab_lfd.arrays import Array
from dab_lfd.control.compliance import STIFFNESS, displacement
from dab_lfd.task import Limits

_TURNING_SPEED = 2.0  # rad/s
_TURNING_LEAD = 0.5  # rad
_RESTING_FORCE = 3.0  # N: enough to carry what a counterbalance leaves over.
_RESTING_TURN = 0.05  # rad
_GLITCH = 0.15  # m between two samples: no hand does that, but a tracker that saw a mirror does.
_LONGEST_STEP = 0.05  # s: a stalled caller does not earn a leap.


@dataclass(frozen=True, eq=False)
class _Clutch:
    """What was latched on engaging."""

    facing: Array
    """(3, 3): turns the tracker's axes into the headset's, levelled."""
    hand: Array
    target: Array

    def goal(self, hand: Array) -> Array:
        goal = self.target.copy()
        goal[:3, 3] += self.facing @ (hand[:3, 3] - self.hand[:3, 3])
        turn = self.facing @ hand[:3, :3] @ self.hand[:3, :3].T @ self.facing.T
        goal[:3, :3] = turn @ self.target[:3, :3]
        return goal


class Teleop:
    """One button is both dead-man and clutch: the target follows the hand only while it is held."""

    def __init__(self, limits: Limits, tool: Array, stiffness: float = STIFFNESS) -> None:
        """Start with the target at the `tool`. `stiffness` is the driven controller's; N/m."""
        self._limits, self._stiffness = limits, stiffness
        self._clutch: _Clutch | None = None
        self._last_place = np.zeros(3)
        self.target = tool.copy()

    @property
    def engaged(self) -> bool:
        """Whether the target follows the hand."""
        return self._clutch is not None

    def step(
        self, tool: Array, hand: Array | None, headset: Array | None, held: bool, dt: float
    ) -> Array:
        """The target `dt` s on, given where the `tool` is now, both in the base frame.

        `hand` and `headset` are in the tracker's frame, or None while they are not tracked.
        """
        if self._clutch is not None:
            if held and hand is not None and math.dist(hand[:3, 3], self._last_place) < _GLITCH:
                self._follow(self._clutch.goal(hand), min(dt, _LONGEST_STEP))
            else:
                self._clutch = None
                self._slacken(tool)
        elif held and hand is not None and headset is not None:
            self._slacken(tool)
            self._clutch = _Clutch(_facing(headset), hand.copy(), self.target)
        if hand is not None:
            self._last_place = hand[:3, 3].copy()
        # The spring's force is its stretch, so a leash on the target is a limit on force.
        leash = self._limits.force / self._stiffness
        self.target = _towards(tool, self.target, leash, _TURNING_LEAD)
        return self.target

    def _slacken(self, tool: Array) -> None:
        """Bring the target back to the tool, which ends any motion and eases off any press."""
        self.target = _towards(tool, self.target, _RESTING_FORCE / self._stiffness, _RESTING_TURN)

    def _follow(self, goal: Array, dt: float) -> None:
        if self._limits.workspace is not None:
            # A tool that starts outside the box may come in, but is not pulled in.
            (low, high), place = self._limits.workspace, self.target[:3, 3]
            goal[:3, 3] = np.clip(goal[:3, 3], np.minimum(low, place), np.maximum(high, place))
        self.target = _towards(self.target, goal, self._limits.tool_speed * dt, _TURNING_SPEED * dt)


def _facing(headset: Array) -> Array:
    """Only the headset's heading counts: down stays down when it looks at the table."""
    left = headset[:3, 1]
    return pin.exp3(np.array([0, 0, math.atan2(left[0], left[1])]))


def _towards(start: Array, end: Array, distance: float, angle: float) -> Array:
    """The pose `end`, or as near to it as `distance` m and `angle` rad from `start` allow."""
    step = displacement(start, end)
    length, turn = math.hypot(*step[:3].tolist()), math.hypot(*step[3:].tolist())
    pose = end.copy()
    if length > distance:
        pose[:3, 3] = start[:3, 3] + step[:3] * (distance / length)
    if turn > angle:
        pose[:3, :3] = pin.exp3(step[3:] * (angle / turn)) @ start[:3, :3]
    return pose
