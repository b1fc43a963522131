"""The way from where the arm stands to a sample's first pose: straight in joint space, and slow."""

import math

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.control.checks import distance_outside
from dab_lfd.errors import SafetyError
from dab_lfd.robot.arm import Arm

_SPEED = 0.3  # m/s at the tool
_ACCELERATION = 1.0  # m/s²
_JOINT_SPEED = 1.0  # rad/s
_PEAK_SPEED, _PEAK_ACCELERATION = 1.5, 6.0  # of `glide` over a unit of way and of time
_SHORTEST = 0.2  # s
_TOLERANCE = 0.01  # m
_STEPS = 19


def time_approach(arm: Arm, start: Array, end: Array, floor: float) -> float:
    """s for a glide between two poses. Between them, the tool may not dip below `floor` m."""
    path = arm.path(np.linspace(start, end, _STEPS + 1))
    outside, height = distance_outside(arm, path), path[:, 2]
    lowest = min(height[0], height[-1], floor)
    if outside.max() > outside[0] + _TOLERANCE or height.min() < lowest - _TOLERANCE:
        raise SafetyError(
            "Refused: on its way to the sample's first pose, the tool would leave "
            "limits.workspace or dip towards the surface. Move the arm nearer to where the "
            "takes began."
        )
    # As if the whole way were like its fastest part.
    length = _STEPS * np.linalg.norm(np.diff(path, axis=0), axis=1).max()
    joint_speed = np.minimum(_JOINT_SPEED, arm.limits.speed / 2)
    return max(
        _PEAK_SPEED * length / min(_SPEED, arm.task.limits.tool_speed),
        _PEAK_SPEED * (np.abs(end - start) / joint_speed).max(),
        math.sqrt(_PEAK_ACCELERATION * length / _ACCELERATION),
        _SHORTEST,
    )
