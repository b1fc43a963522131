"""Which nodes run, how a simulation is confined, and how it all ends."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from ros_helpers import probing, running
from std_msgs.msg import Float64MultiArray

from dab_lfd.errors import ModelError, SetupError
from dab_lfd.nodes import isolation, stack
from dab_lfd.nodes.choices import Part, Teacher
from dab_lfd.nodes.isolation import isolated
from dab_lfd.nodes.processes import Program


def names(nodes):
    return {program.name for program in nodes.programs}


def test_a_hand_guided_arm_is_never_commanded(tmp_path):
    assert names(stack.record(tmp_path, teacher=Teacher.hand)) == {"recorder", "keyboard"}


@pytest.mark.parametrize("teacher", [Teacher.keyboard, Teacher.script])
def test_a_teacher_with_no_dead_man_button_gets_no_real_arm(tmp_path, teacher):
    with pytest.raises(SetupError, match="only the simulator"):
        stack.record(tmp_path, teacher=teacher)


def test_two_machines_share_the_nodes_of_one(tmp_path):
    model = tmp_path / "model"
    assert names(stack.generate(model, task="pr2_dab")) == {"generator", "controller"}
    for part in (Part.generator, Part.controller):
        assert names(stack.generate(model, part=part, task="pr2_dab")) == {part}
        with pytest.raises(SetupError, match="one machine"):
            stack.generate(model, sim=True, part=part)


def test_a_real_arm_is_not_controlled_by_a_guessed_task(tmp_path):
    assert names(stack.generate(tmp_path / "missing")) == {"generator"}
    with pytest.raises(ModelError, match="does not exist"):
        stack.generate(tmp_path / "missing", part=Part.controller)


def test_a_simulation_is_confined_whatever_the_environment_says(monkeypatch):
    ways_out = ["ROS_STATIC_PEERS", "ROS_DISCOVERY_SERVER", "FASTRTPS_DEFAULT_PROFILES_FILE"]
    for name in [*ways_out, "CYCLONEDDS_URI"]:
        monkeypatch.setenv(name, "")
    monkeypatch.setenv("ROS_AUTOMATIC_DISCOVERY_RANGE", "SUBNET")
    before = dict(os.environ)
    with isolated() as join:
        inside = dict(os.environ)
    assert os.environ == before
    assert inside["ROS_AUTOMATIC_DISCOVERY_RANGE"] == "LOCALHOST"
    assert not {*ways_out, "CYCLONEDDS_URI"} & set(inside)
    shell = subprocess.check_output(["sh", "-c", f"{join}; env"], text=True, timeout=60)
    assert f"ROS_DOMAIN_ID={inside['ROS_DOMAIN_ID']}\n" in shell and "ROS_STATIC_PEERS" not in shell


def test_a_simulation_takes_no_domain_that_is_the_users_or_in_use(monkeypatch):
    monkeypatch.setattr(isolation, "_DOMAINS", range(210, 214))
    monkeypatch.setenv("ROS_DOMAIN_ID", "210")
    with socket.socket(type=socket.SOCK_DGRAM) as node, ExitStack() as runs:
        node.bind(("127.0.0.1", 7410 + 250 * 211))
        domains = set()
        for _ in range(2):
            runs.enter_context(isolated())
            domains.add(os.environ["ROS_DOMAIN_ID"])
            os.environ["ROS_DOMAIN_ID"] = "210"
        assert domains == {"212", "213"}
        with pytest.raises(SetupError, match="all in use"):
            runs.enter_context(isolated())


def test_a_node_that_fails_says_why_in_one_line_and_ends_the_others(capfd):
    failing = running(Program("teleop", {"task": "no: such task"}), Program("controller"))
    with pytest.raises(SetupError, match="The teleop node failed"), failing as nodes:
        nodes.wait()
    assert nodes.running["controller"].returncode in (0, -signal.SIGTERM)
    assert capfd.readouterr().err.splitlines() == [
        "Error: Cannot read no: such task: No such file or directory. Check the path."
    ]


def test_nodes_whose_parent_is_killed_end_with_a_resting_torque(tmp_path, task):
    cli = [sys.executable, "-c", "from dab_lfd.cli.main import main; main()"]
    command = [*cli, "record", "--into", tmp_path / "demos", "--sim", "--teacher", "script"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as parent:
        try:
            join = parent.stdout.readline() + parent.stdout.readline()
            with probing(int(join.split("ROS_DOMAIN_ID=")[1].split()[0])) as probe:
                torques = probe.listen(Float64MultiArray, task.topics.command)
                probe.until(lambda: torques and any(torques[-1].data), deadline=120)
                children = Path(f"/proc/{parent.pid}/task/{parent.pid}/children").read_text()
                parent.kill()
                probe.until(lambda: not any(map(command_line, children.split())))
                probe.spin(0.2)
            assert not any(torques[-1].data)
        finally:
            parent.kill()


def command_line(pid):
    """Empty once the process has ended."""
    try:
        return Path(f"/proc/{pid}/cmdline").read_text()
    except OSError:
        return ""
