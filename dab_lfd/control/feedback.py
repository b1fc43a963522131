"""From joint states as they arrive to what a control law needs: speeds, whole turns, geometry."""

import math
from dataclasses import dataclass

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.robot.arm import Arm

_LONGEST_STEP = 0.05  # s: a motion waits out a gap in the feedback instead of leaping over it.
_SPEED_LAG = 0.006  # s over which speeds are taken from positions, where the robot reports none
_RENEW_AFTER = 0.01  # rad of any joint
_TURN = 0.3  # m that a radian of the tool's turning counts for
_JUMP = 0.1  # rad beyond what a joint could have moved
_FASTEST_JOINT = 10.0  # rad/s


@dataclass(frozen=True, eq=False)
class Geometry:
    """The arm about one pose."""

    q: Array
    mass: Array
    """(joints, joints) kg·m²."""
    to_force: Array
    """(3, joints): from torques to the force at the tool that explains them best."""
    to_joints: Array
    """(joints, 3): from a shift of the tool, without turning, to the joints' motion."""

    @classmethod
    def of(cls, arm: Arm, q: Array) -> "Geometry":
        jacobian = arm.jacobian(q)
        linear = jacobian[:3]
        to_force = np.linalg.solve(linear @ linear.T + 1e-4 * np.eye(3), linear)
        return cls(q, arm.mass(q), to_force, invert(jacobian)[:, :3])


def invert(jacobian: Array) -> Array:
    """(joints, 6): the least joint motion for a tool motion, damped near singularities."""
    weights = np.array([1, 1, 1, _TURN, _TURN, _TURN])
    weighted = jacobian * weights[:, None]
    return np.linalg.solve(weighted @ weighted.T + 2e-5 * np.eye(6), weighted).T * weights


@dataclass(frozen=True, eq=False)
class State:
    """The arm at one joint state. Vectors are in the base frame."""

    dt: float
    """s since the state before."""
    period: float
    """s between states, of late."""
    q: Array
    """(joints,) rad, free of jumps by whole turns."""
    speed: Array
    """(joints,) rad/s."""
    effort: Array | None
    """(joints,) N·m, if the robot reports them."""
    pose: Array
    """(4, 4) of the tool."""
    jacobian: Array
    """(3, joints): the tool's velocity for unit joint speeds."""
    geometry: Geometry
    jumped: bool
    """Whether a joint is farther from its last position than it can have moved."""

    @property
    def height(self) -> float:
        """Of the tool; m."""
        return float(self.pose[2, 3])


class Feedback:
    """Turns each reading of the joints into a `State`."""

    def __init__(self, arm: Arm) -> None:
        self.arm = arm
        self.state: State | None = None
        self._endless = 2 * np.pi * arm.limits.continuous
        self._trailing = np.zeros(len(arm.task.joints))

    def read(self, dt: float, q: Array, speed: Array | None, effort: Array | None) -> State:
        """Take in a reading that was made `dt` s after the last."""
        last = self.state
        jumped = False
        if last is not None:
            q = q - self._endless * np.rint((q - last.q) / (2 * np.pi))
            jumped = bool(np.abs(q - last.q).max() > _JUMP + _FASTEST_JOINT * dt)
        if last is None or jumped:
            self._trailing = q
        derived = (q - self._trailing) * (-math.expm1(-dt / _SPEED_LAG) / dt)
        self._trailing = self._trailing + derived * dt
        # A driver that measures no speeds may fill in zeros, which would leave the arm undamped.
        if speed is None or not speed.any():
            speed = derived
        dt = min(dt, _LONGEST_STEP)
        period = last.period + 0.05 * (dt - last.period) if last else 0.01
        if last is None or np.abs(q - last.geometry.q).max() > _RENEW_AFTER:
            geometry = Geometry.of(self.arm, q)
        else:
            geometry = last.geometry
        pose, jacobian = self.arm.pose(q), self.arm.jacobian(q)[:3]
        self.state = State(dt, period, q, speed, effort, pose, jacobian, geometry, jumped)
        return self.state
