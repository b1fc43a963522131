"""What all our nodes share: parameters, and a process that starts and ends quietly."""

import os
import signal
import sys
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import rclpy
from rcl_interfaces.msg import ParameterDescriptor
from rclpy import experimental
from rclpy.executors import Executor
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.signals import SignalHandlerOptions

from dab_lfd.errors import DabError, SetupError
from dab_lfd.files import CONFIG
from dab_lfd.nodes.isolation import FAST_DDS
from dab_lfd.nodes.processes import ENDING_SIGNALS, OUTLIVES, PARENT, PATIENCE
from dab_lfd.task import DEFAULT_TASK, Task

if TYPE_CHECKING:
    from dab_lfd.sim.lab import Lab

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)

Value = TypeVar("Value", str, bool, int, float)


class DabNode(Node):
    """A node for `run`. Its callbacks share one thread, so none may wait for another."""

    ending = False
    failure: DabError | None = None

    def parameter(self, name: str, default: Value, description: str) -> Value:
        """Declare a parameter that is read once. An integer serves for a float or a text."""
        descriptor = ParameterDescriptor(
            description=description, read_only=True, dynamic_typing=True
        )
        value, kind = self.declare_parameter(name, default, descriptor).value, type(default)
        if type(value) is not kind and not (type(value) is int and kind in (float, str)):
            raise SetupError(f"The parameter {name} is {value!r}. Give one such as {default!r}.")
        return kind(value)

    def load_task(self) -> Task:
        """The task that the parameter `task` names."""
        return Task.load(self.parameter("task", DEFAULT_TASK, "A task file, or a shipped name."))

    def load_task_or_model(self) -> tuple[Task, dict[str, Any]]:
        """The task and the origin of the parameter `model`, if it is set; else `load_task`."""
        if model := self.parameter("model", "", "A model, whose task is then used."):
            from dab_lfd.skill import Skill

            skill = Skill.load(model)
            return skill.task, skill.origin
        return self.load_task(), {}

    def load_lab(self) -> "tuple[Task, Lab]":
        """That task, and what simulates it: the parameter `lab`, or else the model's own."""
        from dab_lfd.sim.lab import Lab

        task, origin = self.load_task_or_model()
        lab = self.parameter("lab", "", "A lab file or a shipped lab; if empty, the task's own.")
        return task, Lab.load(lab) if lab else Lab.of(task, origin)

    def end(self, failure: DabError | None = None) -> None:
        """End as a signal would; a `failure` becomes the process's one-line error."""
        self.ending, self.failure = True, self.failure or failure

    def wind_down(self) -> bool:
        """Whether the node may stop spinning. While it is ending, it is asked until it agrees."""
        return True

    def close(self) -> None:
        """The last act, however the node ends. It can still publish."""


def run(node_class: type[DabNode]) -> None:
    """Spin a node until it ends itself, a signal comes, or its parent is gone."""
    # rclpy's own handlers would shut the context down before the node could publish its last.
    signals: list[int] = []
    for number in ENDING_SIGNALS:
        signal.signal(number, lambda number, _: signals.append(number))
    # Ctrl-Z would freeze a controller on its last torque.
    signal.signal(signal.SIGTSTP, signal.SIG_IGN)
    if not any(name.startswith(FAST_DDS) for name in os.environ):
        os.environ["FASTRTPS_DEFAULT_PROFILES_FILE"] = str(CONFIG / "fastdds.xml")
    try:
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    except RuntimeError as error:
        sys.exit(f"Error: ROS cannot start: {error}. Check the parameters and ROS's variables.")
    # It needs a third of the default executor's CPU.
    executor = experimental.EventsExecutor()
    try:
        node = node_class()
        executor.add_node(node)
        try:
            _spin(executor, until=lambda: node.ending or bool(signals) or _orphaned())
            node.end()
            deadline = time.monotonic() + PATIENCE
            _spin(executor, until=lambda: _may_stop(node) or time.monotonic() > deadline)
        finally:
            node.close()
            executor.remove_node(node)
            node.destroy_node()
        if node.failure is not None:
            raise node.failure
    except DabError as error:
        sys.exit(f"Error: {error}")
    finally:
        executor.shutdown()
        rclpy.try_shutdown()
        # Python drops its handlers as it exits, and `ros2 launch` may signal a second time.
        for number in ENDING_SIGNALS:
            signal.signal(number, signal.SIG_IGN)


def _spin(executor: Executor, until: Callable[[], bool]) -> None:
    while not until():
        ask_again = time.monotonic() + 0.02
        while time.monotonic() < ask_again:
            executor.spin_once(timeout_sec=0.05)


def _orphaned() -> bool:
    return PARENT in os.environ and int(os.environ[PARENT]) != os.getppid()


def _may_stop(node: DabNode) -> bool:
    return node.wind_down() and os.environ.get(OUTLIVES) not in node.get_node_names()
