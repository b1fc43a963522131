"""How hard a take presses over time."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.learning.reduction import STEP
from dab_lfd.robot.arm import Arm
from dab_lfd.robot.efforts import CLEARANCE, EffortModel, heights, near_surface
from dab_lfd.robot.press import Press, find_press
from dab_lfd.robot.signals import interpolate, smooth
from dab_lfd.robot.trajectory import Trajectory

_LETTING_GO = 0.3  # s in which a press that outlasts its recording is taken to end


@dataclass(frozen=True, eq=False)
class Load:
    """The part of a take's efforts that contact explains: the force of `press` × `lever`."""

    press: Press | None
    """In N, or N·m if the task has no URDF."""
    lever: Array
    """(joints,): each joint's effort for a unit of force."""
    tare: float = 0.0
    """The force that this take's efforts show where nothing touches, as sensors drift."""

    @classmethod
    def at_tool(cls, motion: Trajectory, arm: Arm, efforts: EffortModel) -> Self:
        """The downward force that explains what `efforts` of free motion do not."""
        height, force = heights(arm, motion), efforts.force(arm, motion)
        near = near_surface(height)
        hovering = ~near & (height < height.min() + 2 * CLEARANCE)
        tare = float(np.median(force[hovering])) if hovering.any() else 0.0
        press = _still(motion, (force - tare) * near)
        # The lowest point would not do: it may be where the tool lay before the take.
        moment = (press.plateau + press.release) / 2 if press else 0.0
        (position,) = interpolate(np.array([moment]), motion.time, motion.position)
        return cls(press, -arm.jacobian(position)[2], tare)

    @classmethod
    def at_joints(cls, motion: Trajectory) -> Self:
        """With no Jacobian, the load is the efforts' largest excursion from their two ends."""
        effort = smooth(motion.effort, 0.1 / STEP)
        baseline = interpolate(motion.time, motion.time[[0, -1]], effort[[0, -1]])
        peak = max(effort - baseline, key=lambda excursion: excursion @ excursion)
        lever = peak / (np.linalg.norm(peak) + 1e-12)
        force = (motion.effort - baseline) @ lever
        return cls(_still(motion, force), lever)


def _still(motion: Trajectory, force: Array) -> Press | None:
    """The press in `force`, unless the arm travels meanwhile: that is inertia, or a wipe."""
    steps = round(_LETTING_GO / STEP)
    ends = -_LETTING_GO, motion.duration + _LETTING_GO
    time = np.pad(motion.time, steps, "linear_ramp", end_values=ends)
    press = find_press(time, np.pad(force, steps, "linear_ramp"))
    if press is None:
        return None
    during = interpolate(np.linspace(press.plateau, press.release, 5), motion.time, motion.position)
    travel = np.linalg.norm(np.ptp(during, axis=0)) / max(press.release - press.plateau, 0.2)
    return press if travel < 0.2 else None  # rad/s
