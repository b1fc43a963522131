"""A teacher's hand as standard messages, which any VR driver can publish in the Vive's place."""

from collections.abc import Collection
from enum import IntEnum

from geometry_msgs.msg import PoseStamped
from rclpy.node import Node
from sensor_msgs.msg import Joy

from dab_lfd.arrays import Array
from dab_lfd.nodes.poses import pose_message

CONTROLLER, HEADSET, JOY = "/vive/controller", "/vive/headset", "/vive/joy"
FEEDBACK = "/vive/feedback"
TARGET = "/teleop/target"
TRACKER_FRAME = "vive"


class Button(IntEnum):
    """Places in `Joy.buttons`."""

    DEAD_MAN = 0
    TAKE = 1
    DISCARD = 2
    NEXT_WORD = 3


def pressed(joy: Joy) -> set[Button]:
    """The buttons that are down. A driver may have fewer than ours, or more."""
    return {button for button, down in zip(Button, joy.buttons, strict=False) if down}


class HandPublisher:
    """For whatever plays the teacher: the Vive, the keyboard, or a script."""

    def __init__(self, node: Node) -> None:
        self._clock = node.get_clock()
        self._controller = node.create_publisher(PoseStamped, CONTROLLER, 1)
        self._headset = node.create_publisher(PoseStamped, HEADSET, 1)
        self._joy = node.create_publisher(Joy, JOY, 10)

    def publish(self, hand: Array | None, headset: Array | None, down: Collection[Button]) -> None:
        """Call this at 50 Hz or more. Poses are (4, 4), z up, or None while they are untracked."""
        stamp = self._clock.now().to_msg()
        for publisher, pose in ((self._headset, headset), (self._controller, hand)):
            if pose is not None:
                publisher.publish(pose_message(pose, TRACKER_FRAME, stamp))
        joy = Joy(buttons=[int(button in down) for button in Button])
        joy.header.stamp = stamp
        self._joy.publish(joy)
