"""Cartesian impedance: a spring from the tool to a target, so pushing further presses harder."""

import numpy as np
import pinocchio as pin

from dab_lfd.arrays import Array
from dab_lfd.robot.arm import Arm

STIFFNESS = 800.0
"""N/m, as in the PR2's own Cartesian controller."""

_TURNING_STIFFNESS = 60.0  # N·m/rad
_POSTURE_STIFFNESS = 8.0  # N·m/rad
_DAMPING_RATIO = 0.7
# A mode that turns through more of its cycle in one control period rings when the arm is half
# as heavy as its URDF says and the torque comes a period late.
_PHASE_PER_PERIOD = 0.2  # rad
_FASTEST_MODE = 50.0  # rad/s: beyond this, belts and gears flex, however fast the loop runs.
_RETUNE_AFTER = 0.02  # rad of any joint


class Compliance:
    """The spring, its damping, and a weak pull towards a posture that leaves the tool alone.

    The spring and the arm's inertia make a set of modes. Each is damped by its own frequency,
    and one too fast for the control period, such as a light wrist's, is softened.
    """

    def __init__(self, arm: Arm, posture: Array, period: float) -> None:
        """`posture` is (joints,) rad, as a rule the arm's at the start; `period` is in s."""
        self._arm, self._posture = arm, posture.copy()
        self._fastest = min(_PHASE_PER_PERIOD / period, _FASTEST_MODE)
        self._spring = np.repeat([STIFFNESS, _TURNING_STIFFNESS], 3)
        self._floats = arm.task.robot is not None and arm.task.robot.compensates_gravity
        self._tune(posture)

    def torque(self, q: Array, speed: Array, target: Array) -> Array:
        """(joints,) N·m for positions `q` rad, `speed` rad/s, and a (4, 4) `target` pose."""
        if np.abs(q - self._tuned_at).max() > _RETUNE_AFTER:
            self._tune(q)
        wrench = self._spring * displacement(self._arm.pose(q), target)
        pull = wrench @ self._arm.jacobian(q) + self._posture_gain @ (self._posture - q)
        torque = self._softening @ pull - self._damping @ speed
        if not self._floats:
            torque += self._arm.gravity(q)
        limit = self._arm.limits.effort
        return np.minimum(np.maximum(torque, -limit), limit)

    def _tune(self, q: Array) -> None:
        jacobian = self._arm.jacobian(q)
        # Damped, so that near a singularity the posture takes over what the tool cannot hold.
        gram = jacobian @ jacobian.T + 1e-4 * np.eye(6)
        moves_tool = jacobian.T @ np.linalg.solve(gram, jacobian)
        self._posture_gain = _POSTURE_STIFFNESS * (np.eye(len(q)) - moves_tool)
        stiffness = jacobian.T * self._spring @ jacobian + self._posture_gain

        root = np.linalg.cholesky(self._arm.mass(q) + 1e-6 * np.eye(len(q)))
        inverse = np.linalg.inv(root)
        squares, modes = np.linalg.eigh(inverse @ stiffness @ inverse.T)
        frequency = np.sqrt(np.minimum(squares, self._fastest**2))
        momenta = root @ modes
        self._softening = momenta * (frequency**2 / squares) @ modes.T @ inverse
        self._damping = momenta * (2 * _DAMPING_RATIO * frequency) @ momenta.T
        self._tuned_at = q.copy()


def displacement(start: Array, end: Array) -> Array:
    """From one (4, 4) pose to another, in the base frame: (6,) m, then a rotation vector in rad."""
    return np.concatenate([end[:3, 3] - start[:3, 3], pin.log3(end[:3, :3] @ start[:3, :3].T)])
