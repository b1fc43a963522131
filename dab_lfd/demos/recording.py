"""A take as the messages that the robot sent: what is imported, recorded and stored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from dab_lfd.arrays import Image
from dab_lfd.demos import messages
from dab_lfd.demos.messages import Message, build, header, pack, unpack
from dab_lfd.demos.motion import read_motion
from dab_lfd.demos.pictures import decode
from dab_lfd.demos.take import Take
from dab_lfd.robot.camera import Intrinsics
from dab_lfd.robot.scene import Scene
from dab_lfd.task import Task

_START = 10**9
"""ns. A made take starts here, since ROS reads a stamp of zero as none."""


@dataclass(frozen=True, eq=False)
class Recording:
    """Messages stay as they came, so that a bag gives the model what the live topics gave."""

    joint_states: Sequence[Message]
    """In the order of their arrival."""
    picture: Message | None = None
    """The one at the start."""
    camera_info: Message | None = None
    label: str = ""

    def take(self, name: str, words: tuple[str, ...], task: Task) -> Take:
        """Decode the messages."""
        motion, posture = read_motion(self.joint_states, task)
        image = decode(unpack(self.picture)) if self.picture else None
        intrinsics = Intrinsics.from_message(unpack(self.camera_info)) if self.camera_info else None
        return Take(name, motion, Scene(image, intrinsics, posture), words)

    @classmethod
    def of(cls, take: Take, task: Task) -> Self:
        """The messages that the task's robot would have sent during a take."""
        frame = (task.robot and task.robot.camera_frame) or ""
        image, intrinsics = take.scene.image, take.scene.intrinsics
        return cls(
            joint_states=list(_joint_states(take, task)),
            picture=None if image is None else _picture(image, frame),
            camera_info=None if intrinsics is None else _camera_info(intrinsics, frame),
            label=", ".join(take.words),
        )


def _joint_states(take: Take, task: Task) -> Iterator[Message]:
    motion, posture = take.motion, take.scene.posture
    names = [*task.joints, *posture]
    others = np.tile(list(posture.values()), (len(motion.time), 1))
    positions = np.hstack([motion.position, others])
    efforts = np.hstack([motion.effort / (task.torque_constants or 1.0), np.zeros_like(others)])
    stamps = _START + np.rint(motion.time * 1e9).astype(np.int64)
    for stamp, position, effort in zip(stamps.tolist(), positions, efforts, strict=True):
        yield pack(
            messages.JOINT_STATE,
            stamp,
            header=header(stamp),
            name=names,
            position=position,
            velocity=np.empty(0),
            effort=effort,
        )


def _picture(image: Image, frame: str) -> Message:
    height, width, _ = image.shape
    return pack(
        messages.IMAGE,
        _START,
        header=header(_START, frame),
        height=height,
        width=width,
        encoding="rgb8",
        is_bigendian=0,
        step=3 * width,
        data=image.ravel(),
    )


def _camera_info(intrinsics: Intrinsics, frame: str) -> Message:
    whole = {"x_offset": 0, "y_offset": 0, "height": 0, "width": 0, "do_rectify": False}
    return pack(
        messages.CAMERA_INFO,
        _START,
        header=header(_START, frame),
        height=intrinsics.height,
        width=intrinsics.width,
        distortion_model="plumb_bob",
        d=np.zeros(5),
        k=intrinsics.matrix.ravel(),
        r=np.eye(3).ravel(),
        p=(intrinsics.matrix @ np.eye(3, 4)).ravel(),
        binning_x=0,
        binning_y=0,
        roi=build("sensor_msgs/msg/RegionOfInterest", **whole),
    )
