"""How soon `dab-lfd serve` gives a dab once the robot's data flows, for each kind of camera.

python benchmarks/first_answer.py MODEL
"""

import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from itertools import product
from pathlib import Path

import numpy as np
from rclpy.qos import qos_profile_sensor_data
from still_robot import CAMERAS, publish

from dab_lfd.cli.output import print_table
from dab_lfd.nodes.isolation import isolated
from dab_lfd.skill import Skill
from dab_lfd.srv import GenerateDab

sys.path.append(str(Path(__file__).parents[1] / "test"))

from ros_helpers import probing

QOS = {"reliable": 2, "best effort": qos_profile_sensor_data}
RUNS = 3


@contextmanager
def serving(model):
    with subprocess.Popen(["dab-lfd", "serve", model]) as serve:
        try:
            yield serve
        finally:
            serve.terminate()


def first_answer(model, camera, qos, serve_first):
    """s from the start of whichever comes second: the command, or the robot's node."""
    skill = Skill.load(model)
    with isolated(), ExitStack() as running:
        if serve_first:
            running.enter_context(serving(model))
            time.sleep(np.random.default_rng().uniform(3, 6))
        began = time.monotonic()
        probe = running.enter_context(probing())
        publish(probe, skill, camera, qos)
        if not serve_first:
            running.enter_context(serving(model))
        probe.until(lambda: probe.call(GenerateDab, "/generate_dab").success or probe.spin(0.02))
        return time.monotonic() - began


def rows(model):
    for camera, qos in product(CAMERAS, QOS):
        times = [
            [first_answer(model, camera, QOS[qos], serve_first) for _ in range(RUNS)]
            for serve_first in (True, False)
        ]
        yield camera, qos, *(f"{min(runs):.1f} to {max(runs):.1f} s" for runs in times)


if __name__ == "__main__":
    header = ["960×540 at 30 Hz", "QoS", "serve was running", "serve starts too"]
    print_table("From the first data to the first dab", header, list(rows(sys.argv[1])))
