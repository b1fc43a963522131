"""The demo's client: asks for dabs as a user would, and watches what the simulated arm does."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import rclpy
from rclpy.experimental import EventsExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from dab_lfd.arrays import Array
from dab_lfd.errors import SafetyError, SceneError, SetupError
from dab_lfd.msg import Execution
from dab_lfd.nodes.inputs import SceneInput
from dab_lfd.nodes.points import point_array
from dab_lfd.nodes.processes import Processes
from dab_lfd.nodes.runner import LATCHED
from dab_lfd.nodes.stamps import seconds_of
from dab_lfd.nodes.trajectories import EXECUTION, from_message
from dab_lfd.nodes.witness import Witness
from dab_lfd.robot.scene import Scene
from dab_lfd.robot.trajectory import Trajectory
from dab_lfd.srv import GenerateDab
from dab_lfd.task import Task

_DEADLINE, _INTRODUCTIONS = 120.0, 30.0  # s


@dataclass(frozen=True, eq=False)
class Visit:
    """One request, and what truly came of it."""

    scene: Scene
    landmark: Array
    """(3,) m."""
    samples: list[Trajectory]
    """The first was executed."""
    measured: dict[str, float]
    """As `sim.factors.measure` gives it."""
    time: Array
    """(T,) s."""
    position: Array
    """(T, joints) rad."""
    force: Array
    """(T,) N of true contact."""


class Visitor(Node):
    """Spins only while it waits."""

    def __init__(self, task: Task, processes: Processes) -> None:
        super().__init__("visitor")
        self._task, self._processes = task, processes
        self._inputs = SceneInput(self, task)
        self._positions: list[Array] = []
        self._witness = Witness(self, self._note_position)
        self._reports: dict[str, Execution] = {}
        self.create_subscription(Execution, EXECUTION, self._note_report, LATCHED)
        self._generate = self.create_client(GenerateDab, "generate_dab")
        self.spinner = EventsExecutor()
        self.spinner.add_node(self)

    def visit(self, spec: str, samples: int, seed: int) -> Visit:
        """Draw `samples` for a spec, and execute the first."""
        self._until("/generate_dab", self._generate.service_is_ready)
        self._until("the simulated camera", self._has_scene)
        scene, deadline = self._inputs.scene(), time.monotonic() + _INTRODUCTIONS
        # A refusal moves nothing, and at first it may only mean that the nodes have yet to meet.
        while not (response := self._ask(spec, samples, seed)).success:
            if time.monotonic() > deadline:
                raise SafetyError(response.message)
            time.sleep(0.1)
        sample_id = response.predictions[0].id
        self._until("the dab to end", lambda: sample_id in self._reports)
        report, truths = self._reports[sample_id], self._witness.seen
        measured = self._witness.measure()
        if report.phase != "done" or measured is None:
            raise SafetyError(f'"{spec}" did not press. {report.message}')
        stamps = np.array([seconds_of(t.header.stamp) for t in truths])
        return Visit(
            scene=scene,
            landmark=point_array(truths[-1].landmark),
            samples=[from_message(message, self._task.joints) for message in response.trajectories],
            measured=measured,
            time=stamps - stamps[0],
            position=np.array(self._positions),
            force=np.array([truth.force for truth in truths]),
        )

    def _ask(self, spec: str, samples: int, seed: int) -> GenerateDab.Response:
        self._witness.seen, self._positions = [], []
        request = GenerateDab.Request(spec=spec, execute=True, samples=samples, seed=seed)
        answer = self._generate.call_async(request)
        self._until("an answer from /generate_dab", answer.done)
        return answer.result()

    def _until(self, what: str, condition: Callable[[], bool]) -> None:
        deadline = time.monotonic() + _DEADLINE
        while not condition():
            if not self._processes.check() or time.monotonic() > deadline:
                raise SetupError(
                    f"Gave up waiting for {what}. The nodes' output above may say why."
                )
            self.spinner.spin_once(timeout_sec=0.05)

    def _has_scene(self) -> bool:
        try:
            self._inputs.joints.fresh(within=1.0)
            self._inputs.scene()
        except SceneError:
            return False
        return True

    def _note_position(self) -> None:
        if joints := self._inputs.joints.last:
            self._positions.append(joints.position)

    def _note_report(self, report: Execution) -> None:
        if report.phase in ("done", "stopped"):
            self._reports[report.id] = report


@contextmanager
def visiting(task: Task, processes: Processes) -> Iterator[Visitor]:
    """A visitor to the running `processes`."""
    rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
    visitor = Visitor(task, processes)
    try:
        yield visitor
    finally:
        visitor.spinner.shutdown()
        visitor.destroy_node()
        rclpy.shutdown()
