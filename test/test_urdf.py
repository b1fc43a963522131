"""The shipped URDFs against outside facts."""

import numpy as np
import pytest
from rosbags.highlevel import AnyReader
from scipy.spatial.transform import Rotation

from dab_lfd.robot.arm import Arm
from dab_lfd.task import Task


def first_states(bag):
    """Each joint's position and each frame's (parent, pose), as first recorded."""
    joints, frames = {}, {}
    with AnyReader([bag]) as reader:
        for connection, _, raw in reader.messages():
            if connection.topic == "/joint_states" and not joints:
                message = reader.deserialize(raw, connection.msgtype)
                joints = dict(zip(message.name, message.position, strict=True))
            elif connection.topic == "/tf":
                for link in reader.deserialize(raw, connection.msgtype).transforms:
                    t, r = link.transform.translation, link.transform.rotation
                    pose = np.eye(4)
                    pose[:3, :3] = Rotation.from_quat([r.x, r.y, r.z, r.w]).as_matrix()
                    pose[:3, 3] = t.x, t.y, t.z
                    frames.setdefault(link.child_frame_id[1:], (link.header.frame_id[1:], pose))
    return joints, frames


@pytest.mark.parametrize("day", ["2012-01-19", "2012-10-02"])
def test_the_pr2_matches_the_tf_of_a_real_one_within_a_tenth_of_a_millimetre(samples, task, day):
    joints, frames = first_states(samples / "pr2-jsk-bags" / f"pr1012_sensors_{day}.bag")
    arm, q = Arm(task).at(joints), np.array([joints[name] for name in task.joints])
    for frame in ("r_gripper_tool_frame", "r_elbow_flex_link", "head_plate_frame"):
        recorded, parent = np.eye(4), frame
        while parent != "base_link":
            parent, pose = frames[parent]
            recorded = pose @ recorded
        ours = arm.pose(q, frame)
        assert np.linalg.norm(ours[:3, 3] - recorded[:3, 3]) < 1e-4
        assert np.allclose(ours[:3, :3], recorded[:3, :3], atol=1e-3)


def test_the_pandas_flange_is_where_it_is_known_to_be_in_the_ready_pose():
    ready = np.pi * np.array([0, -1 / 4, 0, -3 / 4, 0, 1 / 2, 1 / 4])
    flange = Arm(Task.load("panda_dab")).pose(ready, "panda_link8")
    assert flange[:3, 3] == pytest.approx([0.307, 0, 0.59], abs=5e-4)
    assert flange[:3, 2] == pytest.approx([0, 0, -1], abs=1e-6)
