"""What words.py and speed.py share: parts chosen by name, and a folder that keeps their data."""

import argparse
from collections.abc import Collection
from pathlib import Path

from dab_lfd.demos.dataset import DataSet
from dab_lfd.sim.lab import Lab
from dab_lfd.sim.simulate import simulate

TAKES = 200


def choose(parts: Collection[str], description: str) -> tuple[list[str], Path]:
    """The parts and the folder that the command line names."""
    parser = argparse.ArgumentParser(description=description.partition("\n")[0])
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    parser.add_argument("--work", type=Path, default=Path("out/benchmarks"), help="keeps the data")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"there is no part {', '.join(unknown)}")
    return arguments.parts or list(parts), arguments.work


def lab_demos(work: Path, lab: str) -> DataSet:
    """A lab's data set, simulated first as far as it is missing."""
    found = len(DataSet.open(work / lab)) if (work / lab).exists() else 0
    if found < TAKES:
        simulate(work / lab, TAKES - found, lab=Lab.load(lab))
    return DataSet.open(work / lab)
