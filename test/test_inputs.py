"""Joint states and pictures, from publishers of every habit."""

import array

import cv2
import numpy as np
import pytest
from rclpy.qos import qos_profile_sensor_data
from ros_helpers import probing
from sensor_msgs.msg import CameraInfo, CompressedImage, Image, JointState

from dab_lfd.errors import SceneError
from dab_lfd.nodes import inputs
from dab_lfd.nodes.inputs import JointInput, SceneInput
from dab_lfd.nodes.runner import LATCHED
from dab_lfd.task import Task

RGB = np.random.default_rng(0).integers(0, 256, (540, 960, 3), np.uint8)
BGR = np.ascontiguousarray(RGB[..., ::-1])
RAW = Image(height=540, width=960, encoding="bgr8", step=2880, data=array.array("B", BGR.tobytes()))
PNG = CompressedImage(format="png", data=array.array("B", cv2.imencode(".png", BGR)[1].tobytes()))


@pytest.fixture
def probe():
    with probing() as probe:
        yield probe


def stream(node, topic, message, qos=10):
    publisher = node.create_publisher(type(message), topic, qos)
    return node.create_timer(0.05, lambda: publisher.publish(message))


def attempt(read):
    try:
        return read()
    except SceneError:
        return None


def complaint(joints):
    try:
        return joints.fresh(0.3) and ""
    except SceneError as error:
        return str(error)


def test_joints_are_matched_by_name_beside_another_publisher(probe, task):
    joints = JointInput(probe, task)
    with pytest.raises(SceneError, match="No joint states came on /joint_states"):
        joints.fresh(1.0)
    stream(probe, "/joint_states", JointState(name=["head_pan_joint"], position=[0.3]))
    probe.until(lambda: joints.posture)
    with pytest.raises(SceneError, match="carries head_pan_joint"):
        joints.fresh(1.0)

    backwards = JointState(name=task.joints[::-1], position=np.arange(7.0).tolist())
    stream(probe, "/joint_states", backwards, qos_profile_sensor_data)
    last = probe.until(lambda: joints.last)
    assert last.position.tolist() == [6, 5, 4, 3, 2, 1, 0]
    assert np.isnan(last.speed).all() and np.isnan(last.effort).all()
    assert joints.posture == {"head_pan_joint": 0.3}


def test_joints_that_two_drivers_share_go_stale_when_either_falls_silent(probe, task):
    joints, (*arm, wrist) = JointInput(probe, task), task.joints
    stream(probe, "/joint_states", JointState(name=arm, position=[1.0] * 6, effort=[2.0] * 6))
    probe.until(lambda: "for r_wrist_roll_joint." in complaint(joints))
    driver = stream(probe, "/joint_states", JointState(name=[wrist], position=[3.0], effort=[4.0]))
    last = probe.until(lambda: joints.last)
    assert (last.position.tolist(), last.effort.tolist()) == ([1] * 6 + [3], [2] * 6 + [4])
    driver.cancel()
    probe.until(lambda: "stale" in complaint(joints))


def test_a_task_may_name_the_compressed_topic_and_a_closed_input_hears_no_more(probe):
    task = Task(joints=["a"], groups={"g": ["b", "c"]}, topics={"image": "/eye/compressed"})
    scenes = SceneInput(probe, task)
    stream(probe, "/eye/compressed", PNG)
    assert np.array_equal(probe.until(lambda: attempt(scenes.scene)).image, RGB)
    scenes.close()
    probe.spin(0.6)
    assert not list(probe.subscriptions)


@pytest.mark.parametrize("qos", [2, qos_profile_sensor_data], ids=["reliable", "best effort"])
@pytest.mark.parametrize(
    ("suffix", "message"), [("", RAW), ("/compressed", PNG)], ids=["raw", "png"]
)
def test_a_picture_arrives_in_rgb_and_is_decoded_once(probe, task, suffix, message, qos):
    scenes = SceneInput(probe, task)
    stream(probe, task.topics.image + suffix, message, qos)
    scene = probe.until(lambda: attempt(scenes.scene))
    assert np.array_equal(scene.image, RGB)
    assert scenes.scene().image is scene.image


def test_a_camera_that_falls_silent_is_stale_but_its_latched_calibration_serves(
    probe, task, monkeypatch
):
    info = CameraInfo(width=960, height=540, p=[500.0, 0, 480, 0, 0, 500, 270, 0, 0, 0, 1, 0])
    probe.create_publisher(CameraInfo, task.topics.camera_info, LATCHED).publish(info)
    scenes = SceneInput(probe, task)
    with pytest.raises(SceneError, match="No picture came on /kinect2"):
        scenes.scene()
    camera = stream(probe, task.topics.image, RAW)
    assert probe.until(lambda: attempt(lambda: scenes.scene().intrinsics)).fx == 500
    camera.cancel()
    monkeypatch.setattr(inputs, "STALE_PICTURE", 0.2)
    probe.until(lambda: attempt(scenes.scene) is None)
    with pytest.raises(SceneError, match="stale"):
        scenes.scene()
