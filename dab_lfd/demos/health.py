"""What one take shows by itself: its rate, its gaps, and signs that something went wrong."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from dab_lfd.demos.take import Take
from dab_lfd.robot.signals import interpolate
from dab_lfd.robot.trajectory import Trajectory
from dab_lfd.task import Task

_GAP = 0.1
"""s. A shorter hole, or one of under five periods, is bridged without harm."""
STILL = 0.02
"""rad."""
_LEAP, _LEAP_SPEED = 0.2, 15.0
"""rad between two joint states, and rad/s: no guided arm does both."""
_BLANK = 2.0
"""Grey levels of standard deviation."""


@dataclass(frozen=True)
class Health:
    """Of a take's joint states and picture."""

    duration: float
    """s."""
    samples: int
    rate: float
    """Hz."""
    largest_gap: float
    """s."""
    flags: tuple[str, ...]

    @classmethod
    def of(cls, take: Take, task: Task) -> Self:
        """Examine a take."""
        motion, image = take.motion, take.scene.image
        periods = np.diff(motion.time)
        steps = np.abs(np.diff(motion.position, axis=0)).max(axis=1)
        gap = float(periods.max())
        signs = {
            f"a gap of {gap:.2f} s": gap > max(_GAP, 5 * np.median(periods)),
            "the arm barely moves": np.ptp(motion.position, axis=0).max() < STILL,
            "it stops in mid-motion": _stops_early(motion),
            "a joint leaps": ((steps > _LEAP) & (steps > _LEAP_SPEED * periods)).any(),
            "the efforts are all zero": task.effort != "none" and not motion.effort.any(),
            "the picture is blank": image is not None and image[::8, ::8].std() < _BLANK,
            "no camera calibration": task.topics.camera_info and not take.scene.intrinsics,
        }
        flags = tuple(flag for flag, seen in signs.items() if seen)
        return cls(motion.duration, len(motion.time), len(periods) / motion.duration, gap, flags)

    def __str__(self) -> str:
        return (
            f"{self.duration:.1f} s, {self.samples} joint states at {self.rate:.0f} Hz, "
            f"largest gap {1000 * self.largest_gap:.0f} ms"
        )


def _stops_early(motion: Trajectory) -> bool:
    """Whether the arm still has much of its top speed in the last tenth of a second."""
    time = motion.duration - np.arange(0, motion.duration + 0.1, 0.1)
    steps = np.linalg.norm(np.diff(interpolate(time, motion.time, motion.position), axis=0), axis=1)
    return bool(steps[0] > max(0.4 * steps.max(), STILL))
