"""What the efforts are when the arm touches nothing, and so what force the rest must be."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.robot.arm import Arm
from dab_lfd.robot.signals import interpolate, smooth
from dab_lfd.robot.trajectory import Trajectory

CLEARANCE = 0.05
"""m above a motion's lowest point, beyond which the tool is taken to touch nothing."""
_SLIDING = 0.02  # rad/s at which a joint's dry friction has mostly built up
_GEOMETRY_STEP = 0.08  # s; the Jacobian and gravity change slowly enough to interpolate


@dataclass(frozen=True, eq=False)
class EffortModel:
    """The efforts of free motion, fitted to takes. Each field is (joints,) unless it says more.

    Nothing is assumed about gravity: a counterbalanced arm gets a `gravity` share near zero, and
    one whose motors carry it a share near one.
    """

    offset: Array
    """N·m."""
    posture: Array
    """(joints, 2 × joints) N·m for the sine and the cosine of each joint."""
    gravity: Array
    """The share of the URDF's gravity torque that the efforts hold."""
    friction: Array
    """Dry friction; N·m."""
    damping: Array
    """N·m·s/rad."""
    inertia: Array
    """The share of the URDF's inertial torque that the efforts hold."""

    @classmethod
    def fit(cls, arm: Arm, motions: Sequence[Trajectory]) -> Self:
        """Ridge regression over the moments at which the tool is clear of the surface."""
        terms, efforts, weights = [], [], []
        for motion in motions:
            height = heights(arm, motion)
            clear = height - height.min() > min(CLEARANCE, np.ptp(height) / 2)
            terms.append(_terms(arm, motion))
            efforts.append(motion.effort)
            weights.append(np.where(clear, 1.0, 1e-4))
        x, y, weight = np.concatenate(terms), np.concatenate(efforts), np.concatenate(weights)
        weighted = (x * (weight / weight.sum())[:, None, None]).transpose(1, 2, 0)
        # Posture terms are held back most, since they are what could extrapolate badly.
        ridge = np.diag([1e-9, 1e-6, 1e-5, 1e-5, 1e-5, *[1e-4] * (x.shape[2] - 5)])
        fitted = np.linalg.solve(weighted @ x.transpose(1, 0, 2) + ridge, weighted @ y.T[..., None])
        offset, gravity, friction, damping, inertia = fitted[:, :5, 0].T
        return cls(offset, fitted[:, 5:, 0], gravity, friction, damping, inertia)

    def residue(self, arm: Arm, q: Array) -> Array:
        """N·m that the joint states report while the arm hangs still at `q` (..., joints)."""
        return self.offset + _harmonics(q) @ self.posture.T + self.gravity * arm.gravity(q)

    def free(self, arm: Arm, motion: Trajectory) -> Array:
        """(T, joints) N·m that the joint states would report if the motion touched nothing."""
        scales = [self.offset, self.gravity, self.friction, self.damping, self.inertia]
        return (_terms(arm, motion) * np.column_stack([*scales, self.posture])).sum(axis=2)

    def force(self, arm: Arm, motion: Trajectory) -> Array:
        """(T,) N with which the tool presses down: F of the least-squares τ - τ_free = JᵀF."""
        time, positions = _coarse(motion)
        jacobians = arm.jacobian(positions)[:, :3]
        # Damped, so that a stretched-out arm does not turn noise into force.
        gram = jacobians @ jacobians.transpose(0, 2, 1) + 1e-5 * np.eye(3)
        downward = -np.linalg.solve(gram, jacobians)[:, 2]
        excess = motion.effort - self.free(arm, motion)
        return (interpolate(motion.time, time, downward) * excess).sum(axis=1)


def near_surface(height: Array) -> Array:
    """(T,) booleans: where a tool at `height` (T,) m is low enough that it may touch."""
    return height < height.min() + CLEARANCE


def heights(arm: Arm, motion: Trajectory) -> Array:
    """(T,) m: the tool's height, to about a millimetre."""
    time, positions = _coarse(motion)
    return np.interp(motion.time, time, arm.path(positions)[:, 2])


def _coarse(motion: Trajectory) -> tuple[Array, Array]:
    time = np.linspace(0, motion.duration, round(motion.duration / _GEOMETRY_STEP) + 2)
    return time, interpolate(time, motion.time, motion.position)


def _harmonics(q: Array) -> Array:
    return np.concatenate([np.sin(q), np.cos(q)], axis=-1)


def _terms(arm: Arm, motion: Trajectory) -> Array:
    """(T, joints, 5 + 2 × joints): what each joint's free effort is a weighted sum of."""
    time, positions = _coarse(motion)
    gravity = interpolate(motion.time, time, arm.gravity(positions))
    blur = 0.025 * len(motion.time) / motion.duration
    speed = np.gradient(smooth(motion.position, blur), motion.time, axis=0)
    inertial = np.gradient(speed, motion.time, axis=0) @ arm.mass(positions[len(time) // 2])
    own = np.stack([np.ones_like(speed), gravity, np.tanh(speed / _SLIDING), speed, inertial], 2)
    shared = np.repeat(_harmonics(motion.position)[:, None], len(arm.task.joints), axis=1)
    return np.concatenate([own, shared], axis=2)
