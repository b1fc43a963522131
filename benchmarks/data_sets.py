"""Many bags from a few takes, and the cost of a whole command; for speed.py."""

import subprocess
import sys
from dataclasses import replace
from itertools import cycle, islice

from dab_lfd.demos.bags import read_recording, write_bag
from dab_lfd.demos.dataset import TAKES
from dab_lfd.demos.storage import files_of

# A child's peak memory starts at its parent's size, so a small process stands in between.
STOPWATCH = """
import os, subprocess, sys, time
began, quiet = time.monotonic(), subprocess.DEVNULL
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=quiet, stderr=quiet).pid, 0)
print(status, time.monotonic() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000)
"""


def write_bags(dataset, folder, count):
    for index, name in enumerate(islice(cycle(dataset.names), count)):
        recording = read_recording(files_of(dataset.path / TAKES / name), dataset.task)
        later = [m._replace(received=m.received + index * 10**11) for m in recording.joint_states]
        bag = folder / recording.label / f"bag_{index}"
        write_bag(bag, replace(recording, joint_states=later, label=""), dataset.task)
        yield bag


def measure(*arguments):
    """Wall time and CPU time, s, and peak memory, MB, of a whole command."""
    command = [sys.executable, "-S", "-c", STOPWATCH, "dab-lfd", *map(str, arguments)]
    status, *costs = map(float, subprocess.check_output(command).split())
    if status:
        sys.exit(f"dab-lfd {arguments[0]} failed.")
    return costs
