"""Raibert and Craig's hybrid law: force along the surface's normal, position in all else."""

import math
from dataclasses import dataclass

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.control.feedback import State
from dab_lfd.control.free_arm import FreeArm
from dab_lfd.robot.arm import Arm

_LATENCY = 0.012  # s that are allowed for from a reading to its torque, beside the period
_SHORTEST_DELAY = 0.02  # s: stiffer gains would add nothing but risk on a slow link.
_DAMPING_PER_DELAY = 0.55  # Stable on an arm of half the URDF's inertia, with a margin.
_DAMPING_RATIO = 0.75
_INTEGRAL = 0.2  # of the natural frequency
_LARGEST_INTEGRAL = 0.15  # of a joint's effort limit
_GENTLE = 0.55  # of the gains
_RINGING = 0.003  # J in quick wavering about the reference
_RINGING_LAG = 0.05  # s
_NOISE = 0.1  # of the motion's own energy
_RECOVERY = 0.05  # 1/s
_BACK_OFF = 2.0  # 1/s
_NUDGE = 0.45  # of the friction
_NUDGE_TIME = 2.0  # s
_DOUBT = 0.7  # of the friction: how far it may be off from that of the takes
_REFERENCE = 30.0  # rad/s of the filter that makes any target a smooth motion
_CREEP = 0.02  # m/s: any slow descent has the same dry friction.
_SOFTEST = 1000.0  # N/m: the contact for which the normal is damped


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
    """Gains are the URDF's inertia times a frequency that the rate of the feedback allows."""

    def __init__(self, free: FreeArm, state: State) -> None:
        self._free, self._limit = free, free.arm.limits.effort
        self._largest_integral = _LARGEST_INTEGRAL * self._limit
        self._expected = free.residue(state.q)
        self._extra = np.zeros_like(state.q)
        self._rubbing = 1.0
        self._share, self._slow_error = 1.0, np.zeros_like(state.q)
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
        mass, normal = state.geometry.mass, state.geometry.to_joints[:, 2]
        firmness = _GENTLE if goal.gentle else self._calm(state, goal)
        damping = _DAMPING_PER_DELAY / max(_LATENCY + state.delay, _SHORTEST_DELAY)
        frequency = damping / (2 * _DAMPING_RATIO)
        acceleration = self._follow(goal.position, state.dt)
        error = self.reference - state.q
        spring = firmness * frequency**2 * error
        wanted = acceleration + spring + firmness * damping * (self.reference_speed - state.speed)
        speed = self.reference_speed
        dry = self._free.dry_friction(speed)
        nudge: Array | float = 0.0

        if share := goal.selection:
            # The selection matrix, orthogonal in the arm's inertia: what is left of the position
            # law does no work along the normal, so it cannot add to the force.
            momentum = mass @ normal
            inertia = momentum @ normal + 1e-9
            along = momentum / inertia
            resistance = min(2 * _DAMPING_RATIO * math.sqrt(_SOFTEST / inertia), damping)
            normal_law = resistance * (-goal.sinking - along @ state.speed)
            wanted = wanted + share * (normal_law - along @ wanted) * normal
            descending = self._rubbing * self._free.dry_friction(-_CREEP * normal)
            dry = dry + share * (goal.friction * descending - dry)
            speed = speed - share * (speed + goal.sinking * normal)
        elif not goal.gentle:
            # A light joint's spring is too weak for its friction. This one is stiff, but cannot
            # make the joint ring, as it never gives more than friction takes away.
            nudge = _NUDGE * self._free.dry_friction(error / _NUDGE_TIME)
            integral = self.integral + mass @ spring * (_INTEGRAL * frequency * state.dt)
            largest = self._largest_integral
            self.integral = np.minimum(np.maximum(integral, -largest), largest)

        self._expected = self._free.residue(state.q) + dry + self._free.viscous_friction(speed)
        carrying = self._expected + self._free.unreported(state.q)
        torque = carrying + self.integral + nudge + mass @ wanted - goal.force * state.jacobian[2]
        torque = np.minimum(np.maximum(torque, -self._limit), self._limit)
        self._extra = torque - carrying
        return Command(torque, self.reference, force=goal.force)

    def _calm(self, state: State, goal: Goal) -> float:
        """The share of the gains to use: less once the arm rings, as on a slower link."""
        error = self.reference_speed - state.speed
        self._slow_error = self._slow_error + state.share(_RINGING_LAG) * (error - self._slow_error)
        ringing = error - self._slow_error
        mass, speed = state.geometry.mass, self.reference_speed
        # Stamps that jitter make noise in proportion to the speed.
        excess = (ringing @ mass @ ringing - _NOISE * speed @ mass @ speed) / 2
        change = -_BACK_OFF if excess > _RINGING and not goal.selection else _RECOVERY
        self._share = min(max(self._share + change * state.dt, _GENTLE), 1.0)
        return self._share

    def _follow(self, target: Array, dt: float) -> Array:
        """Move the reference after `target`, critically damped. Returns its acceleration."""
        middle, self._target = (self._target + target) / 2, target
        error, speed = self.reference - middle, self.reference_speed
        drift, decay = (speed + _REFERENCE * error) * dt, math.exp(-_REFERENCE * dt)
        self.reference = middle + (error + drift) * decay
        self.reference_speed = (speed - _REFERENCE * drift) * decay
        return (self.reference_speed - speed) / dt
