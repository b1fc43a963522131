"""What a trajectory must satisfy before the arm may move."""

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.control.feedback import State
from dab_lfd.errors import SafetyError
from dab_lfd.robot.arm import Arm
from dab_lfd.robot.trajectory import Trajectory

LONGEST = 120.0
"""s."""
MOST_POINTS = 20_000

_LEAST_INERTIA = 1e-6  # kg·m²


def check_robot(arm: Arm, state: State, presses: bool) -> None:
    """What the task's output needs of the robot."""
    if arm.task.control.output == "torque":
        if np.linalg.eigvalsh(state.geometry.mass)[0] < _LEAST_INERTIA:
            raise SafetyError(
                "Refused: the gains come from the URDF's inertias, and a joint moves none. "
                "Give every moving link an <inertial>."
            )
    elif presses and state.effort is None:
        raise SafetyError(
            "Refused: the joint states have no efforts, so a press could be neither felt nor "
            "limited. Have the driver report them."
        )


def check_form(trajectory: Trajectory, joints: int) -> None:
    """Shapes, finite values and times."""
    time = trajectory.time
    if not 2 <= len(time) <= MOST_POINTS:
        raise _refusal(f"has {len(time)} points, and needs 2 to {MOST_POINTS}")
    for name, values in [("position", trajectory.position), ("effort", trajectory.effort)]:
        if values.shape != (len(time), joints):
            raise _refusal(f"needs one {name} for each of {joints} joints at every point")
        if not np.isfinite(values).all():
            raise _refusal(f"has {name}s that are not finite")
    if not (time[0] >= 0 and (np.diff(time) > 0).all()):
        raise _refusal("has times that do not increase from 0")
    if time[-1] > LONGEST:
        raise _refusal(f"lasts {time[-1]:.0f} s, and the limit is {LONGEST:.0f} s")


def check_joints(arm: Arm, trajectory: Trajectory) -> None:
    """The URDF's limits on position, speed and effort."""
    limits, position = arm.limits, trajectory.position
    speed = np.abs(np.diff(position, axis=0) / np.diff(trajectory.time)[:, None])
    for what, unit, sign, worst, limit in [
        ("position", "rad", -1, position.min(axis=0), limits.lower),
        ("position", "rad", 1, position.max(axis=0), limits.upper),
        ("speed", "rad/s", 1, speed.max(axis=0), limits.speed),
        ("effort", "N·m", 1, np.abs(trajectory.effort).max(axis=0), limits.effort),
    ]:
        for joint in np.flatnonzero(sign * worst > sign * limit):
            raise _refusal(
                f"takes the {what} of {arm.task.joints[joint]} to {worst[joint]:.3f} {unit}, "
                f"past the URDF's limit of {limit[joint]:.3f}"
            )


def check_tool(arm: Arm, time: Array, path: Array, force: float) -> None:
    """The task's limits on the tool, for its `path` (T, 3) m and its greatest `force` in N."""
    limits = arm.task.limits
    speed = (np.linalg.norm(np.diff(path, axis=0), axis=1) / np.diff(time)).max()
    if speed > limits.tool_speed:
        raise _refusal(
            f"moves the tool at {speed:.2f} m/s, past limits.tool_speed of {limits.tool_speed:g}"
        )
    if force > limits.force:
        raise _refusal(f"presses with {force:.1f} N, past limits.force of {limits.force:g}")
    if (outside := distance_outside(arm, path)).any():
        x, y, z = path[outside.argmax()]
        raise _refusal(f"takes the tool to ({x:.2f}, {y:.2f}, {z:.2f}) m, outside limits.workspace")


def distance_outside(arm: Arm, path: Array) -> Array:
    """(T,) m from each point of `path` (T, 3) to the task's workspace; 0 inside it."""
    low, high = arm.task.limits.workspace or (-np.inf, np.inf)
    return np.linalg.norm(path - np.clip(path, low, high), axis=1)


def _refusal(fault: str) -> SafetyError:
    return SafetyError(f"Refused: the trajectory {fault}. Ask for another sample.")
