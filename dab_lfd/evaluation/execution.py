"""Samples executed on the simulated robot, judged by the true contact."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from dab_lfd.control.plan import Sample
from dab_lfd.errors import DabError
from dab_lfd.evaluation.rig import Link, Rig
from dab_lfd.evaluation.tables import Table
from dab_lfd.progress import Progress, silent
from dab_lfd.sim.factors import measure
from dab_lfd.sim.lab import Lab
from dab_lfd.sim.world import World
from dab_lfd.skill import Skill


@dataclass(frozen=True)
class Condition:
    """How the robot that executes differs from the one that was taught."""

    name: str
    table: float = 0.0
    """m higher."""
    link: Link = field(default_factory=Link)
    output: str = "torque"
    rate: float = 200.0
    """Joint states a second."""
    lab: dict[str, Any] = field(default_factory=dict)
    """Other changes to the lab."""


CONDITIONS = (
    Condition("as taught"),
    Condition("table 2 cm higher", table=0.02),
    Condition("table 2 cm lower", table=-0.02),
    Condition("wrist sensor", link=Link(sensor=True)),
    Condition("positions only", output="position"),
    Condition("positions only, 2 cm higher", 0.02, output="position"),
    Condition("positions only, 2 cm lower", -0.02, output="position"),
)


@dataclass(frozen=True)
class ExecutionScores:
    """Errors are against the sample, over the dabs that ran to their end; None if none did."""

    condition: str
    dabs: int
    one_word: float
    """The share that obeyed their word. A dab that was refused or stopped obeys nothing."""
    all_words: float
    """The same for specs with a word of every group."""
    force_p95: float | None
    """N, on the plateau. A dab that never touched has missed by all of its force."""
    place_p95: float | None
    """m."""
    impact: float | None
    """N: the most by which the force ever exceeded the asked one, in stopped dabs too."""
    extra_time: float | None
    """s: the most by which a dab outlasted its sample."""
    faults: tuple[str, ...]
    """Why dabs were refused or stopped."""


def execute(
    skill: Skill,
    dabs: int = 20,
    progress: Progress = silent,
    conditions: Sequence[Condition] = CONDITIONS,
) -> list[ExecutionScores]:
    """Execute `dabs` samples under each condition: half for one word, half for a word a group."""
    if "simulated" not in skill.origin or not skill.presses:
        raise DabError(
            "Only a model of simulated presses can be executed here, as the simulator must know "
            "its robot and what its words mean. Try others with `dab-lfd serve`."
        )
    if dabs < 2:
        raise DabError(f"{dabs} dabs are too few to judge. Ask for 2 or more.")
    return [_execute_under(condition, skill, dabs, progress) for condition in conditions]


def table(scores: Sequence[ExecutionScores]) -> Table:
    """One row for each condition."""

    def cell(value: float | None, unit: str, scale: float = 1.0) -> str:
        return "–" if value is None else f"{scale * value:.2f} {unit}".strip()

    header = ["one word", "all words", "force p95", "place p95", "impact", "longer by", "faults"]
    rows = [
        [
            each.condition,
            cell(each.one_word, ""),
            cell(each.all_words, ""),
            cell(each.force_p95, "N"),
            cell(each.place_p95, "mm", 1000),
            cell(each.impact, "N"),
            cell(each.extra_time, "s"),
            f"{len(each.faults)} of {each.dabs}",
        ]
        for each in scores
    ]
    return Table("Executed dabs, by the simulator's true contact", ["", *header], rows)


def _execute_under(
    condition: Condition, skill: Skill, dabs: int, progress: Progress
) -> ExecutionScores:
    task, lab = skill.task, Lab.of(skill.task, skill.origin)
    lab = lab.but(table_height=lab.table_height + condition.table, **condition.lab)
    control = task.control.model_copy(update={"output": condition.output})
    words = [word for word in task.group_of if word in skill.words]
    groups = [known for own in task.groups.values() if (known := [w for w in own if w in words])]
    tally, obeyed = _Tally(), np.zeros(dabs)
    with World(lab, task.model_copy(update={"control": control}), condition.rate) as world:
        # Spawned streams are ones that no seed of `simulate` gives, so these scenes are unseen.
        for index, rng in enumerate(np.random.default_rng(1).spawn(dabs)):
            world.reset(rng)
            in_turn = words[index // 2 % len(words)]
            spec = [rng.choice(own) for own in groups] if index % 2 else [in_turn]
            try:
                measured = tally.run(Rig(world, condition.link), _draw(skill, world, spec, index))
                obeyed[index] = bool(measured and all(lab.obeys(word, measured) for word in spec))
            except DabError as error:
                tally.faults.append(str(error))
            progress(f"Executing: {condition.name}", (index + 1) / dabs)
    return ExecutionScores(
        condition=condition.name,
        dabs=dabs,
        one_word=float(obeyed[::2].mean()),
        all_words=float(obeyed[1::2].mean()),
        force_p95=_percentile(tally.force, 95),
        place_p95=_percentile(tally.place, 95),
        impact=_percentile(tally.impact, 100),
        extra_time=_percentile(tally.extra_time, 100),
        faults=tuple(tally.faults),
    )


def _draw(skill: Skill, world: World, words: list[str], seed: int) -> Sample:
    scene = world.scene()
    (dab,) = skill.sample(", ".join(words), scene, seed=seed)
    return Sample(dab, skill.presses, skill.efforts, scene.posture)


class _Tally:
    """Each dab's errors against its sample."""

    def __init__(self) -> None:
        self.force: list[float] = []
        self.place: list[float] = []
        self.impact: list[float] = []
        self.extra_time: list[float] = []
        self.faults: list[str] = []

    def run(self, rig: Rig, sample: Sample) -> dict[str, float] | None:
        """Execute a sample, and give its true factors; None if it was stopped or missed."""
        run, landmark, motion = rig.run(sample), rig.world.landmark, sample.trajectory
        asked = run.press.force if run.press else 0.0
        self.impact.append(run.force.max() - asked)
        if run.outcome.fault or run.press is None:
            self.faults.append(str(run.outcome))
            return None
        self.extra_time.append(run.time[-1] - motion.duration)
        measured = measure(run.time, run.force, run.place, landmark)
        self.force.append(abs((measured["force"] if measured else 0.0) - asked))
        if measured:
            held = (motion.time >= run.press.plateau) & (motion.time <= run.press.release)
            x, y, _ = rig.world.arm.path(motion.position[held]).mean(axis=0) - landmark
            self.place.append(np.hypot(measured["forward"] - x, measured["sideways"] - y))
        return measured


def _percentile(values: list[float], share: float) -> float | None:
    return float(np.percentile(values, share)) if values else None
