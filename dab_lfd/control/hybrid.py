"""Raibert and Craig's hybrid law: force along the surface's normal, position in all else."""

import math
from dataclasses import dataclass

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.control.feedback import State
from dab_lfd.control.free_arm import FreeArm
from dab_lfd.control.gains import DAMPING_RATIO, GENTLE, Firmness, damping_and_frequency
from dab_lfd.robot.arm import Arm

_REFERENCE = 30.0  # rad/s of the filter that makes any target a smooth motion
_INTEGRAL = 0.2  # of the natural frequency
_LARGEST_INTEGRAL = 0.15  # of a joint's effort limit
_NUDGE = 0.45  # of the friction
_NUDGE_TIME = 2.0  # s: the nudge is full from an error of 0.01 rad.
_DOUBT = 0.7  # of the friction: how far it may be off from that of the takes
_CREEP = 0.02  # m/s: any slow descent has the same dry friction.
_SPONGE = 1000.0  # N/m: the contact for which the normal is damped


@dataclass(frozen=True, eq=False)
class Goal:
    """What is asked of the arm at one moment."""

    position: Array
    """(joints,) rad."""
    force: float = 0.0
    """N, pressing down."""
    selection: float = 0.0
    """How far the normal is under force control, from 0 to 1."""
    sinking: float = 0.0
    """m/s at which the tool should go down as the force changes."""
    friction: float = 0.0
    """The share of dry friction to overcome under force control: 1 downwards, -1 upwards."""
    gentle: bool = False
    """Whether to be soft and to let errors be, as in a hold."""


@dataclass(frozen=True, eq=False)
class Command:
    """One wish in the terms of each output: `torque`, or `position` with or without `force`."""

    torque: Array
    """(joints,) N·m."""
    position: Array
    """(joints,) rad."""
    pose: Array | None = None
    """(4, 4): the tool's target, where `position` does not give it."""
    force: float = 0.0
    """N, pressing down."""

    def target(self, arm: Arm, offset: bool) -> Array:
        """(4, 4), for a Cartesian controller. One that takes no force gets it as an `offset`."""
        pose = arm.pose(self.position) if self.pose is None else self.pose.copy()
        if offset:
            pose[2, 3] -= self.force / arm.task.control.stiffness
        return pose


class Hybrid:
    """Works in joint accelerations, which the URDF's inertia turns into torques."""

    def __init__(self, free: FreeArm, state: State) -> None:
        self._free, self._limit = free, free.arm.limits.effort
        self._largest_integral = _LARGEST_INTEGRAL * self._limit
        self._expected = free.residue(state.q)
        self._extra = np.zeros_like(state.q)
        self._rubbing = 1.0
        self._firmness = Firmness(state)
        self.restart(state)

    def restart(self, state: State) -> None:
        """Let go of every error, and go on from where the arm is."""
        self.reference = self._target = state.q
        self.reference_speed = state.speed
        self.integral = np.zeros_like(state.q)

    def rebalance(self, state: State, tare: Array) -> Array:
        """Learn from the `tare` (joints,) N·m that the descent needed, and return what lasts.

        It may tell of a heavier tool, which will still be there on the plateau, or of more
        friction, which will not. What friction can explain is put down to friction.
        """
        doubt, down = _DOUBT * self._free.friction, -state.geometry.to_joints[:, 2]
        rubbing = np.clip(tare, -doubt, doubt)
        # A tenth more, since a joint that barely moves shows less than its full friction.
        self._rubbing = 1.1 + down @ rubbing / (np.abs(down) @ self._free.friction + 1e-9)
        self.integral = tare - rubbing
        return self.integral

    def unexplained(self, state: State) -> Array:
        """(joints,) N·m that the motors gave since the last step, beyond gravity and friction."""
        if self._free.arm.task.control.output == "torque":
            return self._extra
        return np.zeros_like(state.q) if state.effort is None else state.effort - self._expected

    def step(self, state: State, goal: Goal) -> Command:
        """The command for this state."""
        free, mass, firmness = self._free, state.geometry.mass, GENTLE
        if not goal.gentle:
            firmness = self._firmness.update(state, self.reference_speed, goal.selection > 0)
        damping, frequency = damping_and_frequency(state)
        acceleration = self._follow(goal.position, state.dt)
        error, speed = self.reference - state.q, self.reference_speed
        spring = firmness * frequency**2 * error
        wanted = acceleration + spring + firmness * damping * (speed - state.speed)
        friction = free.dry_friction(speed) + free.viscous_friction(speed)
        nudge: Array | float = 0.0

        if goal.selection:
            wanted = wanted + goal.selection * _release_normal(state, goal, wanted, damping)
            friction = friction + goal.selection * (self._pressing_friction(state, goal) - friction)
        elif not goal.gentle:
            # A light joint's spring is too weak for its friction. This one is stiff, but cannot
            # make the joint ring, as it never gives more than friction takes away.
            nudge = _NUDGE * free.dry_friction(error / _NUDGE_TIME)
            integral = self.integral + mass @ spring * (_INTEGRAL * frequency * state.dt)
            self.integral = integral.clip(-self._largest_integral, self._largest_integral)

        self._expected = free.residue(state.q) + friction
        carrying = self._expected + free.unreported(state.q)
        torque = carrying + self.integral + nudge + mass @ wanted - goal.force * state.jacobian[2]
        torque = torque.clip(-self._limit, self._limit)
        self._extra = torque - carrying
        return Command(torque, self.reference, force=goal.force)

    def _pressing_friction(self, state: State, goal: Goal) -> Array:
        down = -state.geometry.to_joints[:, 2]
        dry = self._rubbing * self._free.dry_friction(_CREEP * down)
        return goal.friction * dry + self._free.viscous_friction(goal.sinking * down)

    def _follow(self, target: Array, dt: float) -> Array:
        """Move the reference after `target`, critically damped. Returns its acceleration."""
        middle, self._target = (self._target + target) / 2, target
        error, speed = self.reference - middle, self.reference_speed
        drift, decay = (speed + _REFERENCE * error) * dt, math.exp(-_REFERENCE * dt)
        self.reference = middle + (error + drift) * decay
        self.reference_speed = (speed - _REFERENCE * drift) * decay
        return (self.reference_speed - speed) / dt


def _release_normal(state: State, goal: Goal, wanted: Array, damping: float) -> Array:
    """What to add to the accelerations `wanted`, so that along the normal only damping is left.

    This is the selection matrix, made orthogonal in the arm's inertia: the rest of the position
    law then does no work along the normal, and so cannot add to the force.
    """
    normal = state.geometry.to_joints[:, 2]
    momentum = state.geometry.mass @ normal
    inertia = momentum @ normal + 1e-9
    along = momentum / inertia
    resistance = min(2 * DAMPING_RATIO * math.sqrt(_SPONGE / inertia), damping)
    return (resistance * (-goal.sinking - along @ state.speed) - along @ wanted) * normal
