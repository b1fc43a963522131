"""The force from touch to leave, and what it takes to get that force through dry friction.

Half a newton-metre of friction in each joint lets an arm stand still under any force within
about 3 N of the one commanded. A dither as large as the friction closes that gap: it frees each
joint for an instant in either direction, yet cannot move one that is in balance.
"""

import math

from dab_lfd.arrays import Array
from dab_lfd.control.feedback import State
from dab_lfd.control.hybrid import Goal
from dab_lfd.robot.press import Press

_HANDOVER = 0.01  # s from position control to force control
_LATE = 0.04  # s from a touch to when it is felt
_KEEP_TOUCH = 1.0  # N
_SOFTEST = 500.0  # N/m
_DITHER = 30.0  # Hz: above an arm's resonance on hard contact, and within reach of a 100 Hz loop
_QUIETING = 1.0  # s in which the dither dies away on the plateau, where friction may then hold
_LEAN = 0.7  # of the friction that is overcome outright while the force changes quickly
_QUICK = 20.0  # N/s
_INTEGRAL = 5.0  # 1/s, on a sensor's error
_LARGEST_CORRECTION = 5.0  # N


class Pressing:
    """Follows `press` from a touch of `felt` N at the height `surface` m."""

    def __init__(self, press: Press, surface: float, felt: float, sensed: bool) -> None:
        """`sensed` says that forces come from a sensor, so that the loop can be closed on them."""
        self.press, self.surface, self._first_felt, self._sensed = press, surface, felt, sensed
        # A tenth of the force is there by now, which the smooth step has after a fifth of its time.
        self.start = press.touch + 0.2 * (press.plateau - press.touch) + _LATE
        """s in the sample."""
        self._compliance = self._correction = 0.0

    def goal(self, time: float, position: Array, state: State, felt: float) -> Goal:
        """The goal at `time` s in the sample, while the tool presses with `felt` N."""
        press, since = self.press, time - self.start
        force, rate = self._wanted(time)
        if time < press.plateau:
            # The contact counts as rigid until the tool has been seen to sink into it.
            sunk = max(self.surface - state.height, 0.0)
            self._compliance = min(sunk / (max(felt - self._first_felt, 0.0) + 1.0), 1 / _SOFTEST)
        if self._sensed:
            self._correct(force - felt, rate, state.dt)

        lean = _LEAN * math.tanh(rate / _QUICK)
        loudness = 1.0 if self._sensed else min(max(1 - (time - press.plateau) / _QUIETING, 0), 1)
        friction = lean - (1 - abs(lean)) * loudness * math.sin(2 * math.pi * _DITHER * since)
        selection = min(since / _HANDOVER, 1.0)
        force = selection * (force + self._correction)
        return Goal(position, force, selection, self._compliance * rate, friction)

    def _wanted(self, time: float) -> tuple[float, float]:
        """N and N/s of the smooth trapezoid that was fitted to the sample's force."""
        press, rising = self.press, time < self.press.release
        start, end = (press.touch, press.plateau) if rising else (press.leave, press.release)
        share = min(max((time - start) / (end - start), 0.0), 1.0)
        force = press.force * share * share * (3 - 2 * share)
        least = min(_KEEP_TOUCH, press.force / 2) if rising else 0.0
        return max(force, least), press.force * 6 * share * (1 - share) / (end - start)

    def _correct(self, error: float, rate: float, dt: float) -> None:
        # While the force changes, the error is mostly lag, and would wind up an overshoot.
        gain = _INTEGRAL / (1 + abs(rate) / 3.0)
        correction = self._correction + gain * error * dt
        self._correction = min(max(correction, -_LARGEST_CORRECTION), _LARGEST_CORRECTION)
