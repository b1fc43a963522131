"""A stack as a launch description, with RViz beside it. Only the launch files import this."""

import atexit
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

from ament_index_python import has_resource
from launch.action import Action
from launch.actions import DeclareLaunchArgument, ExecuteProcess, OpaqueFunction, Shutdown
from launch.launch_context import LaunchContext
from launch.launch_description import LaunchDescription
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from dab_lfd.files import CONFIG
from dab_lfd.nodes.choices import PARAMETERS
from dab_lfd.nodes.processes import PATIENCE
from dab_lfd.nodes.stack import Stack

_BOOLEANS = ["true", "false", "True", "False"]


class Arguments:
    """The launch arguments' values."""

    def __init__(self, context: LaunchContext) -> None:
        self._values = context.launch_configurations

    def text(self, name: str) -> str:
        """As it was typed, but for the ~ of `into:=~/demos`, which the shell leaves alone."""
        return os.path.expanduser(self._values[name])  # noqa: PTH111 (Path would make "" a ".")

    def path(self, name: str) -> Path:
        """A file or a folder."""
        return Path(self.text(name))

    def flag(self, name: str) -> bool:
        """The value of a `flag`."""
        return self.text(name).lower() == "true"


def argument(
    name: str, default: str | None, description: str, choices: Iterable[str] = ()
) -> DeclareLaunchArgument:
    """An argument, which is required if it has no default."""
    return DeclareLaunchArgument(
        name, default_value=default, description=description, choices=[*map(str, choices)] or None
    )


def flag(name: str, default: bool, description: str) -> DeclareLaunchArgument:
    """An argument that is true or false. A misspelt `sim:=ture` must not reach a real robot."""
    return argument(name, str(default).lower(), description, _BOOLEANS)


SIM = flag("sim", False, "Simulate the robot, cut off from real ones.")
LAB = argument("lab", "", "What to simulate: a lab file or a shipped lab. Empty: the task's own.")
RVIZ = flag("rviz", True, "Open RViz, where it is installed and there is a screen.")


def describe(
    build: Callable[[Arguments], Stack], *declared: DeclareLaunchArgument
) -> LaunchDescription:
    """Launch the stack that `build` makes of the `declared` arguments."""

    def actions(context: LaunchContext) -> list[Action]:
        arguments = Arguments(context)
        stack = build(arguments)
        until_exit = ExitStack()
        atexit.register(until_exit.close)
        until_exit.enter_context(stack.confined())
        viewers = _viewers(stack) if RVIZ in declared and arguments.flag("rviz") else ()
        return [*_processes(stack, arguments.path("parameters")), *viewers]

    parameters = argument("parameters", str(PARAMETERS), "A ROS parameter file for the nodes.")
    return LaunchDescription([*declared, parameters, OpaqueFunction(function=actions)])


def _processes(stack: Stack, parameters: Path) -> Iterator[Action]:
    for program in stack.configured(parameters):
        yield ExecuteProcess(
            cmd=program.command,
            name=program.name,
            env=program.environment(os.environ),
            output="screen",
            output_format="{line}",  # A node's lines bear its name already.
            sigterm_timeout=str(2 * PATIENCE),
            on_exit=Shutdown(reason=f"the {program.name} node ended"),
        )


def _viewers(stack: Stack) -> Iterator[Action]:
    if (robot := stack.task.robot) is None:
        return
    # A real robot has a description and transforms of its own, which ours must not replace.
    shared = [] if stack.simulated else ["/robot_description", "/tf", "/tf_static"]
    remappings = [(topic, f"/dab_lfd{topic}") for topic in shared]
    if has_resource("packages", "robot_state_publisher"):
        yield Node(
            package="robot_state_publisher",
            executable="robot_state_publisher",
            name="dab_state_publisher",
            parameters=[{"robot_description": ParameterValue(robot.urdf, value_type=str)}],
            remappings=[*remappings, ("/joint_states", stack.task.topics.joint_states)],
            env=dict(os.environ),
        )
    if has_resource("packages", "rviz2") and {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ):
        yield Node(
            package="rviz2",
            executable="rviz2",
            arguments=["-d", str(CONFIG / "dab.rviz"), "-f", robot.base_frame],
            remappings=remappings,
            env=dict(os.environ),
        )
