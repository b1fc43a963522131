"""Inverse kinematics for small corrections, many at once."""

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.robot.arm import Arm

REACHED = 0.002
"""m within which a target counts as reached."""
_MARGIN = 0.002  # rad kept from each joint limit
_TURN_WEIGHTS = np.array([1, 1, 1, 0.05, 0.05, 0.05])[:, None]  # m, then m for each rad of tilt


def within_limits(arm: Arm, q: Array) -> Array:
    """`q` (..., joints) rad, clipped to just inside the URDF's limits."""
    return np.clip(q, arm.limits.lower + _MARGIN, arm.limits.upper - _MARGIN)


def reach(arm: Arm, q: Array, targets: Array) -> tuple[Array, Array, Array]:
    """Move each of `q` (n, joints) the least that puts the tool on `targets` (n, 3) untilted.

    Gives the positions, their Jacobians (n, 6, joints), and the distances left, (n,) m.
    """
    q = within_limits(arm, q)
    errors = targets - arm.path(q)
    jacobians = arm.jacobian(q)
    for _ in range(12):
        todo = np.flatnonzero(np.linalg.norm(errors, axis=1) > REACHED / 10)
        if not len(todo):
            break
        steps = (shifts(jacobians[todo]) @ errors[todo, :, None])[..., 0]
        # A joint that would pass its limit stays there, and the others make up for it.
        free = within_limits(arm, q[todo] + steps * 1e-3) != q[todo]
        if not free.all():
            steps = (shifts(jacobians[todo] * free[:, None]) @ errors[todo, :, None])[..., 0]
        q[todo] = within_limits(arm, q[todo] + np.clip(steps, -0.2, 0.2))
        errors[todo] = targets[todo] - arm.path(q[todo])
        jacobians[todo] = arm.jacobian(q[todo])
    return q, jacobians, np.linalg.norm(errors, axis=1)


def shifts(jacobians: Array) -> Array:
    """(n, joints, 3): the joint motions that shift the tool along each axis, tilting it least."""
    weighted = jacobians * _TURN_WEIGHTS
    gram = weighted @ weighted.transpose(0, 2, 1) + 1e-4 * np.eye(6)
    return np.linalg.solve(gram, weighted).transpose(0, 2, 1)[:, :, :3]
