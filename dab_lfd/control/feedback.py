"""From joint states as they arrive to what a control law needs: speeds, whole turns, geometry."""

import math
from dataclasses import dataclass

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.robot.arm import Arm
from dab_lfd.robot.ik import shifts

_LONGEST_STEP = 0.05  # s: a motion waits out a gap in the feedback instead of leaping over it.
_SPEED_LAG = 0.006, 0.018  # s over which speeds are taken from positions, the more if stamps jitter
_RENEW_AFTER = 0.01  # rad of any joint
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
        return cls(q, arm.mass(q), to_force, shifts(jacobian[None])[0])


@dataclass(frozen=True, eq=False)
class State:
    """The arm at one joint state. Vectors are in the base frame."""

    dt: float
    """s since the state before."""
    period: float
    """s between states, of late."""
    delay: float
    """s that the period and the estimate of the speeds add to the loop."""
    q: Array
    """(joints,) rad, free of jumps by whole turns."""
    speed: Array
    """(joints,) rad/s."""
    estimated: bool
    """Whether `speed` comes from the positions, and so has their noise and the stamps'."""
    effort: Array | None
    """(joints,) N·m, if the robot reports them."""
    pose: Array
    """(4, 4) of the tool."""
    jacobian: Array
    """(3, joints): the tool's velocity for unit joint speeds."""
    geometry: Geometry
    jumped: bool
    """Whether a joint is farther from its last position than it can have moved."""

    def share(self, lag: float) -> float:
        """How far a first-order filter of `lag` s moves towards its input at this state."""
        return -math.expm1(-self.dt / lag)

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
        self._jitter = 0.0

    def read(self, dt: float, q: Array, speed: Array | None, effort: Array | None) -> State:
        """Take in a reading that was made `dt` s after the last."""
        last = self.state
        jumped = False
        if last is not None:
            q = q - self._endless * np.rint((q - last.q) / (2 * np.pi))
            jumped = bool(np.abs(q - last.q).max() > _JUMP + _FASTEST_JOINT * dt)
        if last is None or jumped:
            self._trailing = q
        lag = min(_SPEED_LAG[0] + 5 * self._jitter, _SPEED_LAG[1])
        derived = (q - self._trailing) * (-math.expm1(-dt / lag) / dt)
        self._trailing = self._trailing + derived * dt
        # A driver that measures no speeds may fill in zeros, which would leave the arm undamped.
        if speed is None or not speed.any():
            speed = derived
        estimated = speed is derived
        dt = min(dt, _LONGEST_STEP)
        period = last.period + 0.05 * (dt - last.period) if last else 0.01
        self._jitter += 0.02 * (abs(dt - period) - self._jitter)
        delay = period + estimated * max(period / 2, lag)
        if last is None or np.abs(q - last.geometry.q).max() > _RENEW_AFTER:
            geometry = Geometry.of(self.arm, q)
        else:
            geometry = last.geometry
        pose, jacobian = self.arm.pose(q), self.arm.jacobian(q)[:3]
        self.state = State(
            dt, period, delay, q, speed, estimated, effort, pose, jacobian, geometry, jumped
        )
        return self.state
