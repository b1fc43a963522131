"""Many bags from a few takes, and the cost of a whole command; for speed.py."""

import os
import subprocess
import sys
import time
from dataclasses import replace
from itertools import cycle, islice

from dab_lfd.demos.bags import read_recording, write_bag
from dab_lfd.demos.dataset import TAKES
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
