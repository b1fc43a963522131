"""A process that publishes what the task SEEING records. Joint b counts the messages.

Pictures come at 30 Hz.
"""

import array
import os
import subprocess
import sys
import time
from contextlib import contextmanager

import cv2
import numpy as np
import rclpy
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.serialization import serialize_message
from sensor_msgs.msg import CameraInfo, CompressedImage, Image, JointState

COUNT = 1e-4
"""rad that joint b turns with each message."""


@contextmanager
def fake_robot(rate=200, width=64, transport="raw", reliability="reliable"):
    process = subprocess.Popen(
        [sys.executable, __file__, f"{rate}", f"{width}", transport, reliability]
    )
    try:
        yield process
    finally:
        process.terminate()
        process.wait()


def lost(take):
    """How many messages are missing between a take's first and its last."""
    counts = take.motion.position[:, 1] / COUNT
    return round(counts[-1] - counts[0]) + 1 - len(counts)


def _picture(width, transport):
    bgr = np.random.default_rng(0).integers(0, 128, (width * 9 // 16, width, 3), np.uint8)
    bgr[..., 2] += 128
    if transport == "compressed":
        data = array.array("B", cv2.imencode(".jpg", bgr)[1].tobytes())
        return CompressedImage(format="bgr8; jpeg compressed bgr8", data=data), "/compressed"
    data = array.array("B", bgr.tobytes())
    return Image(height=len(bgr), width=width, encoding="bgr8", step=3 * width, data=data), ""


def _publish(rate, width, transport, reliability):
    parent = os.getppid()
    rclpy.init(signal_handler_options=rclpy.SignalHandlerOptions.NO)
    node = rclpy.create_node("fake_robot")
    policy = ReliabilityPolicy[reliability.upper()]
    picture, suffix = _picture(width, transport)
    states, camera, calibration = (
        node.create_publisher(kind, topic, QoSProfile(depth=depth, reliability=policy))
        for kind, topic, depth in [
            (JointState, "/joint_states", 100),
            (type(picture), f"/camera/image{suffix}", 2),
            (CameraInfo, "/camera/info", 2),
        ]
    )
    picture = serialize_message(picture)
    projection = np.array([50.0, 0, 30, 0, 0, 51, 20, 0, 0, 0, 1, 0])
    info = CameraInfo(width=width, height=width * 9 // 16, p=projection)
    state = JointState(name=["head", "b", "a"], effort=[0.0, 1.0, 2.0])
    began, count, frames = time.monotonic(), 0, 0
    while os.getppid() == parent:
        state.header.stamp = node.get_clock().now().to_msg()
        state.position = [0.25, count * COUNT, 1.0]
        states.publish(state)
        count += 1
        if frames < 30 * count / rate:
            camera.publish(picture)
            calibration.publish(info)
            frames += 1
        time.sleep(max(0, began + count / rate - time.monotonic()))


if __name__ == "__main__":
    _publish(float(sys.argv[1]), int(sys.argv[2]), *sys.argv[3:])
