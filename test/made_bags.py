"""Small made-up takes, as messages and as bags of every kind."""

import cv2
import numpy as np
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore

from dab_lfd.demos import messages
from dab_lfd.demos.bags import topics_of
from dab_lfd.demos.recording import Recording
from dab_lfd.demos.take import Take
from dab_lfd.robot.camera import Intrinsics
from dab_lfd.robot.scene import Scene
from dab_lfd.robot.trajectory import Trajectory
from dab_lfd.task import Task

BLIND = Task(
    joints=("a", "b"),
    groups={"force": ("soft", "hard"), "side": ("left", "right")},
    synonyms={"soft": ("gentle",)},
)
SEEING = Task.model_validate(
    {**BLIND.model_dump(), "topics": {"image": "/camera/image", "camera_info": "/camera/info"}}
)
EPOCH = 1_700_000_000 * 10**9
PERIOD = 10**7


def joint_state(stamp, names, position, effort=None, received=None, velocity=()):
    return messages.pack(
        messages.JOINT_STATE,
        stamp if received is None else received,
        header=messages.header(stamp),
        name=list(names),
        position=np.array(position, float),
        velocity=np.array(velocity, float),
        effort=np.array(np.ones(len(names)) if effort is None else effort, float),
    )


def joint_states(count=40, start=EPOCH):
    """Joint a rises by 0.01 rad a message."""
    return [joint_state(start + i * PERIOD, "ab", [i / 100, 1]) for i in range(count)]


def picture(seed=0):
    return np.random.default_rng(seed).integers(0, 256, (12, 16, 3), np.uint8)


def compressed(image, received=EPOCH, kind=".png"):
    data = cv2.imencode(kind, image[..., ::-1])[1].ravel()
    fields = {"header": messages.header(received), "format": kind[1:], "data": data}
    return messages.pack(messages.COMPRESSED_IMAGE, received, **fields)


def made_take(seed=0, words=("soft",), name="", duration=1.0):
    """A smooth reach of the task SEEING."""
    rng = np.random.default_rng(seed)
    time = np.linspace(0, duration, round(100 * duration) + 1)
    reach = (1 - np.cos(np.pi * time / duration))[:, None] / 2
    motion = Trajectory(time, reach * rng.uniform(0.5, 0.6, 2), rng.normal(size=(len(time), 2)))
    scene = Scene(picture(seed), Intrinsics(16, 12, 20.0, 21.0, 7.5, 5.5), {"head": 0.25})
    return Take(name, motion, scene, words)


def made_recording(seed=0):
    return Recording.of(made_take(seed), SEEING)


def write_ros2(path, contents, storage="MCAP", compression="NONE"):
    writer = rosbag2.Writer(path, version=9, storage_plugin=rosbag2.StoragePlugin[storage])
    writer.set_compression(rosbag2.CompressionMode[compression], rosbag2.CompressionFormat.ZSTD)
    return _write(writer, contents, messages.typestore(), lambda data, _: data)


def write_ros1(path, contents, compression=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    writer, store = rosbag1.Writer(path), get_typestore(Stores.ROS1_NOETIC)
    if compression:
        writer.set_compression(rosbag1.Writer.CompressionFormat[compression])
    return _write(writer, contents, store, messages.typestore().cdr_to_ros1)


def _write(writer, contents, store, convert):
    topics = topics_of(SEEING)
    with writer:
        connections = {
            kind: writer.add_connection(topics[kind], kind, typestore=store)
            for kind in dict.fromkeys(message.type for message in contents)
        }
        for kind, received, data in sorted(contents, key=lambda message: message.received):
            writer.write(connections[kind], received, convert(data, kind))
    return writer.path
