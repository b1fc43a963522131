"""Data sets of simulated takes: the scripted teacher teleoperates the simulated arm."""

import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.control.compliance import Compliance
from dab_lfd.control.teleop import Teleop
from dab_lfd.demos.dataset import MAX_TAKES, DataSet
from dab_lfd.demos.take import Take
from dab_lfd.errors import DataError
from dab_lfd.progress import Progress, silent
from dab_lfd.robot.trajectory import Trajectory
from dab_lfd.sim.demonstrator import (
    ATTEMPTS,
    HEADSET,
    RATE,
    Demonstrator,
    draw_intent,
    gave_up,
    went_well,
    words_to_teach,
)
from dab_lfd.sim.factors import measure
from dab_lfd.sim.lab import Lab
from dab_lfd.sim.world import World
from dab_lfd.task import Task
from dab_lfd.workers import spread

CONTROL_RATE = 2 * RATE
"""Hz: the slowest at which the compliant controller keeps its stiffness."""

_TAKES_A_WORKER = 10


@dataclass(frozen=True, eq=False)
class Demonstration:
    """A take, and the truth about it."""

    take: Take
    intent: dict[str, float]
    """The factors that the teacher drew."""
    measured: dict[str, float]
    """The factors that the true contact shows."""
    force: Array
    """(T,) N of true contact, at the take's times."""
    landmark: Array
    """(3,) m."""


def simulate(
    folder: str | Path,
    count: int,
    seed: int = 0,
    lab: Lab | None = None,
    task: Task | None = None,
    progress: Progress = silent,
) -> DataSet:
    """Add `count` takes to a data set, with the words in turn, on every core.

    A take depends on the seed and its number alone. Above ten takes this starts processes,
    so a script calls it under `if __name__ == "__main__"`.
    """
    if not 1 <= count <= MAX_TAKES:
        raise DataError(f"Cannot simulate {count} takes. Ask for 1 to {MAX_TAKES:,}.")
    task = task or Task.load()
    lab = lab or Lab.of(task)
    progress("Simulating", 0.0)
    with World(lab, task, CONTROL_RATE) as world:
        # A lab that cannot work says so here, before it leaves a folder behind.
        demonstrate(world, words_to_teach(lab, task)[0], np.random.default_rng(seed))
    dataset = DataSet.create(folder, task, {"simulated": lab.model_dump(mode="json")})
    used = {*dataset.names, *dataset.dropped}
    free = (number for number in itertools.count(1) if _name(number) not in used)
    numbers = list(itertools.islice(free, count))
    with spread(partial(_recording, dataset, lab, seed), numbers, _TAKES_A_WORKER) as recorded:
        for done, _ in enumerate(recorded, 1):
            progress("Simulating", done / count)
    return dataset


def demonstrate(world: World, word: str, rng: np.random.Generator, name: str = "") -> Demonstration:
    """One take in a new scene of a world that runs at `CONTROL_RATE`."""
    lab = world.lab
    for _ in range(ATTEMPTS):
        world.reset(rng)
        scene, intent = world.scene(), draw_intent(lab, word, rng)
        position, effort, force, place, struck = _teleoperate(world, intent, rng)
        time = np.arange(len(force)) / RATE
        measured = measure(time, force, place, world.landmark)
        if measured and went_well(lab, word, intent, measured, any(struck)):
            take = Take(name, Trajectory(time, position, effort), scene, (word,))
            return Demonstration(take, intent, measured, force, world.landmark)
    raise gave_up(word)


def _teleoperate(world: World, intent: dict[str, float], rng: np.random.Generator) -> list[Array]:
    """Joint positions and efforts, then the true force, place and strikes, over time."""
    arm, state, contact = world.arm, world.state(), world.contact()
    tool = arm.pose(state.position)
    teleop, law = Teleop(world.task.limits, tool), Compliance(arm, state.position, world.period)
    rows = []
    teacher = Demonstrator(world.lab, arm, tool, world.landmark, intent, lambda: contact, rng)
    for hand in teacher:
        rows.append((state.position, state.effort, contact.force, contact.place, contact.struck))
        target = teleop.step(arm.pose(state.position), hand, HEADSET, True, 1 / RATE)
        for _ in range(round(1 / RATE / world.period)):
            world.step(law.torque(state.position, state.velocity, target))
            state = world.state()
        contact = world.contact()
    return [np.array(column) for column in zip(*rows, strict=True)]


@contextmanager
def _recording(dataset: DataSet, lab: Lab, seed: int) -> Iterator[Callable[[int], None]]:
    words = words_to_teach(lab, dataset.task)
    with World(lab, dataset.task, CONTROL_RATE) as world:

        def record(number: int) -> None:
            word, rng = words[(number - 1) % len(words)], np.random.default_rng([seed, number])
            dataset.add(demonstrate(world, word, rng, _name(number)).take)

        yield record


def _name(number: int) -> str:
    return f"take_{number:04}"
