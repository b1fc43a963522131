"""What the robot sees just before it moves."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from dab_lfd.arrays import Image
from dab_lfd.robot.arm import Arm
from dab_lfd.robot.camera import Camera, Intrinsics


@dataclass(frozen=True, eq=False)
class Scene:
    """A picture, and what is needed to relate it to the arm."""

    image: Image | None = None
    intrinsics: Intrinsics | None = None
    posture: Mapping[str, float] = field(default_factory=dict)
    """The joints outside the task, such as the head's and the torso's; rad or m."""

    def camera(self, arm: Arm) -> Camera | None:
        """The camera that took the picture, at the picture's size; None if that is unknown."""
        frame = arm.task.robot and arm.task.robot.camera_frame
        if not frame or self.intrinsics is None:
            return None
        intrinsics = self.intrinsics
        if self.image is not None:
            intrinsics = intrinsics.resized(self.image.shape[1], self.image.shape[0])
        return Camera(intrinsics, arm.at(self.posture).pose(np.zeros(len(arm.task.joints)), frame))
