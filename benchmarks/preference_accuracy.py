"""How often each preference model agrees with its teacher, on 500 scenes that it has not seen.

Usage: python benchmarks/preference_accuracy.py FOLDER [RUN...]

The models stay in FOLDER, for preference_use.py and preference_routing.py.
"""

import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from preference_cloth import cloth

from dab_lfd.preference import kitchen
from dab_lfd.preference.model import Preference
from dab_lfd.preference.paths import Paths

REVERSED = {"knife": kitchen.CLEARANCES["plate"], "plate": kitchen.CLEARANCES["knife"]}


def simulated(count, paths, seed, clearances=kitchen.CLEARANCES):
    with tempfile.TemporaryDirectory() as folder:
        return Paths.read(kitchen.simulate(folder, count, paths, clearances, seed)).examples()


RUNS = {  # The data, its paths a scene, and the training's options.
    "default": (simulated, 10, {}),
    "default-one": (simulated, 1, {}),
    "reversed": (partial(simulated, clearances=REVERSED), 10, {}),
    "cloth": (cloth, 10, {}),
    "cloth-one": (cloth, 1, {}),
    "paper": (simulated, 10, {"preset": "paper"}),
    "paper-one": (simulated, 1, {"preset": "paper"}),
    "paper-one-no-vae": (simulated, 1, {"preset": "paper", "alpha": 0, "beta": 0, "gamma": 1}),
}


def main(folder, *names):
    for name in names or RUNS:
        data, paths, options = RUNS[name]
        examples, start = data(1000, paths, seed=0), time.process_time()
        model = Preference.train(examples, **options)
        spent, check = time.process_time() - start, model.test(data(500, 10, seed=1))
        model.save(Path(folder, name))
        print(f"{name}: {check.accuracy:.2%}; guessing {check.guessing:.1%}; {spent:.0f} CPU s")


if __name__ == "__main__":
    main(*sys.argv[1:])
