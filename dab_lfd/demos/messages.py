"""Serialised ROS 2 messages, as bags and raw subscriptions deliver them."""

from functools import cache
from typing import Any, NamedTuple

from rosbags.serde import SerdeError
from rosbags.typesys import Stores, get_typestore
from rosbags.typesys.store import Typestore

from dab_lfd.errors import DataError

JOINT_STATE = "sensor_msgs/msg/JointState"
IMAGE = "sensor_msgs/msg/Image"
COMPRESSED_IMAGE = "sensor_msgs/msg/CompressedImage"
CAMERA_INFO = "sensor_msgs/msg/CameraInfo"
STRING = "std_msgs/msg/String"


class Message(NamedTuple):
    """One message of one of the types above."""

    type: str
    received: int
    """ns."""
    data: bytes
    """CDR."""


@cache
def typestore() -> Typestore:
    """These types are laid out alike in every release of ROS, so a bag's own are not needed."""
    return get_typestore(Stores.ROS2_JAZZY)


@cache
def definition(msgtype: str) -> dict[str, Any]:
    """What a bag embeds about a type: its text `msgdef`, and its hash `rihs01`."""
    text, _ = typestore().generate_msgdef(msgtype, ros_version=2)
    return {"msgdef": text, "rihs01": typestore().hash_rihs01(msgtype)}


def unpack(message: Message) -> Any:
    """The message's fields."""
    try:
        return typestore().deserialize_cdr(message.data, message.type)
    except SerdeError as error:
        raise DataError(f"A {message.type} message is damaged. Record the take again.") from error


def pack(msgtype: str, received: int, **fields: Any) -> Message:
    """A message from its fields."""
    data = typestore().serialize_cdr(build(msgtype, **fields), msgtype)
    return Message(msgtype, received, bytes(data))


def build(msgtype: str, **fields: Any) -> Any:
    """A message that is to be a field of another."""
    return typestore().types[msgtype](**fields)


def header(stamp: int, frame: str = "") -> Any:
    """A Header; `stamp` is in ns."""
    seconds, nanoseconds = divmod(stamp, 10**9)
    time = build("builtin_interfaces/msg/Time", sec=seconds, nanosec=nanoseconds)
    return build("std_msgs/msg/Header", stamp=time, frame_id=frame)
