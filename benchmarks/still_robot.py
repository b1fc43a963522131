"""A robot that stands still before a model's first scene, and publishes at a PR2's rates."""

import cv2
from rclpy.node import Node
from rclpy.qos import QoSProfile
from rclpy.serialization import serialize_message
from sensor_msgs.msg import JointState

from dab_lfd.nodes.images import compressed_message, image_message
from dab_lfd.nodes.runner import DabNode, run
from dab_lfd.skill import Skill

CAMERAS = {"raw": ("", image_message), "compressed": ("/compressed", compressed_message)}


def publish(node: Node, skill: Skill, camera: str, qos: QoSProfile | int = 2) -> None:
    """Joint states at 100 Hz and 960×540 pictures at 30 Hz, for as long as `node` spins."""
    take, topics, (suffix, encode) = skill.takes[0], skill.task.topics, CAMERAS[camera]
    joints = JointState(name=skill.task.joints, position=take.motion.position[0].tolist())
    picture = encode(cv2.resize(take.scene.image, (960, 540)))

    def stream(topic: str, message: object, rate: float) -> None:
        publisher = node.create_publisher(type(message), topic, qos)
        data = serialize_message(message)
        node.create_timer(1 / rate, lambda: publisher.publish(data))

    stream(topics.joint_states, joints, 100)
    stream(topics.image + suffix, picture, 30)


class StillRobot(DabNode):
    """The same in a process of its own."""

    def __init__(self) -> None:
        super().__init__("still_robot")
        skill = Skill.load(self.parameter("model", "", "Gives the task and the scene."))
        publish(self, skill, self.parameter("camera", "raw", "raw or compressed."))


if __name__ == "__main__":
    run(StillRobot)
