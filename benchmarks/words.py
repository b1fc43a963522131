"""How well each model obeys words: the table of docs/results/words.md.

    python benchmarks/words.py [PART ...] [--work FOLDER]

The folder keeps the data sets `main` and `second` and the paper's models, and whatever it lacks
is made. The part `kuka` needs real recordings, imported as FOLDER/kuka.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
from promp import WordPrimitives
from workspace import choose, lab_demos

from dab_lfd.control.plan import Sample
from dab_lfd.demos.dataset import DataSet
from dab_lfd.demos.take import Take
from dab_lfd.evaluation.held_out import held_out_exam
from dab_lfd.evaluation.judge import Judge
from dab_lfd.evaluation.rig import Rig
from dab_lfd.evaluation.scores import Scores, score
from dab_lfd.evaluation.simulated import simulated_exam
from dab_lfd.learning.reduction import reduce
from dab_lfd.sim.factors import measure
from dab_lfd.sim.lab import Lab
from dab_lfd.sim.world import World
from dab_lfd.skill import Skill
from dab_lfd.task import Task

SEEDS = range(3)
SCENES = 30
RECIPES = {
    "paper": {"preset": "paper"},
    "paper-gamma": {"preset": "paper", "gamma": 1000.0},
    "vae": {"preset": "vae"},
}


@cache
def simulated(work: Path, lab: str) -> tuple[DataSet, list[Take]]:
    """A lab's 200 takes."""
    demos = lab_demos(work, lab)
    return demos, [reduce(take) for take in demos]


def all_takes(task: Task, takes: list[Take], seed: int) -> list[Take]:
    """As they were recorded."""
    return takes


def fifty_takes(task: Task, takes: list[Take], seed: int) -> list[Take]:
    """Five of each word, and other ones for each seed."""
    return takes[50 * seed : 50 * (seed + 1)]


def wrong_labels(task: Task, takes: list[Take], seed: int) -> list[Take]:
    """A twentieth of the takes bear the opposite of their word."""
    opposite = {a: b for pair in task.groups.values() for a, b in (pair, pair[::-1])}
    wrong = np.random.default_rng(seed).choice(len(takes), len(takes) // 20, replace=False)
    return [
        replace(take, words=(opposite[take.words[0]],)) if index in wrong else take
        for index, take in enumerate(takes)
    ]


def default(lab: str, pick: Callable[..., list[Take]], work: Path) -> Iterator[Scores]:
    """The default preset, for each seed."""
    demos, takes = simulated(work, lab)
    for seed in SEEDS:
        chosen = pick(demos.task, takes, seed)
        skill = Skill.fit(demos.task, chosen, seed=seed, origin=demos.origin)
        yield score(demos.task, simulated_exam(skill, SCENES))


def executed_misses(work: Path) -> Iterator[Scores]:
    """What the second lab's samples of "slow" truly do, where the judge reads them as quick."""
    skill = Skill.train(lab_demos(work, "second"))
    lab, judge = Lab.of(skill.task, skill.origin), Judge(skill.task, skill.takes, skill.presses)
    obeyed = []
    with World(lab, skill.task, rate=200) as world:
        for rng in np.random.default_rng(2).spawn(SCENES):
            world.reset(rng)
            scene = world.scene()
            dabs = skill.sample("slow", scene, 20, int(rng.integers(2**32)))
            for dab, reading in zip(dabs, judge.read(dabs, scene.posture), strict=True):
                if not lab.obeys("slow", {"rise": reading.values["rise"][0]}):
                    run = Rig(world).run(Sample(dab, skill.presses, skill.efforts))
                    truth = measure(run.time, run.force, run.place, world.landmark)
                    obeyed.append(bool(truth and lab.obeys("slow", truth)))
    print(f"Of {20 * SCENES} samples {len(obeyed)} miss; executed, {sum(obeyed)} of those obey.")
    yield from ()


def kuka(work: Path) -> Iterator[Scores]:
    """The default preset on real takes, in cross-validation."""
    if not (work / "kuka").exists():
        print(f"  There are no takes in {work / 'kuka'}.")
        return
    skill = Skill.train(DataSet.open(work / "kuka"))
    yield from (score(skill.task, held_out_exam(skill, seed)) for seed in SEEDS)


def recipe(name: str, work: Path) -> Iterator[Scores]:
    """One of the paper's models, which takes a quarter of an hour to train and so is kept."""
    path = work / f"{name}.model"
    if not path.exists():
        Skill.train(lab_demos(work, "main"), **RECIPES[name]).save(path)
    skill = Skill.load(path)
    yield score(skill.task, simulated_exam(skill, SCENES))


def promp(work: Path) -> Iterator[Scores]:
    """The ProMPs, in the same scenes."""
    skill = Skill.train(lab_demos(work, "main"))
    exam, sample = simulated_exam(skill, SCENES), WordPrimitives(skill).sample
    trials = [replace(trial, sample=sample) for trial in exam.trials]
    yield score(skill.task, replace(exam, trials=trials))


PARTS: dict[str, Callable[[Path], Iterator[Scores]]] = {
    **{
        lab + suffix: partial(default, lab, pick)
        for lab in ("main", "second")
        for suffix, pick in [("", all_takes), ("-50", fifty_takes), ("-wrong", wrong_labels)]
    },
    "second-misses": executed_misses,
    "kuka": kuka,
    **{name: partial(recipe, name) for name in RECIPES},
    "promp": promp,
}


def figures(scores: Scores) -> dict[str, float | None]:
    """One run's line of the table."""
    lowest = scores.lowest_point_p95
    return {
        "one word": scores.mean,
        "worst": scores.worst,
        **{f"{length} words": share for length, share in scores.combinations.items()},
        "lowest point, mm": lowest and 1000 * lowest,
        "least spread": min(filter(None, scores.spread.values()), default=None),
        "most disturbance": max(
            (
                shift
                for word in scores.words.values()
                for shift in word.disturbance.values()
                if shift
            ),
            default=None,
        ),
        "copies": scores.copies,
        "refused": scores.refused / scores.samples,
        **{word: each.accuracy for word, each in scores.words.items()},
        **{f"{word} MAE": each.pixel_mae for word, each in scores.words.items()},
    }


def main() -> None:
    """Print each part's figures: the mean, then each seed's."""
    parts, work = choose(PARTS, __doc__)
    for part in parts:
        print(f"\n{part}", flush=True)
        runs = [figures(scores) for scores in PARTS[part](work)]
        for name in runs[0] if runs else ():
            if values := [run[name] for run in runs if run.get(name) is not None]:
                seeds = " ".join(f"{value:.3f}" for value in values) * (len(runs) > 1)
                print(f"  {name:18}{np.mean(values):8.3f}   {seeds}", flush=True)


if __name__ == "__main__":
    main()
