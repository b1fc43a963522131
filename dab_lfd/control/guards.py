"""The faults that stop a dab, looked for at every joint state."""

import math

import numpy as np

from dab_lfd.control.dab import Dab
from dab_lfd.control.feedback import State
from dab_lfd.control.hybrid import Hybrid
from dab_lfd.control.touch import Touch

_JOINT_ERROR = 0.4  # rad
_OVERSPEED = 1.5  # times the limit, to which the sample has been held already
# The faster the tool, the less the model explains, the more so if speeds are estimated.
_MODEL_ERROR = {False: 20.0, True: 50.0}  # N for each m/s
_FOLLOWER_LAG = 0.3  # s by which another controller may trail its target


def find_fault(dab: Dab, state: State, law: Hybrid, touch: Touch) -> str | None:
    """Why the dab must stop, with the remedy; None if it may go on."""
    task, press = dab.plan.arm.task, dab.plan.press
    limits = task.limits
    if state.jumped:
        return "The joint states jumped. Check that only the robot's driver publishes them."
    speed = math.hypot(*state.jacobian @ state.speed)
    pace = math.hypot(*state.jacobian @ law.reference_speed)
    if speed > _OVERSPEED * limits.tool_speed:
        return (
            f"The tool moved at {speed:.2f} m/s, past limits.tool_speed. Check the URDF's masses."
        )

    force = max(math.hypot(*touch.force), dab.force)
    if force > limits.force:
        return f"Too much force: {force:.1f} N, past limits.force. Check what the tool met."
    if press and dab.expects_contact:
        if dab.force > press.force + limits.collision_force:
            return (
                f"Too much force: {dab.force:.1f} N where {press.force:.1f} N was asked. "
                "Check what the tool met."
            )
    elif touch.surprise > limits.collision_force + _MODEL_ERROR[state.estimated] * max(speed, pace):
        return f"Contact in free space, of {touch.surprise:.0f} N. Clear the arm's way."

    error = law.reference - state.q
    lag = 0.0 if task.control.output == "torque" else _FOLLOWER_LAG
    distance = math.hypot(*state.jacobian @ error)
    if distance > limits.tracking_error + lag * pace:
        return (
            f"Tracking error: the tool is {1000 * distance:.0f} mm from its path. Check that "
            f"the arm is free, and that its controller listens on {task.topics.command}."
        )
    # A Cartesian controller chooses its own posture.
    if task.control.output != "pose" and np.abs(error).max() > _JOINT_ERROR:
        joint = task.joints[int(np.abs(error).argmax())]
        return f"Tracking error: {joint} does not follow. Check its motor and its soft limits."
    return None
