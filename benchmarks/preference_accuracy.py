"""How often each preference model agrees with the teacher, on 500 scenes that it has not seen.

Usage: python benchmarks/preference_accuracy.py [RUN...]
"""

import sys
import tempfile
import time
from pathlib import Path

from dab_lfd.preference import kitchen
from dab_lfd.preference.model import Preference
from dab_lfd.preference.paths import Paths

RUNS = {  # Paths a scene, preset, and its options.
    "default": (10, "default", {}),
    "default-one": (1, "default", {}),
    "paper": (10, "paper", {}),
    "paper-one": (1, "paper", {}),
    "paper-one-no-vae": (1, "paper", {"alpha": 0.0, "beta": 0.0, "gamma": 1.0}),
}


def main(names):
    with tempfile.TemporaryDirectory() as scratch:
        unseen = Paths.read(kitchen.simulate(Path(scratch, "unseen"), 500, seed=1)).examples()
        for name in names:
            paths, preset, options = RUNS[name]
            table = kitchen.simulate(Path(scratch, name), paths=paths)
            start = time.process_time()
            model = Preference.train(table, preset, **options)
            spent, check = time.process_time() - start, model.test(unseen)
            print(
                f"{name}: {check.accuracy:.1%} (guessing {check.guessing:.1%}), {spent:.0f} CPU s",
                flush=True,
            )


if __name__ == "__main__":
    main(sys.argv[1:] or RUNS)
