"""What the five factors of a dab are, and how they are measured on its contact."""

import numpy as np

from dab_lfd.arrays import Array

UNITS = {"sideways": "m", "forward": "m", "force": "N", "hold": "s", "rise": "s"}
"""The five factors of a dab."""


def measure(time: Array, force: Array, place: Array, landmark: Array) -> dict[str, float] | None:
    """The factors of a dab from its true contact, or None if it never pressed with 0.5 N.

    `time` is (T,) s, `force` (T,) N, the sponge's `place` (T, 3) m and `landmark` (3,) m.

    - force: the median of the samples above 80% of the highest force that lasted 0.1 s.
    - rise: from the first sample above 10% of that force to the start of the hold.
    - hold: from the first to the last sample above 90% of it. An impact, which lasts under
      0.1 s, does not start the hold.
    - sideways, forward: the mean place during the hold less the landmark's, along y and x.
    """
    lasting = min(int(np.searchsorted(time, time[0] + 0.1)), len(time))
    sustained = np.lib.stride_tricks.sliding_window_view(force, lasting).min(axis=1)
    if sustained.max() < 0.5:
        return None
    plateau = float(np.median(force[force > 0.8 * sustained.max()]))
    touch = np.flatnonzero(force > 0.1 * plateau)[0]
    held = np.flatnonzero(sustained > 0.9 * min(plateau, sustained.max()))
    start, end = held[0], held[-1] + lasting - 1
    offset = place[start : end + 1].mean(axis=0) - landmark
    return {
        "sideways": float(offset[1]),
        "forward": float(offset[0]),
        "force": plateau,
        "hold": float(time[end] - time[start]),
        "rise": float(time[start] - time[touch]),
    }
