"""The torques that the arm needs while it touches nothing."""

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.robot.arm import Arm
from dab_lfd.robot.efforts import EffortModel

_SLIDING = 0.005  # rad/s at which dry friction is taken to be fully there


def resting_torque(arm: Arm, q: Array) -> Array:
    """(joints,) N·m under which the arm floats."""
    robot = arm.task.robot
    return np.zeros_like(q) if robot and robot.compensates_gravity else arm.gravity(q)


class FreeArm:
    """What the takes taught about residue and friction, or else what the URDF says."""

    def __init__(self, arm: Arm, efforts: EffortModel | None, familiar: Array) -> None:
        """`familiar` is a (joints,) pose like those of the takes; rad."""
        self.arm, self._efforts = arm, efforts
        none = np.zeros_like(familiar)
        self.friction = np.maximum(efforts.friction, 0) if efforts else none
        self._damping = np.maximum(efforts.damping, 0) if efforts else none
        # Commands and reported efforts need not agree on gravity: a real Panda carries itself,
        # yet its torque sensors report its weight. Replaying that would throw it upwards.
        weight = arm.gravity(familiar)
        reported = 2 * self.residue(familiar) @ weight > weight @ weight
        self._missing = int(resting_torque(arm, familiar).any()) - int(reported)

    def residue(self, q: Array) -> Array:
        """(joints,) N·m that the joint states report while the arm hangs still."""
        return self._efforts.residue(self.arm, q) if self._efforts else np.zeros_like(q)

    def unreported(self, q: Array) -> Array | float:
        """(joints,) N·m that a command needs beyond what the joint states report."""
        return self._missing * self.arm.gravity(q) if self._missing else 0.0

    def dry_friction(self, speed: Array) -> Array:
        """(joints,) N·m at `speed` rad/s."""
        return self.friction * np.minimum(np.maximum(speed / _SLIDING, -1), 1)

    def viscous_friction(self, speed: Array) -> Array:
        """(joints,) N·m at `speed` rad/s."""
        return self._damping * speed
