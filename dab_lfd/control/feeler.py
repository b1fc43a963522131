"""Tells the surface from the air, by how the descent felt a moment before."""

import math
from collections import deque

from dab_lfd.arrays import Array
from dab_lfd.control.feedback import State
from dab_lfd.control.touch import Touch

_FELT, _SENSED = 1.0, 0.6  # N that count as a touch, from the joints and from a sensor
_UNSETTLED = 3.0  # N more at the start of a search, while the arm's speed is still changing
_SETTLING = 0.12  # s
_CERTAINTY = 5.0  # standard deviations of the noise
_STEADY_LAG = 0.06  # s
_MEMORY = 0.25  # s
_DELAY = 0.15  # s: a soft sponge has been touching for about so long when it is felt.


class Feeler:
    """Forces are in N, pressing down, beyond a tare that is taken in the air."""

    def __init__(self, touch: Touch) -> None:
        self._touch = touch
        self.force = 0.0
        self.steady = 0.0
        """`force`, later and with less noise."""
        self.tare = touch.disturbance
        """(joints,) N·m."""
        self._sensor_tare: float | None = None
        self._variance = self._time = 0.0
        self._waiting: deque[tuple[float, Array, float | None, float]] = deque()

    def in_air(self, state: State) -> None:
        """Feel, and renew the tare from moments that are old enough to be free of contact."""
        # The joints with the longest levers tell most, and have the least friction for it.
        lever = state.jacobian[2]
        self._feel(state, lever / (lever @ lever + 1e-4))
        self._time += state.dt
        touch = self._touch
        self._waiting.append(
            (self._time, touch.disturbance, touch.sensed, self.force - self.steady)
        )
        while self._waiting[0][0] < self._time - _DELAY:
            _, disturbance, sensed, noise = self._waiting.popleft()
            share = state.share(_MEMORY)
            self.tare = self.tare + share * (disturbance - self.tare)
            self._variance += share * (noise**2 - self._variance)
            if sensed is not None and self._sensor_tare is not None:
                self._sensor_tare += share * (sensed - self._sensor_tare)

    def on_surface(self, state: State) -> None:
        """Feel. The surface also takes sideways forces, which do no work in a straight descent."""
        self._waiting.clear()
        self._feel(state, state.geometry.to_joints[:, 2])

    def touches(self, searched: float) -> bool:
        """Whether the tool has met something, `searched` s into a steady descent."""
        threshold = _FELT if self._touch.sensed is None else _SENSED
        threshold += _UNSETTLED * math.exp(-searched / _SETTLING)
        noise = _CERTAINTY * math.sqrt(self._variance)
        sudden = self.force > max(threshold, noise + threshold / 2)
        return sudden or self.steady > max(threshold, noise / 3 + threshold / 2)

    def _feel(self, state: State, weights: Array) -> None:
        if (sensed := self._touch.sensed) is None:
            self.force = -float(weights @ (self._touch.disturbance - self.tare))
        else:
            self._sensor_tare = sensed if self._sensor_tare is None else self._sensor_tare
            # Drivers disagree on the sign, and a surface can only push.
            self.force = abs(sensed - self._sensor_tare)
        self.steady += state.share(_STEADY_LAG) * (self.force - self.steady)
