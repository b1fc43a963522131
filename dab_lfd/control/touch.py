"""The force at the tool, from a wrist sensor or from the torques that the arm's motion needs."""

import math

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.control.feedback import State

_LAG = 0.015  # s, of each of two filters in a row
_FORCE_LAG = 0.03  # s more for the force that may stop a dab, which noise must not do
_HABIT = 1.0  # s over which a steady force stops being news


class Touch:
    """A disturbance observer. Forces are in N, as the tool exerts them, in the base frame."""

    def __init__(self, state: State) -> None:
        self.disturbance = np.zeros_like(state.q)
        """(joints,) N·m that the model of the free arm does not explain."""
        self.force = np.zeros(3)
        """What the joints tell, with the model's errors in it."""
        self.surprise = 0.0
        """How far `force` is from what it has been of late."""
        self.sensed: float | None = None
        """The sensor's reading along the surface's normal, with its bias; None without one."""
        self._speed = state.speed
        self._rough = self.disturbance
        self._usual = self.force

    def update(self, state: State, unexplained: Array, sensed: Array | None) -> None:
        """`unexplained` is the torque since the last state, less gravity and friction."""
        # Filtering the momentum, not its derivative, makes a state that comes early harmless.
        share = state.share(_LAG)
        gained = state.geometry.mass @ (state.speed - self._speed) * (share / state.dt)
        self._rough = self._rough + share * (unexplained - self._rough) - gained
        self.disturbance = self.disturbance + share * (self._rough - self.disturbance)
        self._speed = state.speed

        force = state.geometry.to_force @ self.disturbance
        self.force = self.force + state.share(_FORCE_LAG) * (force - self.force)
        self._usual = self._usual + state.share(_HABIT) * (self.force - self._usual)
        self.surprise = math.dist(self.force, self._usual)
        if sensed is not None:
            last = sensed[2] if self.sensed is None else self.sensed
            self.sensed = last + share * (sensed[2] - last)
