"""Sampling, explanations and the causal analysis, against the simulated teacher's true rule.

Usage: python benchmarks/preference_use.py FOLDER, after preference_accuracy.py's runs "default"
and "reversed".
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from scipy import ndimage

from dab_lfd.preference import kitchen
from dab_lfd.preference.causal import analyse
from dab_lfd.preference.clusters import GRID, grid, sample_paths
from dab_lfd.preference.curves import bezier
from dab_lfd.preference.explanation import explain
from dab_lfd.preference.model import Preference
from dab_lfd.preference.paths import Paths, read_objects

UNSEEN = 1  # A seed that no training used.


def truth(items, controls):
    return kitchen.judge(items, bezier(controls) * kitchen.WIDTH)


def sampling(preference, scenes=100):
    counts, missed, (low, high) = Counter(), [], preference.bounds
    for items, picture in kitchen.scenes(scenes, UNSEEN):
        valid = truth(items, grid(preference).reshape(-1, 2)).reshape(GRID, GRID)
        labels, clusters = ndimage.label(valid, np.ones((3, 3)))
        controls = sample_paths(preference, picture, 20, seed=0).controls
        good = truth(items, controls)
        columns, rows = ((controls[good] - low) / (high - low) * GRID).astype(int).T
        reached = set(labels[rows, columns])
        missed += [int((labels == n).sum()) for n in range(1, clusters + 1) if n not in reached]
        counts.update(paths=len(good), valid=int(good.sum()), clusters=clusters)
        counts.update(impossible=not clusters, said_so=not clusters and not len(good))
    print(f"Sampling: {dict(counts)}; cells, of {GRID**2}, in each missed cluster: {missed}")


def explanations(preference, scenes=100):
    counts, rng = Counter(), np.random.default_rng(0)
    for items, picture in kitchen.scenes(scenes, UNSEEN):
        things = [item.detected for item in items]
        for control in rng.uniform(*kitchen.CONTROL_RANGE, (2, 1, 2)):
            guilty = {item.detected: item for item in items if not truth([item], control)[0]}
            if not guilty:
                continue
            causes = explain(preference, picture, control[0], things).causes
            counts.update(invalid=1, right_objects={c.thing for c in causes} == set(guilty))
            points = bezier(control[0]) * kitchen.WIDTH
            for cause in (cause for cause in causes if cause.thing in guilty):
                middle = points[round(np.mean(cause.stretch) * (len(points) - 1))]
                inside = not kitchen.judge([guilty[cause.thing]], np.array([[middle] * 2]))[0]
                counts.update(stretches=1, right_part=inside)
    print(f"Explanations: {dict(counts)}")


def main(folder):
    models = {name: Preference.load(Path(folder, name)) for name in ("default", "reversed")}
    sampling(models["default"])
    explanations(models["default"])
    with tempfile.TemporaryDirectory() as scratch:
        paths = Paths.read(kitchen.simulate(scratch, 250, seed=UNSEEN))
        for name, model in models.items():
            analysis = analyse(model, paths, read_objects(Path(scratch, "objects.csv")))
            rows = analysis.validity_table[1] + analysis.kinds_table[1]
            print(name, *("  ".join(map(str, row)) for row in rows), *analysis.findings, sep="\n  ")


if __name__ == "__main__":
    main(*sys.argv[1:])
