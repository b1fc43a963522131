"""The generator's way to the controller: remembers samples, starts them, and serves the action."""

import secrets
import threading
import time
from collections import OrderedDict
from collections.abc import Sequence
from typing import Any

from rclpy.action.server import ServerGoalHandle
from rclpy.duration import Duration
from rclpy.node import Node
from std_srvs.srv import Trigger

from dab_lfd.action import ExecuteDab
from dab_lfd.control.plan import Sample
from dab_lfd.errors import DabError, SafetyError, SetupError
from dab_lfd.msg import Execution
from dab_lfd.nodes.annex import Annex
from dab_lfd.nodes.runner import LATCHED
from dab_lfd.nodes.trajectories import EXECUTION, START, STOP, to_request
from dab_lfd.robot.scene import Scene
from dab_lfd.robot.trajectory import Trajectory
from dab_lfd.skill import Skill
from dab_lfd.srv import StartDab

ACTION = "execute_dab"
REMEMBERED = 2000
"""Samples."""

_DISCOVERY = 2.0  # s
_DEADLINE = 1.5  # s for a request to reach the controller
_PATIENCE = 3.0  # s for its answer, and between two of its reports
_POLL = 0.05  # s


class Dispatcher:
    """It has threads of its own, so a callback of the generator may wait for it."""

    def __init__(self, owner: Node) -> None:
        self._samples: OrderedDict[str, tuple[Sample, Sequence[str]]] = OrderedDict()
        self._reports: dict[int, tuple[float, Execution]] = {}
        self._closed = False
        self._node = node = Annex(owner, ExecuteDab, ACTION, self._serve)
        self._start = node.create_client(StartDab, START)
        self._stop = node.create_client(Trigger, STOP)
        node.create_subscription(Execution, EXECUTION, self._hear, LATCHED)
        node.open()

    def offer(self, skill: Skill, dabs: Sequence[Trajectory], scene: Scene) -> list[str]:
        """Remember samples that were drawn for `scene`, and give each an id."""
        # Random, so that an id from before a restart cannot name another motion.
        request = secrets.token_hex(4)
        ids = [f"{request}-{index}" for index in range(len(dabs))]
        posture = {**skill.scene.posture, **scene.posture}
        for sample_id, dab in zip(ids, dabs, strict=True):
            sample = Sample(dab, skill.presses, skill.efforts, posture)
            self._samples[sample_id] = sample, skill.task.joints
        while len(self._samples) > REMEMBERED:
            self._samples.popitem(last=False)
        return ids

    def execute(self, sample_id: str) -> int:
        """Start a sample and return its run's number, or raise a `DabError` with the reason."""
        if (known := self._samples.get(sample_id)) is None:
            raise DabError(
                f'There is no sample "{sample_id[:40]}". Give the id of one of the last '
                f"{REMEMBERED} that generate_dab returned."
            )
        if not self._start.wait_for_service(_DISCOVERY):
            raise SetupError(
                "No controller is running, so nothing moved. Start it with `dab-lfd serve`; "
                "it needs a task with a `robot` section and topics.command."
            )
        request = to_request(sample_id, *known)
        request.deadline = (self._node.get_clock().now() + Duration(seconds=_DEADLINE)).to_msg()
        answered = threading.Event()
        future = self._start.call_async(request)
        future.add_done_callback(lambda _: answered.set())
        if not answered.wait(_PATIENCE):
            self._start.remove_pending_request(future)
            self._ask_to_stop()
            raise SetupError("The controller did not answer, and was told to stop. Restart it.")
        if not (response := future.result()).success:
            raise SafetyError(response.message)
        return int(response.run)

    def close(self) -> None:
        """A dab that is running goes on; it is the controller's."""
        self._closed = True
        self._node.close()

    def _hear(self, report: Execution) -> None:
        self._reports[report.run] = time.monotonic(), report
        if len(self._reports) > 10:
            del self._reports[next(iter(self._reports))]

    def _ask_to_stop(self) -> None:
        self._stop.call_async(Trigger.Request())

    def _serve(self, goal: ServerGoalHandle) -> Any:
        try:
            report = self._follow(goal, self.execute(goal.request.id))
        except DabError as error:
            goal.abort()
            return ExecuteDab.Result(message=str(error))
        if done := report.phase == "done":
            goal.succeed()
        elif goal.is_cancel_requested:
            goal.canceled()
        else:
            goal.abort()
        return ExecuteDab.Result(success=done, message=report.message, reached=report.reached)

    def _follow(self, goal: ServerGoalHandle, run: int) -> Execution:
        """Pass on feedback and a cancel, and return the run's last report."""
        heard, stopping = time.monotonic(), False
        while not self._closed:
            heard, report = self._reports.get(run, (heard, None))
            if report is not None and report.phase in ("done", "stopped"):
                return report
            if report is not None:
                goal.publish_feedback(
                    ExecuteDab.Feedback(
                        phase=report.phase, progress=report.progress, force=report.force
                    )
                )
            if goal.is_cancel_requested and not stopping:
                stopping = True
                self._ask_to_stop()
            if time.monotonic() - heard > _PATIENCE:
                raise SetupError("The controller fell silent during the dab. Check the robot.")
            time.sleep(_POLL)
        raise SetupError("The generator was shut down during the dab.")
