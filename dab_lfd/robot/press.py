"""The events of one press, found by fitting a smooth trapezoid to its force."""

from dataclasses import astuple, dataclass

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.robot.signals import glide, smooth

SHORTEST_PHASE = 0.04
"""s."""
_WEAKEST = 0.5  # N
_SAG_PRICE = 0.5


@dataclass(frozen=True)
class Press:
    """Times in s: force rises from `touch` to `plateau`, and falls from `release` to `leave`."""

    touch: float
    plateau: float
    release: float
    leave: float
    force: float
    """N, in the middle of the plateau."""
    sag: float = 0.0
    """The share of it that is lost over the plateau, as a hand tires or stiction takes over."""

    def at(self, time: Array) -> Array:
        """The force, N, at `time` s."""
        events = np.array([self.touch, self.plateau, self.release, self.leave])
        level = np.interp(time, events[1:3], [1 + self.sag / 2, 1 - self.sag / 2])
        return self.force * level * trapezoid(time, events)

    def outlasts(self, duration: float) -> bool:
        """Whether it is under way at 0 s or at `duration` s."""
        return bool(self.at(np.array([0, duration])).max() > self.force / 2)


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

    def press_of(p: Array) -> Press:
        touch, plateau, release, leave = p[0] + np.cumsum([0, *np.hypot(p[1:4], SHORTEST_PHASE)])
        return Press(touch, plateau, release, leave, p[4], sag=np.tanh(p[5]) ** 2)

    def error(p: Array) -> Array:
        press = press_of(p)
        return np.append(press.at(time) - force, _SAG_PRICE * press.force * press.sag)

    guess = [start - 0.2 * span, 0.4 * span, 0.65 * span, 0.3 * span, blurred[peak], 0.3]
    fitted, *_ = leastsq(error, guess, xtol=1e-4, ftol=1e-5, maxfev=300, full_output=True)
    press = Press(*map(float, astuple(press_of(fitted))))
    # Blurred, so that a soft press is not lost to noise that averages out.
    noise = np.sqrt(np.mean(smooth(press.at(time) - force, blur) ** 2))
    return press if min(press.force, blurred[peak]) > max(_WEAKEST, 4 * noise) else None


def trapezoid(time: Array, events: Array) -> Array:
    """The shape of a press, 0 to 1, at `time`. `events` (4,): touch, plateau, release, leave."""
    return glide(np.interp(time, events, [0, 1, 1, 0]))
