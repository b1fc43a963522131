"""The controller node: the only one that commands the robot, once for each joint state."""

import gc
import importlib
import math
import time

import numpy as np
from geometry_msgs.msg import PoseStamped
from rclpy.time import Time
from std_srvs.srv import Trigger

from dab_lfd.arrays import Array
from dab_lfd.control.feedback import State
from dab_lfd.control.supervisor import Supervisor
from dab_lfd.errors import DabError, SafetyError, TaskError
from dab_lfd.msg import Execution, Reached
from dab_lfd.nodes.hand import TARGET
from dab_lfd.nodes.inputs import JointInput, Joints
from dab_lfd.nodes.output import Output
from dab_lfd.nodes.points import point_message
from dab_lfd.nodes.poses import pose_matrix
from dab_lfd.nodes.runner import LATCHED, DabNode, run
from dab_lfd.nodes.trajectories import EXECUTION, START, STOP, from_request
from dab_lfd.nodes.wrench import WrenchInput
from dab_lfd.robot.arm import Arm
from dab_lfd.srv import StartDab

_SHORTEST_PERIOD = 0.0012  # s: of joint states at 1 kHz, every second one is answered.
_STALE = 0.25  # s without feedback, after which the arm is let go
_STALE_SIMULATED = 3.0  # s: a simulator's clock only slows when the machine is busy.
_WATCH = 0.04  # s
_CLOCK_RESET = 1.0  # s by which stamps go back when a robot or its simulator restarts


class Controller(DabNode):
    """Silent until it is asked for a motion. From then on it holds the arm between motions."""

    def __init__(self) -> None:
        super().__init__("controller")
        task, _ = self.load_task_or_model()
        self._task = task
        self._supervisor = Supervisor(Arm(task))
        self._output = Output(self, self._supervisor.arm)
        self._joints = JointInput(self, task, self._step)
        simulated = self.parameter("simulated", False, "Whether the robot is our simulator.")
        self._stale = _STALE_SIMULATED if simulated else _STALE
        wrench = task.topics.wrench
        self._wrench = WrenchInput(self, wrench, self._stale) if wrench else None
        self._stamp = self._stepped = -math.inf
        self._running: Execution | None = None
        self._execution = self.create_publisher(Execution, EXECUTION, LATCHED)
        if self.parameter("teleop", False, "Whether to follow the teleop node's targets."):
            if task.control.output == "position":
                raise TaskError("A teacher needs a compliant arm. Use the output torque or pose.")
            self.create_subscription(PoseStamped, TARGET, self._follow, 1)
        # Neither an import nor a full collection may hold up the loop once the arm moves.
        importlib.import_module("scipy.optimize")
        gc.freeze()
        self.create_timer(_WATCH, self._watch)
        self.create_service(Trigger, STOP, self._stop)
        self.create_service(StartDab, START, self._start)

    def wind_down(self) -> bool:
        self._supervisor.stop("The controller was shut down.")
        return self._running is None

    def close(self) -> None:
        if command := self._supervisor.starve(math.inf, "The controller was shut down."):
            self._output.send(command, self._supervisor.arm)
            self._output.flush()

    def _step(self, joints: Joints) -> None:
        dt = joints.stamp - self._stamp
        if -_CLOCK_RESET < dt < _SHORTEST_PERIOD:
            return  # Stamps that stand still thus count as silence.
        self._stamp, self._stepped = joints.stamp, time.monotonic()
        supervisor = self._supervisor
        effort = joints.effort * (self._task.torque_constants or 1.0)
        state = supervisor.feedback.read(
            min(abs(dt), _CLOCK_RESET),
            joints.position,
            joints.speed if np.isfinite(joints.speed).all() else None,
            effort if self._task.effort != "none" and np.isfinite(effort).all() else None,
        )
        if command := supervisor.step(state, self._sense(state)):
            self._output.send(command, supervisor.arm, state.dt)

    def _sense(self, state: State) -> Array | None:
        if self._wrench is None or self._supervisor.dab is None:
            return None
        try:
            return self._wrench.force(self._supervisor.arm, state.q)
        except SafetyError as error:
            self._supervisor.stop(str(error))
            return None

    def _watch(self) -> None:
        supervisor = self._supervisor
        if (overdue := time.monotonic() - self._stepped - self._stale) > 0:
            topic = self._task.topics.joint_states
            reason = f"The joint states on {topic} went stale. Check the robot's driver."
            if command := supervisor.starve(overdue, reason):
                self._output.send(command, supervisor.arm)
        supervisor.stand(self._joints.posture)
        if self._running is not None:
            self._report(self._running)

    def _report(self, status: Execution) -> None:
        dab, outcome = self._supervisor.dab, self._supervisor.outcome
        if dab is not None:
            status.phase, status.progress = dab.phase, float(dab.progress)
            status.force = float(dab.force)
        elif outcome is not None:
            status.phase, status.force = "stopped" if outcome.fault else "done", 0.0
            status.progress = status.progress if outcome.fault else 1.0
            status.message, self._running = str(outcome), None
            if reached := outcome.reached:
                place = point_message(reached.place)
                status.reached = Reached(
                    place=place, force=reached.force, rise=reached.rise, hold=reached.hold
                )
            self.get_logger().info(f"{status.id}: {status.message}")
        self._execution.publish(status)

    def _start(self, request: StartDab.Request, response: StartDab.Response) -> StartDab.Response:
        self._watch()  # The end of the last dab is told before the next begins.
        try:
            self._check_readiness(request)
            self._supervisor.start(from_request(request, self._task.joints))
        except DabError as error:
            response.message = str(error)
            return response
        self._running = Execution(id=request.id, run=time.time_ns())
        self._report(self._running)
        response.success, response.run = True, self._running.run
        return response

    def _check_readiness(self, request: StartDab.Request) -> None:
        if self.ending:
            raise SafetyError("Refused: the controller is shutting down. Start it again.")
        if self.get_clock().now() > Time.from_msg(request.deadline):
            raise SafetyError(
                "Refused: the request is past its deadline. Ask again; if that fails too, "
                "synchronise the clocks of the generator's and the controller's hosts."
            )
        joints = self._joints.fresh(self._stale)
        if time.monotonic() - self._stepped > self._stale:
            raise SafetyError("Refused: the joint states' stamps stand still. Check the driver.")
        self._output.check()
        if self._wrench is not None:
            self._wrench.force(self._supervisor.arm, joints.position)

    def _stop(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        running = self._supervisor.dab is not None
        self._supervisor.stop("A stop was asked for.")
        response.success, response.message = True, "Stopping." if running else "No dab is running."
        return response

    def _follow(self, message: PoseStamped) -> None:
        if self.ending or (target := pose_matrix(message)) is None:
            return
        try:
            self._output.check()
        except SafetyError as error:
            self.get_logger().warning(str(error), throttle_duration_sec=5.0)
        else:
            self._supervisor.follow(target)


if __name__ == "__main__":
    run(Controller)
