"""How samples press on the simulated robot: the tables of docs/results/execution.md.

    python benchmarks/execution.py [PART ...] [--work FOLDER]

The folder keeps data sets and models, and whatever it lacks is made. The part `rate` runs the
nodes in real time, and needs an otherwise idle machine.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from workspace import choose

from dab_lfd.demos.dataset import DataSet
from dab_lfd.evaluation.execution import CONDITIONS, Condition, ExecutionScores, execute, table
from dab_lfd.evaluation.rig import Link
from dab_lfd.sim.lab import Lab
from dab_lfd.sim.simulate import simulate
from dab_lfd.skill import Skill
from dab_lfd.task import Task

Rows = Iterator[ExecutionScores]


def model(work: Path, lab: str, friction: float | None = None, takes: int = 200) -> Path:
    """A model that was taught in a shipped lab, with another joint friction if one is given."""
    name = lab if friction is None else f"{lab}-friction-{friction}"
    if not (path := work / f"{name}.model").exists():
        if not (work / name).exists():
            changes = {} if friction is None else {"joint_friction": friction}
            task = Task.load("panda_dab" if lab == "panda" else "pr2_dab")
            simulate(work / name, takes, lab=Lab.load(lab).but(**changes), task=task)
        Skill.train(DataSet.open(work / name)).save(path)
    return path


def run(path: Path, dabs: int, *conditions: Condition) -> Rows:
    """A row as soon as it is known."""
    skill = Skill.load(path)
    for condition in conditions:
        yield from execute(skill, dabs, conditions=[condition])


def targets(work: Path) -> Rows:
    """The conditions of `dab-lfd evaluate --execute`, at 0.5 N·m of friction."""
    rough = model(work, "main", friction=0.5)
    yield from run(rough, 100, CONDITIONS[0])
    yield from run(rough, 30, *CONDITIONS[1:4])
    yield from run(rough, 10, *CONDITIONS[4:])


def others(work: Path) -> Rows:
    """Robots that nothing was tuned on."""
    yield from run(model(work, "second"), 20, Condition("second lab"))
    yield from run(model(work, "panda"), 20, Condition("Panda"))


def friction(work: Path) -> Rows:
    """With the friction that the takes showed, and with another."""
    for level in (0.1, 1.0):
        yield from run(model(work, "main", level, 50), 10, Condition(f"{level}, as taught"))
    for level in (0.0, 0.15, 0.3, 0.5, 0.75, 1.0):
        condition = Condition(f"{level}, taught at 0.3", lab={"joint_friction": level})
        yield from run(model(work, "main"), 10, condition)


def robustness(work: Path) -> Rows:
    """A robot, a surface and a link that differ from the takes'."""

    def scaled(by: float) -> dict[str, float]:
        return {"mass_scale": by, "damping_scale": by, "joint_friction": 0.3 * by}

    hard, slow = {"contact_stiffness": 50_000}, Link(latency=0.01, jitter=0.001, speeds=False)
    yield from run(
        model(work, "main"),
        6,
        Condition("arm × 0.5", lab=scaled(0.5)),
        Condition("arm × 1.5", lab=scaled(1.5)),
        Condition("1 kN/m", lab={"contact_stiffness": 1000}),
        Condition("10 kN/m", lab={"contact_stiffness": 10_000}),
        Condition("50 kN/m", lab=hard),
        Condition("1000 Hz", rate=1000),
        Condition("30 ms latency", link=Link(latency=0.03)),
        Condition("poor link", link=slow, rate=100),
        Condition("poor link, 50 kN/m, arm × 0.5", link=slow, rate=100, lab=scaled(0.5) | hard),
        Condition("poor link, 50 kN/m, arm × 1.5", link=slow, rate=100, lab=scaled(1.5) | hard),
        Condition("pose output", output="pose"),
    )


def rate(work: Path) -> Rows:
    """When torques are sent during three dabs, with the nodes of `dab-lfd serve --sim`."""
    import rclpy
    from std_msgs.msg import Float64MultiArray

    from dab_lfd.nodes import stack
    from dab_lfd.nodes.visitor import visiting

    nodes, sent = stack.generate(model(work, "main"), sim=True), []
    with nodes.running() as processes, visiting(nodes.task, processes) as visitor:
        # The commands are read in batches, so that listening takes next to no core from the loop.
        listener, topic = rclpy.create_node("listener"), nodes.task.topics.command
        queue = listener.create_subscription(Float64MultiArray, topic, print, 2000).handle

        def read() -> None:
            while taken := queue.take_message(Float64MultiArray, True):
                sent.append(taken[1]["source_timestamp"])

        visitor.create_timer(0.2, read)
        for seed in (1, 2, 3):
            visitor.visit("", samples=1, seed=seed)
    periods = np.diff(sent) / 1e6
    print(
        f"{len(sent)} commands at {1000 / periods.mean():.1f} Hz. Period: median "
        f"{np.median(periods):.2f} ms, p99 {np.percentile(periods, 99):.2f} ms, "
        f"longest {periods.max():.1f} ms."
    )
    yield from ()


PARTS = {part.__name__: part for part in (targets, others, friction, robustness, rate)}


def main() -> None:
    """Print each part's rows as Markdown, and why any dab was stopped."""
    parts, work = choose(PARTS, __doc__)
    for part in parts:
        print(f"\n{part}", flush=True)
        for index, scores in enumerate(PARTS[part](work)):
            shown = table([scores])
            for row in [shown.header] * (index == 0) + shown.rows:
                print("|", " | ".join(row), "|", flush=True)
            for fault in sorted(set(scores.faults))[:3]:
                print("   ", fault)


if __name__ == "__main__":
    main()
