"""How faithfully the scripted teacher dabs, and how long `dab-lfd simulate` takes.

python benchmarks/simulator.py [fidelity] [speed]
"""

import os
import subprocess
import sys
import tempfile
import time

import numpy as np

from dab_lfd.sim.lab import UNITS, Lab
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


def speed() -> None:
    """The whole command, for 200 takes."""
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        subprocess.run(["dab-lfd", "simulate", "--into", folder], check=True, capture_output=True)
        cpu = os.times().children_user + os.times().children_system
        print(f"200 takes: {time.perf_counter() - start:.0f} s, with {cpu:.0f} s of CPU")


if __name__ == "__main__":
    for part in (fidelity, speed):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
