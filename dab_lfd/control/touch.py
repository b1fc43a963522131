"""The force at the tool, from a wrist sensor or from the torques that the arm's motion needs."""

import math

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.control.feedback import State

_LAG = 0.015  # s, of each of two filters in a row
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
        share = -math.expm1(-state.dt / _LAG)
        gained = state.geometry.mass @ (state.speed - self._speed) * (share / state.dt)
        self._rough = self._rough + share * (unexplained - self._rough) - gained
        self.disturbance = self.disturbance + share * (self._rough - self.disturbance)
        self._speed = state.speed

        self.force = state.geometry.to_force @ self.disturbance
        self._usual = self._usual + state.dt / _HABIT * (self.force - self._usual)
        self.surprise = math.dist(self.force, self._usual)
        if sensed is not None:
            last = sensed[2] if self.sensed is None else self.sensed
            self.sensed = last + share * (sensed[2] - last)

    def since(self, tare: "Tare", state: State, pressing: bool) -> float:
        """N with which the tool presses down, more than at the `tare`."""
        if self.sensed is not None:
            # Drivers disagree on the sign, and a surface can only push.
            return abs(self.sensed - tare.sensed)
        # In the air the joints with the longest levers tell most. On the surface, which also
        # takes sideways forces, only the work of a straight descent tells the force along it.
        lever = state.jacobian[2]
        weights = state.geometry.to_joints[:, 2] if pressing else lever / (lever @ lever + 1e-4)
        return -float(weights @ (self.disturbance - tare.disturbance))


class Tare:
    """What a steady descent through the air feels like, just above the surface."""

    _MEMORY = 0.2  # s
    _DELAY = 0.15  # s: a soft sponge has been touching for about so long when it is felt.

    def __init__(self, touch: Touch) -> None:
        self.disturbance = touch.disturbance
        self.sensed = touch.sensed or 0.0
        self.lag = 0.0
        """m by which the tool stays above its target."""
        self._waiting: list[tuple[float, Array, float, float]] = []

    def update(self, time: float, dt: float, touch: Touch, lag: float) -> None:
        """Note the feel at `time` s, to count once it is old enough to be free of contact."""
        self._waiting.append((time, touch.disturbance, touch.sensed or 0.0, lag))
        while self._waiting[0][0] < time - self._DELAY:
            _, disturbance, sensed, lag = self._waiting.pop(0)
            share = dt / self._MEMORY
            self.disturbance = self.disturbance + share * (disturbance - self.disturbance)
            self.sensed += share * (sensed - self.sensed)
            self.lag += share * (lag - self.lag)
