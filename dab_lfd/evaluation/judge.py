"""What a motion does, read from its joints alone and with none of the model's code."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from dab_lfd.arrays import Array
from dab_lfd.demos.take import Take
from dab_lfd.robot.arm import Arm
from dab_lfd.robot.signals import interpolate
from dab_lfd.robot.trajectory import Trajectory
from dab_lfd.sim.factors import measure
from dab_lfd.task import Task

_STEP = 0.02  # s between the force's samples
_STRIDE = 5  # of those steps between the kinematics' samples
_TOUCHING = 0.03  # m above its lowest point, within which the tool may be in contact
_HOVERING = 0.10  # m above it, up to which the lowest point's Jacobian still serves
_SLIDING = 0.01  # rad/s


@dataclass(frozen=True, eq=False)
class Reading:
    """The judge's view of one motion."""

    values: dict[str, Array]
    """By measure, each (size,): a press's five factors, then path, effort range and duration."""
    joints: Array
    """The joints' way as one vector; rad."""
    lowest: float
    """m: the tool's least height; NaN if the task has no URDF."""


class Judge:
    """Reads takes and samples alike. Places are in the base frame."""

    def __init__(self, task: Task, takes: Sequence[Take], presses: bool) -> None:
        """The takes teach it which share of the efforts is not contact."""
        self.arm = Arm(task) if task.robot else None
        self.gauges_force = bool(presses and self.arm and task.effort != "none")
        if self.arm and self.gauges_force:
            self._free = _calibrate(
                [_Descent(self.arm.at(take.scene.posture), take.motion) for take in takes]
            )

    def read(self, motions: Sequence[Trajectory], posture: Mapping[str, float]) -> list[Reading]:
        """Read motions that were made with the other joints at `posture`."""
        arm = self.arm and self.arm.at(posture)
        return [self._read(motion, arm) for motion in motions]

    def force(self, motion: Trajectory, posture: Mapping[str, float]) -> tuple[Array, Array]:
        """Times, (T,) s, and the force with which the tool presses down, (T,) N."""
        if not (self.arm and self.gauges_force):
            return motion.time, np.zeros_like(motion.time)
        descent = _Descent(self.arm.at(posture), motion)
        return descent.time, descent.force(self._free)

    def _read(self, motion: Trajectory, arm: Arm | None) -> Reading:
        joints = _outline(motion.position)
        values = {
            "path": joints,
            "effort range": np.ptp(motion.effort, axis=0),
            "duration": np.array([motion.duration]),
        }
        if arm is None:
            return Reading(values, joints, np.nan)
        descent = _Descent(arm, motion)
        values["path"] = _outline(descent.path)
        if self.gauges_force:
            factors = measure(descent.time, descent.force(self._free), descent.path, np.zeros(3))
            values = {name: np.array([value]) for name, value in (factors or {}).items()} | values
        return Reading(values, joints, float(descent.path[:, 2].min()))


def _outline(points: Array) -> Array:
    """32 of `points` (T, size), evenly spaced along their way so that pauses do not count."""
    travelled = np.cumsum(np.linalg.norm(np.diff(points, axis=0, prepend=points[:1]), axis=1))
    return interpolate(np.linspace(0, travelled[-1], 32), travelled, points).ravel()


class _Descent:
    """A motion's efforts as a vertical force, as the Jacobian at its lowest point converts them."""

    def __init__(self, arm: Arm, motion: Trajectory) -> None:
        self._arm = arm
        self.time = np.arange(0, motion.duration + _STRIDE * _STEP, _STEP)
        both = interpolate(self.time, motion.time, np.hstack([motion.position, motion.effort]))
        self._position, self._effort = np.hsplit(both, 2)
        knots = arm.path(self._position[::_STRIDE])
        self.path = interpolate(self.time, self.time[::_STRIDE], knots)
        self.clearance = self.path[:, 2] - self.path[:, 2].min()

    def terms(self) -> tuple[Array, Array, Array]:
        """The apparent force, (T,) N; the (T, terms) that make it up where nothing touches, dry
        friction first; and the (T,) N that each N·m of it could hide in the joints that stick.
        """
        arm, position = self._arm, self._position
        lowest = position[self.clearance.argmin()]
        downward = -np.linalg.pinv(arm.jacobian(lowest)[:3], rcond=1e-2)[:, 2]
        near = np.flatnonzero(self.clearance < _HOVERING)
        knots = np.linspace(near[0], near[-1], len(near) // _STRIDE + 2).astype(int)
        speed = np.gradient(ndimage.gaussian_filter1d(position, 1, axis=0), _STEP, axis=0)
        sliding = np.tanh(speed / _SLIDING)
        terms = [
            sliding @ downward,
            speed @ downward,
            np.gradient(speed, _STEP, axis=0) @ (arm.mass(lowest) @ downward),
            np.interp(self.time, self.time[knots], arm.gravity(position[knots]) @ downward),
            self.path,
            np.ones_like(self.time),
        ]
        return self._effort @ downward, np.column_stack(terms), (1 - abs(sliding)) @ abs(downward)

    def force(self, free: Array) -> Array:
        """(T,) N in the one unbroken stretch of contact that bears the most, and 0 outside it."""
        apparent, terms, sticking = self.terms()
        force = ndimage.gaussian_filter1d(apparent - terms @ free, 1.5)
        force = _behind_stiction(force, max(free[0], 0) * sticking) * (self.clearance < _TOUCHING)
        stretches, _ = ndimage.label(force > max(0.05 * force.max(), 0))
        return force * (stretches == np.bincount(stretches, force * (stretches > 0)).argmax())


def _behind_stiction(force: Array, friction: Array) -> Array:
    """While joints stick, the efforts may wander across twice their `friction` to no effect.

    The sponge's force stays until they leave that band. It lies mostly below, because joints
    creep while they are loaded and some of their friction has been subtracted already.
    """
    held, result = 0.0, []
    for value, band in zip(force.tolist(), friction.tolist(), strict=True):
        held = min(max(held, value - 0.5 * band), value + 1.5 * band)
        result.append(held)
    return np.array(result)


def _calibrate(descents: Sequence[_Descent]) -> Array:
    """Weigh gravity, friction, damping and inertia by the moments just above the surface."""
    hovering = np.concatenate(
        [(each.clearance > _TOUCHING) & (each.clearance < _HOVERING) for each in descents]
    )
    apparent, terms, _ = map(np.concatenate, zip(*(each.terms() for each in descents), strict=True))
    return np.linalg.lstsq(terms[hovering], apparent[hovering], rcond=None)[0]
