"""Teaching over real ROS. Only SteamVR is faked."""

import os
import pty
import subprocess
import sys
import termios

import numpy as np
import pytest
from fake_vive import GRIP, MENU, OUT_OF_RANGE, TOUCHPAD, TRIGGER, FakeVive
from geometry_msgs.msg import PoseStamped
from rclpy.action import ActionClient
from ros_helpers import probing, running
from sensor_msgs.msg import JointState, Joy
from std_srvs.srv import Trigger

from dab_lfd.action import Train
from dab_lfd.demos.dataset import DataSet
from dab_lfd.msg import RecorderStatus, Truth
from dab_lfd.nodes import stack
from dab_lfd.nodes.choices import Teacher
from dab_lfd.nodes.hand import CONTROLLER, JOY, TARGET
from dab_lfd.nodes.poses import pose_matrix
from dab_lfd.nodes.processes import Program
from dab_lfd.nodes.runner import LATCHED
from dab_lfd.robot.arm import Arm
from dab_lfd.sim.lab import Lab
from dab_lfd.srv import GenerateDab, SetWord


class Person:
    """Holds the fake Vive, and watches the simulated sponge."""

    def __init__(self, probe, vive):
        self.probe, self.vive = probe, vive
        self.joys = probe.listen(Joy, JOY, 1)
        self.truths = probe.listen(Truth, "/sim/truth", 1)
        self.statuses = probe.listen(RecorderStatus, "/recorder/status", LATCHED)

    def click(self, button, until):
        self.vive.show(button)
        self.probe.until(lambda: until(self.statuses[-1]))
        self.vive.show()
        self.probe.until(lambda: not any(self.joys[-1].buttons))

    def lift(self, speed, until):
        """Move the hand up at `speed` m/s of the robot's clock."""
        for _ in range(3000):
            seen = len(self.truths)
            if until(self.truths[-1]):
                return
            self.vive.hand[1, 3] += speed / 100
            self.vive.show(TRIGGER)
            self.probe.until(lambda seen=seen: len(self.truths) > seen)
        raise TimeoutError("the arm did not follow the hand")

    def dab(self, force, hover):
        self.lift(-0.08, lambda truth: truth.force > 0.8 * force)
        end = len(self.truths) + 40
        self.lift(0, lambda _: len(self.truths) > end)
        self.lift(0.12, lambda truth: truth.place.z > hover)


@pytest.mark.timeout(900)  # On a busy machine the simulator's clock slows.
def test_takes_from_the_vive_train_through_the_action_and_give_a_dab(tmp_path, monkeypatch, task):
    demos, model, vive = tmp_path / "demos", tmp_path / "model", FakeVive(tmp_path, monkeypatch)
    hover = Lab.of(task).table_height + 0.025
    recording = stack.record(demos, sim=True, teacher=Teacher.vive)
    slowest = tmp_path / "parameters.yaml"
    slowest.write_text("simulator: {ros__parameters: {rate: 100}}")
    with recording.running(slowest) as nodes, probing() as probe:
        person = Person(probe, vive)
        probe.until(lambda: nodes.check() and person.joys and person.truths and person.statuses)
        probe.until(lambda: person.statuses[-1].ready and probe.count_publishers(TARGET))
        probe.until(lambda: nodes.check() and probe.count_subscribers(TARGET))
        person.lift(-0.15, lambda truth: truth.place.z < hover + 0.04)

        for word, force in [("soft", 4), ("hard", 14)]:
            assert probe.call(SetWord, "/recorder/set_word", word=word).success
            for _ in range(3):
                person.click(TOUCHPAD, until=lambda status: status.recording)
                person.dab(force, hover)
                person.click(TOUCHPAD, until=lambda status: not status.recording)
        person.click(MENU, until=lambda status: status.word == "short")
        person.click(GRIP, until=lambda status: status.takes == 5)
        assert probe.call(Trigger, "/recorder/restore").success
        assert vive.pulses
        assert [take.words for take in DataSet.open(demos)] == [("soft",)] * 3 + [("hard",)] * 3

        trainer = stack.train(demos, model, at_start=False).programs
        with running(*trainer, Program("generator", {"model": str(model)})):
            assert not probe.call(GenerateDab, "/generate_dab", spec="hard").success
            client, feedback = ActionClient(probe, Train, "/train"), []
            probe.until(client.server_is_ready)
            goal = probe.result(client.send_goal_async(Train.Goal(), feedback.append))
            result = probe.result(goal.get_result_async(), deadline=200).result
            assert result.success and feedback, result.message

            def force(spec):
                response = probe.call(GenerateDab, "/generate_dab", spec=spec, seed=1)
                if response.success:
                    assert response.trajectories[0].joint_names == list(task.joints)
                    prediction = response.predictions[0]
                    return prediction.values[prediction.measures.index("force")]
                return None

            assert probe.until(lambda: force("hard")) > force("soft") + 4


def test_the_target_follows_the_vive_only_while_it_is_held_and_tracked(tmp_path, monkeypatch, task):
    vive, q = FakeVive(tmp_path, monkeypatch), [Lab.of(task).home[name] for name in task.joints]
    tool = Arm(task).pose(np.array(q))
    with running(Program("vive"), Program("teleop")), probing() as probe:
        joints = probe.create_publisher(JointState, "/joint_states", 1)
        probe.create_timer(0.01, lambda: joints.publish(JointState(name=task.joints, position=q)))
        targets, hands = probe.listen(PoseStamped, TARGET), probe.listen(PoseStamped, CONTROLLER)

        def lead():
            return (pose_matrix(targets[-1]) - tool)[:3, 3]

        def falls_silent():
            count = len(targets)
            probe.spin(0.3)
            return len(targets) == count

        probe.until(lambda: hands and probe.count_publishers(TARGET))
        assert pose_matrix(hands[-1])[:3, 3] == pytest.approx([0.5, -0.2, 1.0])
        assert falls_silent() and not targets

        vive.show(TRIGGER)
        probe.until(lambda: targets)
        assert lead() == pytest.approx(0, abs=1e-9)

        def leads_forward():
            vive.hand[2, 3] -= 0.001
            vive.show(TRIGGER)
            return lead()[0] > 0.02

        probe.until(lambda: probe.spin(0.01) or leads_forward())
        assert lead()[1:] == pytest.approx(0, abs=1e-6)

        vive.show(TRIGGER, tracking=OUT_OF_RANGE)
        probe.until(falls_silent)
        assert np.linalg.norm(lead()) < 0.004


def test_without_steamvr_the_vive_node_says_what_to_do(tmp_path):
    environment = {**os.environ, "HOME": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path)}
    ended = subprocess.run(
        Program("vive").command, env=environment, capture_output=True, text=True, timeout=60
    )
    assert ended.returncode == 1 and "Traceback" not in ended.stderr
    assert "Cannot reach SteamVR" in ended.stderr and "Install SteamVR" in ended.stderr


def test_keys_work_with_only_a_terminal_which_is_left_as_it_was():
    ours, theirs = pty.openpty()
    before = termios.tcgetattr(theirs)
    # As under ros2 launch: a controlling terminal, but no standard input.
    login = "import os, sys; os.login_tty(0); os.dup2(os.pipe()[0], 0); os.execv(sys.argv[1], sys.argv[1:])"  # noqa: E501
    command = [sys.executable, "-c", login, *Program("keyboard", {"drive": True}).command]
    with subprocess.Popen(command, stdin=theirs) as keyboard, probing() as probe:
        try:
            starts, hands = [], probe.listen(PoseStamped, CONTROLLER)
            probe.create_service(Trigger, "/recorder/start", lambda _, r: starts.append(1) or r)
            probe.until(lambda: hands)
            probe.until(lambda: os.write(ours, b" ") and (probe.spin(0.1) or starts))
            os.write(ours, b"\x1b[A\x1b[A\x1b[DS")
            probe.until(
                lambda: np.allclose(pose_matrix(hands[-1])[:3, 3], [0.02, 0.01, -0.005], atol=1e-4)
            )
            os.write(ours, b"q")
            assert keyboard.wait(60) == 0
        finally:
            keyboard.kill()
    assert termios.tcgetattr(theirs) == before
    os.close(ours)
    os.close(theirs)
