"""What the robot tells a node: its joints by name, and the scene before it."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import CameraInfo, CompressedImage, Image, JointState

from dab_lfd import arrays
from dab_lfd.arrays import Array
from dab_lfd.demos.pictures import decode
from dab_lfd.errors import DabError, SceneError
from dab_lfd.nodes.stamps import seconds_of
from dab_lfd.nodes.tap import Callback, Tap
from dab_lfd.robot.camera import Intrinsics
from dab_lfd.robot.scene import Scene
from dab_lfd.task import Task

STALE_PICTURE = 2.0
"""s."""


@dataclass(frozen=True, eq=False)
class Joints:
    """One reading of the task's joints, each (joints,) in the task's order."""

    stamp: float
    """s on the robot's clock."""
    position: Array
    """rad; always finite."""
    speed: Array
    """rad/s; NaN where the robot does not say."""
    effort: Array
    """As reported, so perhaps a current; NaN where the robot does not say."""


class JointInput:
    """The latest joint states. Several publishers may share the topic, and the task's joints."""

    def __init__(
        self, node: Node, task: Task, callback: Callable[[Joints], None] | None = None
    ) -> None:
        self.last: Joints | None = None
        self.posture: dict[str, float] = {}
        """The last position of each joint outside the task; rad or m."""
        self._node, self._task, self._callback = node, task, callback
        self._heard: dict[str, tuple[float, float, float]] = {}
        self._received = -math.inf
        # Best effort suits any publisher, and a late state is worth less than the next one.
        self._subscription = node.create_subscription(
            JointState, task.topics.joint_states, self._receive, qos_profile_sensor_data
        )

    @property
    def age(self) -> float:
        """s since the task's joints last came, whatever the robot's clock says; else infinite."""
        return time.monotonic() - self._received

    def fresh(self, within: float) -> Joints:
        """The latest reading, if it came `within` so many s."""
        if self.last is not None and self.age <= within:
            return self.last
        topic = self._task.topics.joint_states
        if self.last is None and (carried := [*self._heard, *self.posture]):
            missing = [name for name in self._task.joints if name not in self._heard]
            raise SceneError(
                f"No message on {topic} has a position for {', '.join(missing)}. "
                f"It carries {', '.join(carried)}. Correct the task file's joints."
            )
        raise SceneError(f"{_silence('joint states', topic, self.age)} Start the robot's driver.")

    def close(self) -> None:
        """Stop listening."""
        self._node.destroy_subscription(self._subscription)

    def _receive(self, message: JointState) -> None:
        now, names, heard = time.monotonic(), self._task.joints, self._heard
        speeds, efforts = (
            values if len(values) == len(message.name) else repeat(math.nan)
            for values in (message.velocity, message.effort)
        )
        rows = zip(message.position, speeds, efforts, strict=False)
        for name, row in zip(message.name, rows, strict=False):
            if math.isfinite(row[0]):
                if name in names:
                    heard[name] = row
                else:
                    self.posture[name] = row[0]
        # A reading waits for every joint, so one publisher's silence makes them all stale.
        if len(heard) == len(names):
            readings = np.array([heard.pop(name) for name in names]).T
            stamp = seconds_of(message.header.stamp) or now
            self.last, self._received = Joints(stamp, *readings), now
            if self._callback is not None:
                self._callback(self.last)


class PictureInput:
    """The camera's latest picture, raw or compressed, left undecoded until someone looks."""

    def __init__(self, node: Node, topic: str, on_picture: Callback | None = None) -> None:
        self._raw = Tap(node, Image, topic, on_picture, raw=True)
        self._compressed = Tap(node, CompressedImage, f"{topic}/compressed", on_picture, raw=True)
        self._decoded: tuple[bytes, arrays.Image] | None = None
        self._node, self._timer = node, node.create_timer(0.5, self._spare_the_network)

    def fresh(self) -> Tap:
        """The tap with the latest picture, as serialised bytes."""
        tap = min(self._raw, self._compressed, key=lambda tap: tap.age)
        if tap.age > STALE_PICTURE:
            silence = _silence("picture", f"{self._raw.topic}[/compressed]", tap.age)
            raise SceneError(f"{silence} Start the camera's driver, or correct the task's topics.")
        return tap

    def picture(self) -> arrays.Image:
        """RGB (H, W, 3): the same array until a new picture comes, so do not draw on it."""
        tap = self.fresh()
        if self._decoded is None or self._decoded[0] is not tap.last:
            try:
                self._decoded = tap.last, decode(deserialize_message(tap.last, tap.kind))
            except DabError as error:
                raise SceneError(f"{tap.topic}: {error}") from error
        return self._decoded[1]

    def close(self) -> None:
        """Stop listening."""
        self._node.destroy_timer(self._timer)
        self._raw.close()
        self._compressed.close()

    def _spare_the_network(self) -> None:
        """Raw pictures take 47 MB/s, so do without them while compressed ones flow."""
        if self._compressed.age < STALE_PICTURE / 2:
            self._raw.pause()
        else:
            self._raw.resume()


class SceneInput:
    """Everything that a model is conditioned on."""

    def __init__(self, node: Node, task: Task, on_picture: Callback | None = None) -> None:
        image, info = task.topics.image, task.topics.camera_info
        self.joints = JointInput(node, task)
        self._pictures = PictureInput(node, image, on_picture) if image else None
        self._info = Tap(node, CameraInfo, info, raw=True) if info else None

    def scene(self) -> Scene:
        """The scene now. Raises a SceneError if the task's camera is silent."""
        info: Any = self._info and self._info.last
        return Scene(
            image=self._pictures.picture() if self._pictures else None,
            intrinsics=info and Intrinsics.from_message(deserialize_message(info, CameraInfo)),
            posture=dict(self.joints.posture),
        )

    def close(self) -> None:
        """Stop listening."""
        for source in (self.joints, self._pictures, self._info):
            if source is not None:
                source.close()


def _silence(what: str, topic: str, age: float) -> str:
    if math.isinf(age):
        return f"No {what} came on {topic}."
    return f"The last {what} on {topic} came {age:.1f} s ago, which is stale."
