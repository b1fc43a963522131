"""Which nodes make up each job. The launch files and the command line both start from here."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from dab_lfd.demos.manifest import TASK
from dab_lfd.errors import SetupError
from dab_lfd.nodes.choices import PARAMETERS, Part, Teacher
from dab_lfd.nodes.isolation import isolated
from dab_lfd.nodes.processes import Processes, Program
from dab_lfd.task import DEFAULT_TASK, Task


@dataclass(frozen=True)
class Stack:
    """Nodes that start and end together."""

    programs: tuple[Program, ...]
    task: Task

    @property
    def simulated(self) -> bool:
        """Whether it must be kept away from real robots."""
        return any(program.name == "simulator" for program in self.programs)

    def configured(self, file: Path = PARAMETERS) -> tuple[Program, ...]:
        """The programs, reading their other parameters from `file`."""
        if not file.is_file():
            raise SetupError(f"There is no parameter file {file}. Start from {PARAMETERS}.")
        return tuple(replace(program, parameter_file=file) for program in self.programs)

    @contextmanager
    def confined(self) -> Iterator[None]:
        """If it is simulated, isolate whatever this process starts or joins meanwhile."""
        with isolated() if self.simulated else nullcontext() as join:
            if join:
                print(f"Simulating on localhost. To join from another shell:\n  {join}", flush=True)
            yield

    @contextmanager
    def running(self, parameters: Path = PARAMETERS) -> Iterator[Processes]:
        """Run the nodes. `rclpy.init()` within the block joins them."""
        with self.confined(), Processes(self.configured(parameters), os.environ) as processes:
            yield processes


def record(
    into: Path, task: str = "", sim: bool = False, teacher: Teacher = Teacher.auto, lab: str = ""
) -> Stack:
    """Record takes. With no `task`, that is the data set's own, or the default for a new one."""
    if teacher == Teacher.auto:
        teacher = Teacher.keyboard if sim else Teacher.vive
    if teacher in (Teacher.keyboard, Teacher.script) and not sim:
        raise SetupError(
            f"The {teacher} has no dead-man button, so it drives only the simulator. "
            "Simulate, or choose the teacher vive, external or hand."
        )
    task = task or (str(into / TASK) if (into / TASK).is_file() else DEFAULT_TASK)
    loaded, given = Task.load(task), {"task": task}
    programs = [
        Program("recorder", {**given, "into": str(into), "simulated": sim}),
        Program("keyboard", {"drive": teacher == Teacher.keyboard}),
    ]
    if teacher != Teacher.hand:
        if loaded.robot is None:
            raise SetupError(
                "Teleoperation needs the arm's URDF. Add a `robot` section to the task file, or "
                "choose the teacher hand and guide the arm itself."
            )
        controller = Program("controller", {**given, "teleop": True, "simulated": sim})
        programs += [Program("teleop", given), controller]
    if teacher == Teacher.vive:
        programs.append(Program("vive"))
    if teacher == Teacher.script:
        programs.append(Program("demonstrator", {**given, "lab": lab}))
    return Stack((*programs, *_robot(sim, given, lab)), loaded)


def train(demos: Path, model: Path, at_start: bool = True) -> Stack:
    """Serve the action that trains `model` on `demos`."""
    from dab_lfd.demos.dataset import DataSet

    trainer = Program("trainer", {"demos": str(demos), "model": str(model), "at_start": at_start})
    return Stack((trainer,), DataSet.open(demos).task)


def generate(
    model: Path,
    sim: bool = False,
    part: Part = Part.all,
    task: str = "",
    preference: str = "",
    lab: str = "",
) -> Stack:
    """Generate dabs and execute them. The controller follows `task`, or else the model's own."""
    from dab_lfd.skill import Skill

    if sim and part != Part.all:
        raise SetupError("A simulation stays on one machine. Run all of its parts together.")
    if not task and (model.exists() or part == Part.controller):
        loaded, given = Skill.load(model).task, {"model": str(model)}
    else:
        loaded, given = Task.load(task or DEFAULT_TASK), {"task": task or DEFAULT_TASK}
    programs = []
    if part != Part.controller:
        programs.append(Program("generator", {"model": str(model), "preference": preference}))
    # The generator can wait for its model, but a real arm's limits are not ours to guess.
    known = sim or task or model.exists()
    controllable = known and loaded.robot and loaded.topics.command
    if part == Part.controller or (part == Part.all and controllable):
        programs.append(Program("controller", {**given, "simulated": sim}))
    return Stack((*programs, *_robot(sim, given, lab)), loaded)


def _robot(sim: bool, given: dict[str, str], lab: str) -> list[Program]:
    """The simulator, if any. It stays until the controller has sent its resting torque."""
    if lab and not sim:
        raise SetupError(f"The lab {lab} is for the simulator. Simulate, or name no lab.")
    return [Program("simulator", {**given, "lab": lab}, outlives="controller")] if sim else []
