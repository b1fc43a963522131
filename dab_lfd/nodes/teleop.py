"""The teleop node: a hand's pose in, a target for the controller node out."""

import time

from geometry_msgs.msg import PoseStamped
from sensor_msgs.msg import Joy

from dab_lfd.arrays import Array
from dab_lfd.control.compliance import STIFFNESS
from dab_lfd.control.teleop import Teleop
from dab_lfd.nodes.buttons import Buttons
from dab_lfd.nodes.hand import CONTROLLER, HEADSET, JOY, TARGET, Button, pressed
from dab_lfd.nodes.inputs import JointInput
from dab_lfd.nodes.poses import pose_matrix, pose_message
from dab_lfd.nodes.runner import DabNode, run
from dab_lfd.nodes.tap import Tap
from dab_lfd.robot.arm import Arm

_PERIOD = 0.01  # s
_STALE = 0.2  # s of silence after which a hand, a button or an arm counts as lost.
_STALE_HEADSET = 2.0  # s: only its heading is read, and only on engaging.


class TeleopNode(DabNode):
    """Publishes only while the dead-man button is held, and once more to ease off."""

    def __init__(self) -> None:
        super().__init__("teleop")
        self._task = task = self.load_task()
        self._arm = Arm(task)
        self._frame = task.robot.base_frame if task.robot else ""
        self._stiffness = task.control.stiffness if task.control.output == "pose" else STIFFNESS
        self._joints = JointInput(self, task)
        self._hand = Tap(self, PoseStamped, CONTROLLER)
        self._headset = Tap(self, PoseStamped, HEADSET)
        self._joy = Tap(self, Joy, JOY, Buttons(self).receive, depth=10)
        self._target = self.create_publisher(PoseStamped, TARGET, 1)
        self._teleop: Teleop | None = None
        self._stepped = time.monotonic()
        self.create_timer(_PERIOD, self._step)

    def _step(self) -> None:
        dt, self._stepped = time.monotonic() - self._stepped, time.monotonic()
        held = self._joy.age < _STALE and Button.DEAD_MAN in pressed(self._joy.last)
        if self._joints.last is None or self._joints.age > _STALE:
            self._teleop = None
            if held:
                self._complain(f"no joint states on {self._task.topics.joint_states}")
        elif held or self._teleop is not None:
            self._follow(self._joints.last.position, held, dt)

    def _follow(self, q: Array, held: bool, dt: float) -> None:
        if self._teleop is None:
            self._arm = self._arm.at(self._joints.posture)
        tool = self._arm.pose(q)
        teleop = self._teleop or Teleop(self._task.limits, tool, self._stiffness)
        hand, headset = _tracked(self._hand, _STALE), _tracked(self._headset, _STALE_HEADSET)
        target = teleop.step(tool, hand, headset, held, dt)
        if teleop.engaged or self._teleop is not None:
            stamp = self.get_clock().now().to_msg()
            self._target.publish(pose_message(target, self._frame, stamp))
        self._teleop = teleop if teleop.engaged else None
        if held and not teleop.engaged:
            self._complain(f"tracking is lost on {HEADSET if headset is None else CONTROLLER}")

    def _complain(self, cause: str) -> None:
        self.get_logger().warning(f"The arm holds still: {cause}.", throttle_duration_sec=5.0)


def _tracked(tap: Tap, within: float) -> Array | None:
    return pose_matrix(tap.last) if tap.age < within else None


if __name__ == "__main__":
    run(TeleopNode)
