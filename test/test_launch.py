"""The launch files, under ROS's own `launch`. That is not on PyPI, so these may be skipped."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from ros_helpers import probing
from sketches import TASK, Studio
from std_srvs.srv import Trigger

from dab_lfd.demos.dataset import DataSet
from dab_lfd.skill import Skill
from dab_lfd.srv import GenerateDab

# Not `launch`: our folder of that name imports as an empty package.
pytest.importorskip("launch_ros.actions")

LAUNCH = Path(__file__).parents[1] / "launch"
ROS2_LAUNCH = """
import sys
from ros2launch.api import launch_a_launch_file
sys.exit(launch_a_launch_file(launch_file_path=sys.argv[1], launch_file_arguments=sys.argv[2:]))
"""


@contextmanager
def launched(name, folder, *arguments):
    """Yields the launch's output so far, as a function. Ends it as Ctrl-C would."""
    log, file = folder / f"{name}.log", LAUNCH / f"{name}.launch.py"
    with log.open("w") as output:
        process = subprocess.Popen(
            [sys.executable, "-u", "-c", ROS2_LAUNCH, file, *arguments],
            cwd=folder,
            env={**os.environ, "ROS_LOG_DIR": str(folder), "ROS_HOME": str(folder)},
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        yield log.read_text
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGINT)
        process.wait(60)


@contextmanager
def joined(output):
    with probing() as outsider:
        outsider.until(lambda: "LOCALHOST" in output())
    domain = output().split("ROS_DOMAIN_ID=")[1].split()[0]
    assert domain != os.environ["ROS_DOMAIN_ID"]
    with probing(int(domain)) as probe:
        yield probe


def assert_ended_cleanly(output, *nodes):
    assert "Traceback" not in output(), output()
    clean = [line for line in output().splitlines() if "finished cleanly" in line]
    assert all(any(node in line for line in clean) for node in nodes), output()


def test_record_stores_a_take(tmp_path):
    arguments = "sim:=true", "rviz:=false", "into:=my takes"
    with launched("record", tmp_path, *arguments) as output, joined(output) as probe:
        probe.until(lambda: probe.call(Trigger, "/recorder/start").success or probe.spin(0.2))
        probe.until(lambda: {"teleop", "controller", "keyboard"} <= set(probe.get_node_names()))
        probe.spin(2)
        assert probe.call(Trigger, "/recorder/stop").success
    assert len(DataSet.open(tmp_path / "my takes")) == 1
    assert_ended_cleanly(output, "recorder", "teleop", "controller", "keyboard", "simulator")


def test_a_misspelt_sim_starts_nothing(tmp_path):
    with launched("record", tmp_path, "sim:=ture") as output, probing() as probe:
        probe.until(lambda: "not valid" in output())
    assert "process started" not in output()


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("launched")
    demos = DataSet.create(folder / "demos", TASK)
    for take in Studio().takes(40):
        demos.add(take)
    with launched("train", folder) as output, probing() as probe:
        probe.until(lambda: "Wrote model" in output(), deadline=200)
    assert_ended_cleanly(output, "trainer")
    return folder


def test_train_writes_a_model(trained):
    assert "soft" in Skill.load(trained / "model").words


@pytest.mark.parametrize(("name", "argument"), [("generate", "sim:=true"), ("demo", "into:=.")])
def test_a_simulated_robot_is_served(trained, name, argument):
    with launched(name, trained, argument, "rviz:=false") as output, joined(output) as probe:
        probe.until(lambda: probe.call(GenerateDab, "/generate_dab", spec="soft").success)
        probe.until(lambda: "controller" in probe.get_node_names())
    assert_ended_cleanly(output, "generator", "controller", "simulator")
