"""How faithfully the scripted teacher dabs: python benchmarks/simulator.py"""

import numpy as np

from dab_lfd.sim.factors import UNITS
from dab_lfd.sim.lab import Lab
from dab_lfd.sim.simulate import CONTROL_RATE, demonstrate
from dab_lfd.sim.world import World
from dab_lfd.task import Task

TAKES = 50


def fidelity() -> None:
    """The 95th percentile of the distance between what the teacher drew and the true contact."""
    print("| lab |", " | ".join(f"{name}, {unit}" for name, unit in UNITS.items()), "|")
    for name, task in (("main", "pr2_dab"), ("second", "pr2_dab"), ("panda", "panda_dab")):
        lab, rng = Lab.load(name), np.random.default_rng(0)
        with World(lab, Task.load(task), CONTROL_RATE) as world:
            words = np.resize(list(lab.factor_of), TAKES)
            shown = [demonstrate(world, word, rng) for word in words]
        errors = [[abs(s.measured[factor] - s.intent[factor]) for factor in UNITS] for s in shown]
        print(f"| {name} |", " | ".join(f"{e:.2g}" for e in np.percentile(errors, 95, axis=0)), "|")


if __name__ == "__main__":
    fidelity()
