"""The one place where commands go out to the robot, in the form that its controller takes."""

import math

from builtin_interfaces.msg import Duration
from geometry_msgs.msg import PoseStamped, WrenchStamped
from rclpy import duration
from rclpy.node import Node
from std_msgs.msg import Float64MultiArray
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from dab_lfd.control.hybrid import Command
from dab_lfd.errors import SafetyError, TaskError
from dab_lfd.nodes.poses import pose_message
from dab_lfd.robot.arm import Arm

_KINDS = {"torque": Float64MultiArray, "pose": PoseStamped, "position": JointTrajectory}
_POINT_EVERY = 0.02  # s
_POINT_AHEAD = Duration(nanosec=60_000_000)


class Output:
    """Positions go out a point at a time, so an arm whose commander dies stops at once."""

    def __init__(self, node: Node, arm: Arm) -> None:
        self._node, self._task = node, arm.task
        topics, self._mode = arm.task.topics, arm.task.control.output
        if topics.command is None or arm.task.robot is None:
            raise TaskError(
                "The task does not say where the arm takes its commands. Add topics.command."
            )
        self._robot = arm.task.robot
        self._commands = node.create_publisher(_KINDS[self._mode], topics.command, 1)
        self._wrenches = None
        if self._mode == "pose" and topics.command_wrench:
            self._wrenches = node.create_publisher(WrenchStamped, topics.command_wrench, 1)
        self._since_point = math.inf

    def check(self) -> None:
        """Raise a `SafetyError` unless the robot listens, and to this node alone."""
        topic = self._commands.topic_name
        if self._node.count_publishers(topic) > 1:
            raise SafetyError(f"Refused: another node also commands {topic}. Stop it first.")
        if not self._commands.get_subscription_count():
            raise SafetyError(
                f"Refused: nothing takes {_KINDS[self._mode].__name__} on {topic}. Start the "
                "robot's controller, or correct topics.command and control.output."
            )

    def send(self, command: Command, arm: Arm, dt: float = math.inf) -> None:
        """`dt` is the time in s since the last command."""
        if self._mode == "torque":
            self._commands.publish(Float64MultiArray(data=command.torque.tolist()))
        elif self._mode == "pose":
            self._send_pose(command, arm)
        else:
            self._send_position(command, dt)

    def flush(self) -> None:
        """Wait briefly until the robot has the last command."""
        for publisher in filter(None, [self._commands, self._wrenches]):
            publisher.wait_for_all_acked(duration.Duration(seconds=0.5))

    def _send_pose(self, command: Command, arm: Arm) -> None:
        target = command.target(arm, offset=self._wrenches is None)
        stamp = self._node.get_clock().now().to_msg()
        self._commands.publish(pose_message(target, self._robot.base_frame, stamp))
        if self._wrenches is not None:
            # In the tool's frame, which some controllers assume whatever the header says.
            message = WrenchStamped()
            message.header.stamp, message.header.frame_id = stamp, self._robot.tool_frame
            force = message.wrench.force
            force.x, force.y, force.z = (-command.force * target[2, :3]).tolist()
            self._wrenches.publish(message)

    def _send_position(self, command: Command, dt: float) -> None:
        self._since_point += dt
        if self._since_point >= _POINT_EVERY:
            self._since_point = 0.0
            point = JointTrajectoryPoint(
                positions=command.position.tolist(), time_from_start=_POINT_AHEAD
            )
            self._commands.publish(JointTrajectory(joint_names=self._task.joints, points=[point]))
