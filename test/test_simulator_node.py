"""The simulated robot over real ROS."""

import cv2
import numpy as np
import pytest
from ros_helpers import probing, running
from sensor_msgs.msg import CameraInfo, CompressedImage, Image, JointState
from std_msgs.msg import Float64MultiArray
from std_srvs.srv import Trigger

from dab_lfd.demos.pictures import decode
from dab_lfd.msg import Truth
from dab_lfd.nodes.points import point_array
from dab_lfd.nodes.processes import Program
from dab_lfd.nodes.witness import NEW_SCENE, TRUTH
from dab_lfd.robot.arm import Arm
from dab_lfd.robot.camera import Intrinsics
from dab_lfd.robot.scene import Scene


@pytest.fixture(scope="module")
def probe():
    with running(Program("simulator", {"rate": 200})), probing() as probe:
        yield probe


def test_a_new_scene_shows_the_cube_where_the_truth_says_it_is(probe, task):
    truths = probe.listen(Truth, TRUTH, 1)
    states = probe.listen(JointState, task.topics.joint_states, 1)
    infos = probe.listen(CameraInfo, task.topics.camera_info, 1)
    raw = probe.listen(Image, task.topics.image, 1)
    compressed = probe.listen(CompressedImage, f"{task.topics.image}/compressed", 1)
    probe.until(lambda: truths and states and infos and raw and compressed)
    before = point_array(truths[-1].landmark)

    assert probe.call(Trigger, NEW_SCENE).success
    for messages in (truths, raw, compressed):
        messages.clear()
    probe.until(lambda: truths and raw and compressed)

    landmark = point_array(truths[-1].landmark)
    assert np.linalg.norm(landmark - before) > 0.01
    posture = dict(zip(states[-1].name, states[-1].position, strict=True))
    camera = Scene(None, Intrinsics.from_message(infos[-1]), posture).camera(Arm(task))
    middle = camera.project(landmark + np.array([0, 0, 0.025]))
    for picture in (decode(raw[-1]), decode(compressed[-1])):
        rows, columns = np.nonzero(cv2.subtract(picture[..., 0], picture[..., 1]) > 60)
        assert np.hypot(*(middle - [columns.mean(), rows.mean()])) < 3


def test_a_torque_lasts_no_longer_than_the_watchdog_and_a_bad_one_is_ignored(probe, task):
    truths = probe.listen(Truth, TRUTH, 1000)
    states = probe.listen(JointState, task.topics.joint_states, 1000)
    commands = probe.create_publisher(Float64MultiArray, task.topics.command, 10)
    probe.until(lambda: truths and states and commands.get_subscription_count())

    def pan_efforts():
        return np.array([s.effort[s.name.index(task.joints[0])] for s in states])

    def send(torques, until):
        probe.until(lambda: commands.publish(Float64MultiArray(data=torques)) or until())

    for bad in ([2.0] * 3, [float("nan")] * 7):
        enough = len(truths) + 10
        send(bad, until=lambda enough=enough: len(truths) > enough)
    assert all(truth.resting for truth in truths)

    send([2.0] + [0.0] * 6, until=lambda: not truths[-1].resting and pan_efforts()[-1] > 1.5)
    probe.until(lambda: truths[-1].resting and abs(pan_efforts()[-10:]).max() < 0.5)
