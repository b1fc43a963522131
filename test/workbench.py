"""For the controller's tests: a few simulated takes that serve as samples, and rigs to run them."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from dab_lfd.control.plan import Sample
from dab_lfd.evaluation.rig import Link, Rig
from dab_lfd.robot.efforts import EffortModel
from dab_lfd.sim.factors import measure
from dab_lfd.sim.lab import Lab
from dab_lfd.sim.simulate import CONTROL_RATE, demonstrate
from dab_lfd.sim.world import World
from dab_lfd.task import Task

WORDS = ("hard", "soft", "left", "right", "front", "behind", "short", "quick")


@dataclass(frozen=True)
class Workbench:
    task: Task
    lab: Lab
    samples: dict
    taught: dict
    """The true factors of each sample, with the landmark at the origin."""

    def rig(self, rate=100, link=None, task=None, start=None, **lab):
        world = World(self.lab.but(**lab), task or self.task, rate)
        world.reset(7, start)
        return Rig(world, link or Link(latency=1 / rate))

    def but(self, section, **changes):
        """The task with some fields of a section changed."""
        changed = getattr(self.task, section).model_copy(update=changes)
        return self.task.model_copy(update={section: changed})


@cache
def workbench(name="pr2_dab"):
    task = Task.load(name)
    lab = Lab.of(task).but(picture=(16, 16))
    with World(lab, task, CONTROL_RATE) as world:
        shown = {w: demonstrate(world, w, np.random.default_rng(i)) for i, w in enumerate(WORDS)}
    motions = {word: each.take.motion.resampled(0.02) for word, each in shown.items()}
    efforts = EffortModel.fit(world.arm, list(motions.values()))
    samples = {word: Sample(motion, True, efforts) for word, motion in motions.items()}
    taught = {}
    for word, each in shown.items():
        forward, sideways = each.landmark[:2] + [each.measured[k] for k in ("forward", "sideways")]
        taught[word] = each.measured | {"forward": forward, "sideways": sideways}
    return Workbench(task, lab, samples, taught)


def factors(run):
    return measure(run.time, run.force, run.place, np.zeros(3))


def edited(sample, **arrays):
    """The sample with its time, position or effort replaced."""
    return replace(sample, trajectory=replace(sample.trajectory, **arrays))


def step_until(rig, phase, then=0.0):
    """Run into a phase of the dab, and `then` s more."""
    while rig.supervisor.dab.phase != phase:
        rig.step()
    step_for(rig, then)


def step_for(rig, seconds):
    for _ in range(round(seconds / rig.world.period)):
        rig.step()
