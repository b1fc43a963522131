"""Time and memory of `dab-lfd import` and `inspect`, at 200 takes and at 2,000.

    python benchmarks/data_sets.py DEMOS

DEMOS is a simulated data set. Its takes are repeated, each at another time, as bags to import.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

from dab_lfd.demos.bags import read_recording, write_bag
from dab_lfd.demos.dataset import TAKES, DataSet
from dab_lfd.demos.manifest import TASK
from dab_lfd.demos.storage import files_of


def write_bags(dataset, folder, count):
    for index, name in enumerate(islice(cycle(dataset.names), count)):
        recording = read_recording(files_of(dataset.path / TAKES / name), dataset.task)
        later = [m._replace(received=m.received + index * 10**11) for m in recording.joint_states]
        bag = folder / recording.label / f"bag_{index}"
        write_bag(bag, replace(recording, joint_states=later, label=""), dataset.task)
        yield bag


def measure(*arguments):
    """Wall time and CPU time, s, and peak memory, MB, of a whole command."""
    began = time.monotonic()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(["dab-lfd", *map(str, arguments)], **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"dab-lfd {arguments[0]} failed.")
    return time.monotonic() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("demos", type=Path)
    parser.add_argument("--takes", type=int, default=200, help="the smaller size")
    options = parser.parse_args()
    dataset, sizes = DataSet.open(options.demos), (options.takes, 10 * options.takes)
    results = {"import": [], "inspect": []}
    with tempfile.TemporaryDirectory() as scratch:
        bags = list(write_bags(dataset, Path(scratch, "bags"), sizes[-1]))
        for size in sizes:
            into, task = Path(scratch, f"demos_{size}"), dataset.path / TASK
            results["import"].append(
                measure("import", *bags[:size], "--into", into, "--task", task)
            )
            results["inspect"].append(measure("inspect", into))
            if len(DataSet.open(into)) != size:
                sys.exit("Not every bag became a take.")
    print("| command | takes | wall, s | CPU, s | memory, MB |\n|---|---|---|---|---|")
    for command, (small, large) in results.items():
        ratios = [b / a for a, b in zip(small, large, strict=True)]
        for size, figures in zip([*sizes, "ratio"], (small, large, ratios), strict=True):
            print(f"| {command} | {size} | " + " | ".join(f"{f:.1f}" for f in figures) + " |")


if __name__ == "__main__":
    main()
