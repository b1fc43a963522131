"""How hard a take presses over time."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.learning.reduction import STEP
from dab_lfd.robot.arm import Arm
from dab_lfd.robot.efforts import EffortModel, heights, near_surface
from dab_lfd.robot.press import Press, find_press
from dab_lfd.robot.signals import interpolate, smooth
from dab_lfd.robot.trajectory import Trajectory


@dataclass(frozen=True, eq=False)
class Load:
    """The part of a take's efforts that contact explains: `force` × `lever`."""

    force: Array
    """(T,) N, or N·m if the task has no URDF."""
    lever: Array
    """(joints,): each joint's effort for a unit of `force`."""
    press: Press | None

    @classmethod
    def at_tool(cls, motion: Trajectory, arm: Arm, efforts: EffortModel) -> Self:
        """The downward force that explains what `efforts` of free motion do not."""
        height = heights(arm, motion)
        force = efforts.force(arm, motion) * near_surface(height)
        lever = -arm.jacobian(motion.position[height.argmin()])[2]
        return cls(force, lever, _still(motion, force))

    @classmethod
    def at_joints(cls, motion: Trajectory) -> Self:
        """With no Jacobian, the load is the efforts' largest excursion from their two ends."""
        effort = smooth(motion.effort, 0.1 / STEP)
        baseline = interpolate(motion.time, motion.time[[0, -1]], effort[[0, -1]])
        peak = max(effort - baseline, key=lambda excursion: excursion @ excursion)
        lever = peak / (np.linalg.norm(peak) + 1e-12)
        force = (motion.effort - baseline) @ lever
        return cls(force, lever, _still(motion, force))


def _still(motion: Trajectory, force: Array) -> Press | None:
    """The press in `force`, unless the arm travels meanwhile: that is inertia, or a wipe."""
    press = find_press(motion.time, force)
    if press is None:
        return None
    during = interpolate(np.linspace(press.plateau, press.release, 5), motion.time, motion.position)
    travel = np.linalg.norm(np.ptp(during, axis=0)) / max(press.release - press.plateau, 0.2)
    return press if travel < 0.2 else None  # rad/s
