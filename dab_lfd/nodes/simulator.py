"""The simulated robot, on the real one's topics."""

import time

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import WrenchStamped
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray, Header

from dab_lfd.arrays import Array
from dab_lfd.errors import SetupError, TaskError
from dab_lfd.msg import Truth
from dab_lfd.nodes.points import point_message
from dab_lfd.nodes.runner import DabNode, run
from dab_lfd.nodes.scenery import Scenery
from dab_lfd.nodes.witness import TRUTH
from dab_lfd.sim.demonstrator import RATE as TRUTH_RATE
from dab_lfd.sim.world import World

_LATENCY = 0.01  # s that the world runs on one command before it waits for the next
_ARREARS = 0.1  # s of lost time that are made up, at most


class Simulator(DabNode):
    """Keeps to real time while the machine can. On a busy one its clock, and its stamps, slow."""

    def __init__(self) -> None:
        super().__init__("simulator")
        task, lab = self.load_lab()
        seed = self.parameter("seed", 0, "Decides the scenes.")
        rate = self.parameter("rate", 500.0, "Joint states a second: 100, 200, ... 1000.")
        if seed < 0 or rate not in range(100, 1001, 100):
            raise SetupError("Give a seed of 0 or more, and a rate of 100, 200, ... or 1000.")
        if task.control.output != "torque" or not task.topics.command:
            raise TaskError(
                "The simulated robot takes torques. In the task file, set control.output to "
                "torque and name topics.command."
            )
        self._world = world = World(lab, task, rate, seed)
        self._epoch, self._steps = self.get_clock().now().nanoseconds, 0
        self._torque: Array | None = None
        self._commanded_at, self._commanded_wall = 0.0, 0.0
        self._due = time.monotonic()

        self._joint_states = self.create_publisher(JointState, task.topics.joint_states, 10)
        self._truth = self.create_publisher(Truth, TRUTH, 10)
        self._wrench = task.topics.wrench and self.create_publisher(
            WrenchStamped, task.topics.wrench, 10
        )
        self._scenery = Scenery(world, seed, self.end)
        self.create_subscription(Float64MultiArray, task.topics.command, self._command, 1)
        self.create_timer(world.period, self._tick)

    def close(self) -> None:
        self._scenery.close()

    def _command(self, message: Float64MultiArray) -> None:
        torque, joints = np.array(message.data), len(self._world.task.joints)
        if len(torque) != joints or not np.isfinite(torque).all():
            complaint = f"Ignored a command that is not {joints} finite torques."
            self.get_logger().warning(complaint, throttle_duration_sec=2)
            return
        self._torque = torque
        self._commanded_at, self._commanded_wall = self._world.time, time.monotonic()
        # A timer drops the ticks that it was too late for, and a robot drops none.
        if self._commanded_wall > self._due + self._world.period:
            self._tick()

    def _tick(self) -> None:
        world = self._world
        # A controller that is only short of CPU should not be judged on a robot that ran ahead.
        overdue = world.time - self._commanded_at > _LATENCY
        if overdue and time.monotonic() - self._commanded_wall < world.lab.watchdog:
            return
        if world.layout is not self._scenery.layout:
            world.arrange(self._scenery.layout)
        world.step(self._torque)
        self._torque, self._steps = None, self._steps + 1
        self._due = max(self._due + world.period, time.monotonic() - _ARREARS)
        elapsed = round(world.time * 1e9)
        if world.resting:  # Nobody depends on the stamps' spacing now, so they can catch up.
            self._due = time.monotonic()
            self._epoch = max(self._epoch, self.get_clock().now().nanoseconds - elapsed - 10**7)
        seconds, nanoseconds = divmod(self._epoch + elapsed, 10**9)
        stamp = Time(sec=seconds, nanosec=nanoseconds)

        self._scenery.arm = stamp, self._report(stamp)
        if self._steps % round(1 / TRUTH_RATE / world.period) == 0:
            self._tell_truth(stamp)

    def _report(self, stamp: Time) -> Array:
        world, task, state = self._world, self._world.task, self._world.state()
        still = [0.0] * len(world.arm.posture)
        effort = state.effort / task.torque_constants if task.effort == "current" else state.effort
        self._joint_states.publish(
            JointState(
                header=Header(stamp=stamp),
                name=[*world.arm.posture, *task.joints],
                position=[*world.arm.posture.values(), *state.position.tolist()],
                velocity=still + state.velocity.tolist(),
                effort=still + effort.tolist(),
            )
        )
        if self._wrench:
            message = WrenchStamped(header=Header(stamp=stamp, frame_id=world.robot.tool_frame))
            force = message.wrench.force
            force.x, force.y, force.z = world.sensed_force().tolist()
            self._wrench.publish(message)
        return state.position

    def _tell_truth(self, stamp: Time) -> None:
        world, contact = self._world, self._world.contact()
        self._truth.publish(
            Truth(
                header=Header(stamp=stamp, frame_id=world.robot.base_frame),
                force=contact.force,
                place=point_message(contact.place),
                landmark=point_message(world.landmark),
                struck=contact.struck,
                resting=world.resting,
            )
        )


if __name__ == "__main__":
    run(Simulator)
