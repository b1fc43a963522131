"""The force from touch to leave, and what it takes to get that force through dry friction.

Half a newton-metre of friction in each joint lets an arm stand still under any force within
about 3 N of the one commanded. A dither just above the friction closes that gap: it frees each
joint for an instant in either direction, yet hardly moves one that is in balance.
"""

import math

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.control.feedback import State
from dab_lfd.control.hybrid import Goal
from dab_lfd.control.plan import SOFTEST
from dab_lfd.robot.press import Press
from dab_lfd.robot.signals import glide

_HANDOVER = 0.01  # s from position control to force control
_LATE = 0.04  # s from a touch to when it is felt
_AT_TOUCH = 1.5  # N by then
_KEEP_TOUCH = 1.0  # N
_YIELDING = 200.0  # N/m: anything softer is air.
_DOUBT = 0.003  # m
_STRAY = 0.015  # m
_DITHER = 70.0, 190.0  # rad/s. The slower it is, the sooner the force settles,
_ABOVE_RESONANCE = 4.5  # but it must stay this far above the arm's bouncing on the surface.
_MASS = 8.0  # kg
_SWING = 1.25, 0.85  # of the friction; the less on a contact so hard that the dither shakes it
_QUIETING = 1.0  # s in which the dither dies away on the plateau, where friction may then hold
_LEAN = 0.8  # of the friction that is overcome outright while the tool sinks in or comes out
_SINKING = 0.003  # m/s
_NINE_TENTHS = 0.804  # of a ramp's time, when 90% of the force is there
_BRISK = 18.0  # N/s
_INTEGRAL = 5.0  # 1/s, on a sensor's error
_SENSOR_LAG = 0.02  # s, with its filter
_LARGEST_CORRECTION = 5.0  # N


class Pressing:
    """Follows `press` from a touch at the height `surface` m."""

    def __init__(self, press: Press, surface: float, give: float, sensed: bool) -> None:
        """`give` is the sample's contact in m/N. If the force is `sensed`, the loop is closed."""
        self.press, self.surface, self._give, self._sensed = press, surface, give, sensed
        # A tenth of the force is there by now, which the smooth step has after a fifth of its time.
        self.start = press.touch + 0.2 * (press.plateau - press.touch) + _LATE
        """s in the sample."""
        self._compliance = self._correction = self._phase = 0.0

    def goal(self, time: float, position: Array, state: State, felt: float) -> Goal:
        """The goal at `time` s in the sample, while the tool presses with `felt` N."""
        press, since = self.press, time - self.start
        force, rate = self._wanted(time)
        if time < press.plateau:
            # The sample's word for how the contact gives counts less, the more has been felt.
            sunk = max(self.surface - state.height, 0.0) + self._give * _AT_TOUCH
            self._compliance = min(sunk / max(felt, _AT_TOUCH), 1 / SOFTEST)
        if self._sensed:
            self._correct(force - _SENSOR_LAG * rate - felt, rate, state.dt)

        sinking = self._compliance * rate
        friction = self._friction(time, sinking, state.dt)
        selection = min(since / _HANDOVER, 1.0)
        force = selection * (force + self._correction)
        return Goal(position, force, selection, sinking, friction)

    def was_mistaken(self, time: float, state: State, felt: float) -> bool:
        """Whether the touch was noise: the tool has sunk on, and only `felt` N oppose it."""
        sunk = self.surface - state.height
        return time < self.press.plateau and sunk > _DOUBT and felt < _YIELDING * sunk

    def has_lost_surface(self, state: State) -> bool:
        """Whether the tool is farther from where it touched than any sponge would explain."""
        return not -_STRAY < self.surface - state.height < _STRAY + self.press.force / SOFTEST

    def _friction(self, time: float, sinking: float, dt: float) -> float:
        """The share of the friction to overcome: a lean in the way that it moves, and a dither."""
        wished = _ABOVE_RESONANCE / math.sqrt(_MASS * self._compliance + 1e-9)
        slowest, fastest = _DITHER
        self._phase += min(max(wished, slowest), fastest) * dt
        swing = float(np.interp(wished, [0.7 * fastest, fastest], _SWING))
        fading = 0.0 if self._sensed else (time - self.press.plateau) / _QUIETING
        loudness = min(max(1 - fading, 0.0), 1.0)
        lean = _LEAN * math.tanh(sinking / _SINKING)
        return lean - (swing - abs(lean)) * loudness * math.sin(self._phase)

    def _wanted(self, time: float) -> tuple[float, float]:
        """N and N/s of the smooth trapezoid that was fitted to the sample's force."""
        press, rising = self.press, time < self.press.release
        start, end = (press.touch, press.plateau) if rising else (press.leave, press.release)
        share = min(max((time - start) / (end - start), 0.0), 1.0)
        span = end - start
        force, rate = press.force * glide(share), press.force * 6 * share * (1 - share) / span
        if share > _NINE_TENTHS:
            # The force needs a level stretch to settle on, which a short hold after a slow rise
            # would lack. Rise and hold count to 90%, so the last tenth may come sooner.
            brisk = math.copysign(_BRISK, span)
            hastened = 0.9 * press.force + brisk * (share - _NINE_TENTHS) * span
            if hastened > force:
                force, rate = (hastened, brisk) if hastened < press.force else (press.force, 0.0)
        return max(force, min(_KEEP_TOUCH, press.force / 2) if rising else 0.0), rate

    def _correct(self, error: float, rate: float, dt: float) -> None:
        # While the force changes, the error is mostly lag, and would wind up an overshoot.
        gain = _INTEGRAL / (1 + abs(rate) / 3.0)
        correction = self._correction + gain * error * dt
        self._correction = min(max(correction, -_LARGEST_CORRECTION), _LARGEST_CORRECTION)
