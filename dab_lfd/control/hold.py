"""Keeping the arm where it is, or backing it away first."""

import math

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.control.feedback import State
from dab_lfd.control.hybrid import Goal, Hybrid
from dab_lfd.robot.signals import glide

_RETREAT = 0.03  # m
_LONGEST_RETREAT = 0.2  # rad of any joint, which binds near a singularity
_RETREAT_TIME = 0.7  # s
_FADE = 0.2  # s in which a force ramps off
_TOOL_LEASH, _JOINT_LEASH = 0.015, 0.3  # m, rad


class Hold:
    """Holds `position` (joints,) rad softly."""

    def __init__(self, position: Array) -> None:
        self._position, self._retreat = position, np.zeros_like(position)
        self._force = self._time = 0.0

    @classmethod
    def retreating(cls, state: State, away: Array, force: float) -> "Hold":
        """Back off along the unit vector `away` (3,), or zero, while `force` N ramps off."""
        hold, retreat = cls(state.q), state.geometry.to_joints @ away * _RETREAT
        hold._retreat = retreat / max(np.abs(retreat).max() / _LONGEST_RETREAT, 1.0)
        hold._force = force
        return hold

    @property
    def settled(self) -> bool:
        """Whether there has been time to retreat."""
        return self._time > _RETREAT_TIME

    def step(self, state: State) -> Goal:
        """The goal for this state."""
        self._time += state.dt
        position = self._position + self._retreat * glide(min(self._time / _RETREAT_TIME, 1.0))
        return Goal(position, self._force * max(1 - self._time / _FADE, 0.0), gentle=True)

    def give_way(self, state: State, law: Hybrid) -> None:
        """Go along with whoever moves the arm, so that it neither fights nor springs back."""
        error = law.reference - state.q
        tool = math.hypot(*state.jacobian @ error)
        stretch = max(tool / _TOOL_LEASH, np.abs(error).max() / _JOINT_LEASH)
        if stretch > 1:
            law.reference = self._position = state.q + error / stretch
            self._retreat = np.zeros_like(error)
