"""Between (4, 4) poses and their messages."""

import numpy as np
import pinocchio as pin
from builtin_interfaces.msg import Time
from geometry_msgs.msg import PoseStamped

from dab_lfd.arrays import Array


def pose_message(pose: Array, frame: str, stamp: Time) -> PoseStamped:
    """A pose in `frame`."""
    message = PoseStamped()
    message.header.frame_id, message.header.stamp = frame, stamp
    p, q = message.pose.position, message.pose.orientation
    p.x, p.y, p.z, q.x, q.y, q.z, q.w = pin.SE3ToXYZQUAT(pin.SE3(pose)).tolist()
    return message


def pose_matrix(message: PoseStamped) -> Array | None:
    """None if it is no pose: some drivers send NaN or zeros for what they cannot see."""
    p, q = message.pose.position, message.pose.orientation
    values = np.array([p.x, p.y, p.z, q.x, q.y, q.z, q.w])
    norm = np.linalg.norm(values[3:])
    if not (np.isfinite(values).all() and norm > 0.5):
        return None
    values[3:] /= norm
    return pin.XYZQUATToSE3(values).homogeneous
