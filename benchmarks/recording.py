"""The recorder under load, and under `kill -9`, over real ROS 2 with a synthetic robot.

python benchmarks/recording.py rate     # 200 short takes, then one of 60 s
python benchmarks/recording.py kills    # 50 kills at random moments
"""

import argparse
import os
import re
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).parents[1] / "test"))

from fake_robot import fake_robot, lost
from kills import await_recorder, kill_repeatedly
from made_bags import SEEING
from ros_helpers import probing, running
from std_srvs.srv import Trigger

from dab_lfd.demos.dataset import DataSet
from dab_lfd.nodes.isolation import isolated
from dab_lfd.nodes.processes import Program


def megabytes(pid):
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.search(r"VmRSS:\s*(\d+)", status)[1]) / 1000


def cpu_seconds(pid):
    user, system = Path(f"/proc/{pid}/stat").read_text().split()[13:15]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def record(probe, seconds):
    """Returns how long the storing took; s."""
    started = probe.call(Trigger, "/recorder/start")
    time.sleep(seconds)
    began = time.monotonic()
    stopped = probe.call(Trigger, "/recorder/stop")
    if not (started.success and stopped.success):
        sys.exit(f"{started.message} {stopped.message}")
    return time.monotonic() - began


def rate(dataset, probe, seconds, takes):
    program = Program("recorder", {"into": str(dataset.path)})
    with fake_robot(rate=1000, width=960), running(program) as nodes:
        pid = nodes.running["recorder"].pid
        await_recorder(probe)
        # The long take comes last, since a leak could hide in the memory that it frees.
        samples = [(record(probe, 0.5), megabytes(pid)) for _ in range(takes)]
        before = cpu_seconds(pid)
        record(probe, seconds)
        load = (cpu_seconds(pid) - before) / seconds
    storing, memory = zip(*samples, strict=True)
    long = dataset.read(dataset.names[-1])
    count, duration = len(long.motion.time), long.motion.duration
    print(f"{count} joint states in {duration:.1f} s beside raw 960x540 pictures at 30 Hz:")
    print(f"  {lost(long)} lost; the recorder used {load:.0%} of a core")
    print(f"{takes} takes of 0.5 s: {sum(map(lost, dataset)) - lost(long)} lost")
    print(f"  storing: median {np.median(storing):.2f} s, longest {max(storing):.2f} s")
    marks = sorted({1, *(max(takes * tenths // 10, 1) for tenths in (1, 5, 10))})
    print("  memory: " + ", ".join(f"{memory[n - 1]:.0f} MB after {n}" for n in marks))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["rate", "kills"])
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--takes", type=int, default=200)
    parser.add_argument("--kills", type=int, default=50)
    options = parser.parse_args()
    with isolated(), tempfile.TemporaryDirectory() as folder, probing() as probe:
        dataset = DataSet.create(folder, SEEING)
        if options.what == "rate":
            rate(dataset, probe, options.seconds, options.takes)
        else:
            with fake_robot(width=960):
                counts = kill_repeatedly(probe, dataset.path, options.kills)
            print(f"{options.kills} kills: {dict(counts)}")


if __name__ == "__main__":
    main()
