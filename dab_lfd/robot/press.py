"""The events of one press, found by fitting a smooth trapezoid to its force."""

from dataclasses import dataclass

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.robot.trajectory import smooth

SHORTEST_PHASE = 0.04
"""s."""
_WEAKEST = 0.5  # N


@dataclass(frozen=True)
class Press:
    """Times in s: force rises from `touch` to `plateau`, and falls from `release` to `leave`."""

    touch: float
    plateau: float
    release: float
    leave: float
    force: float
    """N, on the plateau."""


def find_press(time: Array, force: Array) -> Press | None:
    """The strongest press in `force` (T,) N over `time` (T,) s, or None if noise is all there is.

    A fit uses every sample, so tremor and friction move it far less than they move a threshold.
    """
    # Sampling imports this module's type, and should not wait for SciPy.
    from scipy.optimize import leastsq

    blur = 0.08 * len(time) / time[-1]
    blurred = smooth(force, blur)
    peak = int(blurred.argmax())
    if blurred[peak] < _WEAKEST:
        return None
    low = np.concatenate([[0], np.flatnonzero(blurred < blurred[peak] / 2), [len(time) - 1]])
    start, end = time[low[low <= peak].max()], time[low[low >= peak].min()]
    span = max(end - start, SHORTEST_PHASE)

    def events(p: Array) -> Array:
        return p[0] + np.cumsum([0, *np.hypot(p[1:4], SHORTEST_PHASE)])

    def error(p: Array) -> Array:
        return p[4] * trapezoid(time, events(p)) - force

    guess = [start - 0.2 * span, 0.4 * span, 0.65 * span, 0.3 * span, blurred[peak]]
    fitted, *_ = leastsq(error, guess, xtol=1e-4, ftol=1e-5, maxfev=300, full_output=True)
    # Blurred, so that a soft press is not lost to noise that averages out.
    noise = np.sqrt(np.mean(smooth(error(fitted), blur) ** 2))
    if min(fitted[4], blurred[peak]) < max(_WEAKEST, 4 * noise):
        return None
    touch, plateau, release, leave = map(float, events(fitted))
    return Press(touch, plateau, release, leave, float(fitted[4]))


def trapezoid(time: Array, events: Array) -> Array:
    """The shape of a press, 0 to 1, at `time`. `events` (4,): touch, plateau, release, leave."""
    share = np.interp(time, events, [0, 1, 1, 0])
    return share * share * (3 - 2 * share)
