"""How soon `dab-lfd serve` gives a dab once the robot's data flows, for each kind of camera.

python benchmarks/first_answer.py MODEL
"""

import subprocess
import sys
import time
from itertools import product
from pathlib import Path

import cv2
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import JointState

from dab_lfd.cli.output import print_table
from dab_lfd.nodes.images import compressed_message, image_message
from dab_lfd.nodes.isolation import isolated
from dab_lfd.skill import Skill
from dab_lfd.srv import GenerateDab

sys.path.append(str(Path(__file__).parents[1] / "test"))

from ros_helpers import probing

QOS = {"reliable": 2, "best effort": qos_profile_sensor_data}


def first_answer(model, streams, qos, cold):
    """s from the first message. If `cold`, the command starts at that moment too."""
    command = ["dab-lfd", "serve", model]
    with isolated(), probing() as probe, subprocess.Popen(command) as serve:
        try:
            if not cold:
                probe.call(GenerateDab, "/generate_dab")
            began = time.monotonic()
            for topic, message, rate in streams:
                publisher = probe.create_publisher(type(message), topic, qos)
                probe.create_timer(1 / rate, lambda p=publisher, m=message: p.publish(m))
            probe.until(
                lambda: probe.call(GenerateDab, "/generate_dab").success or probe.spin(0.02)
            )
            return time.monotonic() - began
        finally:
            serve.terminate()


def rows(model):
    skill = Skill.load(model)
    take, topics = skill.takes[0], skill.task.topics
    rgb = cv2.resize(take.scene.image, (960, 540))
    cameras = {
        "raw": (topics.image, image_message(rgb), 30),
        "compressed": (f"{topics.image}/compressed", compressed_message(rgb), 30),
    }
    joints = JointState(name=skill.task.joints, position=take.motion.position[0].tolist())
    for camera, qos in product(cameras, QOS):
        streams = [cameras[camera], (topics.joint_states, joints, 100)]
        times = [first_answer(model, streams, QOS[qos], cold) for cold in (False, True)]
        yield camera, qos, *(f"{seconds:.1f} s" for seconds in times)


if __name__ == "__main__":
    header = ["960×540 at 30 Hz", "QoS", "serve was running", "serve starts too"]
    print_table("From the first data to the first dab", header, list(rows(sys.argv[1])))
