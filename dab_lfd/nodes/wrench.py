"""The readings of a force sensor at the wrist."""

import numpy as np
from geometry_msgs.msg import WrenchStamped
from rclpy.node import Node

from dab_lfd.arrays import Array
from dab_lfd.errors import SafetyError, TaskError
from dab_lfd.nodes.points import point_array
from dab_lfd.nodes.tap import Tap
from dab_lfd.robot.arm import Arm


class WrenchInput:
    """The messages' `frame_id` must be a link of the URDF."""

    def __init__(self, node: Node, topic: str, stale: float) -> None:
        """A reading serves for `stale` s."""
        self._stale = stale
        self._tap = Tap(node, WrenchStamped, topic)

    def force(self, arm: Arm, q: Array) -> Array:
        """(3,) N in the base frame. Raises a `SafetyError` if there is no usable reading."""
        message, topic = self._tap.last, self._tap.topic
        if (
            self._tap.age > self._stale
            or not np.isfinite(force := point_array(message.wrench.force)).all()
        ):
            raise SafetyError(
                f"No usable wrench comes on {topic}. Start the sensor's driver, or take "
                "topics.wrench out of the task file."
            )
        try:
            return arm.pose(q, message.header.frame_id)[:3, :3] @ force
        except TaskError as error:
            raise SafetyError(f"The wrench on {topic} is in an unknown frame. {error}") from error
