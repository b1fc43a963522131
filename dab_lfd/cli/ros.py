"""Commands that start nodes, for those without `ros2 launch`: record and serve."""

import importlib.util
import signal
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dab_lfd.cli.model import ModelPath
from dab_lfd.nodes.choices import PARAMETERS, Part, Teacher
from dab_lfd.nodes.processes import ENDING_SIGNALS

if TYPE_CHECKING:
    from dab_lfd.nodes.stack import Stack

app = typer.Typer()

Sim = Annotated[bool, typer.Option("--sim", help="Simulate the robot, cut off from real ones.")]
Lab = Annotated[str, typer.Option(help="What to simulate: a lab file or a shipped lab.")]
Parameters = Annotated[
    Path, typer.Option(help="A ROS parameter file for the nodes.", show_default=False)
]


@app.command()
def record(
    into: Annotated[Path, typer.Option(help="The data set to make or to add to.")],
    sim: Sim = False,
    task: Annotated[str, typer.Option(help="A task file. Default: the data set's own.")] = "",
    teacher: Annotated[Teacher, typer.Option(help=Teacher.__doc__)] = Teacher.auto,
    lab: Lab = "",
    parameters: Parameters = PARAMETERS,
) -> None:
    """Record takes from a teleoperated or hand-guided arm."""
    from dab_lfd.nodes import stack

    _run(stack.record(into, task, sim, teacher, lab), parameters)


@app.command()
def serve(
    model: ModelPath,
    sim: Sim = False,
    part: Annotated[Part, typer.Option(help=Part.__doc__)] = Part.all,
    task: Annotated[
        str, typer.Option(help="The controller's task. Default: the model's own.")
    ] = "",
    preference: Annotated[str, typer.Option(help="A preference model that routes dabs.")] = "",
    lab: Lab = "",
    parameters: Parameters = PARAMETERS,
) -> None:
    """Answer /generate_dab, and execute dabs on the arm."""
    from dab_lfd.nodes import stack

    _run(stack.generate(model, sim, part, task, preference, lab), parameters)


def _run(nodes: "Stack", parameters: Path) -> None:
    # What is not installed gets one message here, instead of a traceback from each node.
    for module in ["rclpy"] + ["mujoco"] * nodes.simulated:
        if importlib.util.find_spec(module) is None:
            raise ModuleNotFoundError(name=module)
    for number in ENDING_SIGNALS:
        signal.signal(number, signal.default_int_handler)
    with suppress(KeyboardInterrupt), nodes.running(parameters) as processes:
        processes.wait()
