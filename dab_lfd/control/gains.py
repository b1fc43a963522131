"""Gains for a unit of inertia: as firm as the delay of the loop allows."""

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.control.feedback import State

DAMPING_RATIO = 0.75
GENTLE = 0.55
"""The least share of the gains that is ever used."""

_LATENCY = 0.012  # s that are allowed for from a reading to its torque, beside the period
_SHORTEST_DELAY = 0.02  # s: stiffer gains would add nothing but risk on a slow link.
_DAMPING_PER_DELAY = 0.55  # Stable on an arm of half the URDF's inertia, with a margin.
_RINGING = 0.003  # J in quick wavering about the reference
_RINGING_LAG = 0.05  # s
_NOISE = 0.1  # of the motion's own energy, which stamps that jitter turn into wavering
_BACK_OFF, _RECOVERY = 2.0, 0.05  # 1/s


def damping_and_frequency(state: State) -> tuple[float, float]:
    """1/s and rad/s."""
    damping = _DAMPING_PER_DELAY / max(_LATENCY + state.delay, _SHORTEST_DELAY)
    return damping, damping / (2 * DAMPING_RATIO)


class Firmness:
    """The share of the gains to use: less once the arm rings, as it will on a slower link."""

    def __init__(self, state: State) -> None:
        self._share, self._slow_error = 1.0, np.zeros_like(state.q)

    def update(self, state: State, wanted: Array, dithering: bool) -> float:
        """The share for this state, in which the speeds should be `wanted` (joints,) rad/s."""
        error, mass = wanted - state.speed, state.geometry.mass
        self._slow_error = self._slow_error + state.share(_RINGING_LAG) * (error - self._slow_error)
        wavering = error - self._slow_error
        excess = (wavering @ mass @ wavering - _NOISE * wanted @ mass @ wanted) / 2
        change = -_BACK_OFF if excess > _RINGING and not dithering else _RECOVERY
        self._share = min(max(self._share + change * state.dt, GENTLE), 1.0)
        return self._share
