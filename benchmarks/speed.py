"""Every feature through each interface, at the usual size and at ten times it.

    python benchmarks/speed.py [PART ...] [--work FOLDER]

The takes are those of the second lab, which nothing was tuned on. Both sides of a ratio are
measured within one part. docs/results/speed.md tells how long each part takes.
"""

import os
import subprocess
import tempfile
import time
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from data_sets import measure, write_bags
from movement_primitives.promp import ProMP
from promp import STEPS, WEIGHTS
from workspace import TAKES, choose, lab_demos

from dab_lfd.demos.dataset import TAKES as TAKES_FOLDER
from dab_lfd.demos.dataset import DataSet
from dab_lfd.demos.manifest import TASK
from dab_lfd.skill import Skill

SPEC = "soft, left"

Rows = Iterator[tuple[str, str]]
"""What was measured, and the result."""


def command(what: str, *arguments: object) -> tuple[str, str]:
    """The row of one whole `dab-lfd` command."""
    wall, cpu, memory = measure(*arguments)
    return what, f"{wall:.2f} s ({cpu:.2f} s of CPU), {memory:.0f} MB"


def median_time(call: Callable[[], object], repeats: int) -> float:
    """s, after one call to warm up."""
    return float(np.median(timeit.repeat(call, "gc.enable()", number=1, repeat=repeats + 1)[1:]))


def start(demos: DataSet, model: Path, scratch: Path) -> Rows:
    """Commands that must not load torch."""
    for what, arguments in {
        "--help": ["--help"],
        "inspect DEMOS": ["inspect", demos.path],
        "inspect MODEL": ["inspect", model],
        "train, with an argument missing": ["train", demos.path],
    }.items():
        run = partial(subprocess.run, ["dab-lfd", *arguments], capture_output=True, text=True)
        imports = run(env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
        torch = any(line.split()[-1:] == ["torch"] for line in imports.splitlines())
        yield f"`dab-lfd {what}`", f"{median_time(run, 3):.2f} s, {'WITH' if torch else 'no'} torch"


def python(demos: DataSet, model: Path, scratch: Path) -> Rows:
    """`Skill`, with a ProMP's sampling beside its own."""
    skill, take = Skill.load(model), demos.read(demos.names[0])
    promp = ProMP(2 * len(skill.task.joints), WEIGHTS)
    rng, phase = np.random.default_rng(0), np.linspace(0, 1, STEPS)
    # A full covariance, like a fitted one: the default is diagonal and factorises sooner.
    promp.weight_cov = np.cov(rng.normal(size=(promp.n_weights, TAKES)))
    yield "`Skill.load`", f"{1000 * median_time(partial(Skill.load, model), 5):.1f} ms"
    look = partial(skill.look, take.scene)
    yield "`Skill.look`", f"{1000 * median_time(look, 100):.1f} ms"
    yield "`Skill.describe`", f"{1000 * median_time(partial(skill.describe, take), 20):.1f} ms"
    for n, repeats in {1: 20, 10: 10, 100: 5, 1000: 1}.items():
        calls = (
            partial(skill.generate, SPEC, take.scene.image, n),
            partial(promp.sample_trajectories, phase, n, rng),
        )
        # In turns, since the machine's own speed drifts.
        times = [[median_time(call, repeats) for call in calls] for _ in range(7)]
        ours, theirs = np.median(times, axis=0)
        result = f"{1000 * ours:.1f} ms; ProMP {1000 * theirs:.1f} ms: {theirs / ours:.1f} times"
        yield f"`Skill.generate`, n = {n}", result + " as fast"


def commands(demos: DataSet, model: Path, scratch: Path) -> Rows:
    """The commands on a model."""
    bag = demos.path / TAKES_FOLDER / demos.names[0]
    generate = ["generate", model, SPEC, "--image", bag]
    for n in (1, 100, 1000):
        yield command(f"`generate -n {n}`", *generate, "-n", n)
    for n in (100, 1000):
        out = scratch / "dabs.csv"
        yield command(f"`generate -n {n} --out dabs.csv`", *generate, "-n", n, "--out", out)
    yield command("`describe`", "describe", model, bag)
    yield command("`evaluate`", "evaluate", model)
    yield command("`evaluate --report`", "evaluate", model, "--report", scratch / "report.html")


def ros(demos: DataSet, model: Path, scratch: Path) -> Rows:
    """/generate_dab beside a service with nothing to compute, and the action /train."""
    from speed_ros import round_trips, training

    for camera in ("raw", "compressed", "simulated"):
        yield from round_trips(model, SPEC, camera)
    yield training(demos.path, scratch / "model")


def simulate(demos: DataSet, model: Path, scratch: Path) -> Rows:
    """Making takes."""
    for count in (TAKES // 10, TAKES):
        into = scratch / str(count)
        yield command(f"`simulate --demos {count}`", "simulate", "--into", into, "--demos", count)


def scale(demos: DataSet, model: Path, scratch: Path) -> Rows:
    """Import, inspect and train on the takes, and on ten copies of each."""
    bags, runs = list(write_bags(demos, scratch / "bags", 10 * TAKES)), []
    for count in (TAKES, 10 * TAKES):
        into = scratch / str(count)
        runs.append(
            {
                "import": measure(
                    "import", *bags[:count], "--into", into, "--task", demos.path / TASK
                ),
                "inspect": measure("inspect", into),
                "train": measure("train", into, "--out", scratch / "model"),
            }
        )
        if len(DataSet.open(into)) != count:
            raise SystemExit("Not every bag became a take.")
    for name in runs[0]:
        (time_a, _, memory_a), (time_b, _, memory_b) = (run[name] for run in runs)
        yield (
            f"`{name}`, {TAKES} and {10 * TAKES} takes",
            f"{time_a:.1f} and {time_b:.1f} s ({time_b / time_a:.1f} times); "
            f"{memory_a:.0f} and {memory_b:.0f} MB ({memory_b / memory_a:.1f} times)",
        )


def preference(demos: DataSet, model: Path, scratch: Path) -> Rows:
    """The commands on path preferences."""
    model = scratch / "preference"
    for count in (100, 1000):
        into = scratch / str(count)
        for name, arguments in {
            "simulate": ["--into", into, "--scenes", count],
            "train": [into / "paths.csv", "--out", model],
            "score": [model, into / "paths.csv", "--out", scratch / "scored.csv"],
            "analyse": [model, into / "paths.csv"],
        }.items():
            yield command(f"`preference {name}`, {count} scenes", "preference", name, *arguments)
    yield command("`preference explain`", "preference", "explain", model, min(into.rglob("*.png")))


def paper(demos: DataSet, model: Path, scratch: Path) -> Rows:
    """The whole `train` command, with the default preset and with the paper's."""
    train = ["train", demos.path, "--out", scratch / "model", "--preset"]
    ours, theirs = (measure(*train, preset)[0] for preset in ("default", "paper"))
    yield "`train`; `--preset paper`", f"{ours:.1f} s; {theirs:.0f} s: {theirs / ours:.0f} times"


PARTS = {
    part.__name__: part
    for part in (start, python, commands, ros, simulate, scale, preference, paper)
}


def main() -> None:
    """Print a Markdown table, each row as soon as it is known."""
    parts, work = choose(PARTS, __doc__)
    demos, model = lab_demos(work, "second"), work / "second.model"
    began = time.monotonic()
    Skill.train(demos).save(model)
    print("| part | what | result |\n|---|---|---|")
    print(f"| | `Skill.train` and `save`, {TAKES} takes | {time.monotonic() - began:.1f} s |")
    for part in parts:
        with tempfile.TemporaryDirectory(dir=work) as scratch:
            for what, result in PARTS[part](demos, model, Path(scratch)):
                print(f"| {part} | {what} | {result} |", flush=True)


if __name__ == "__main__":
    main()
