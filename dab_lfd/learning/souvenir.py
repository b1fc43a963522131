"""A take, packed small, that a model carries so that it can be judged without its data set."""

from dataclasses import dataclass, replace
from typing import Self

import cv2
import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.demos.take import Take
from dab_lfd.robot.scene import Scene
from dab_lfd.robot.trajectory import Trajectory


@dataclass(frozen=True, eq=False)
class Souvenir:
    """About 40 kB."""

    name: str
    words: tuple[str, ...]
    duration: float
    """s."""
    motion: Array
    """(2, T, joints) float32: positions and efforts at even steps."""
    scene: Scene
    """With no picture."""
    jpeg: Array | None

    @classmethod
    def of(cls, take: Take) -> Self:
        """Pack a take that has been through `reduce`."""
        motion, jpeg = take.motion, None
        if take.scene.image is not None:
            bgr = cv2.cvtColor(take.scene.image, cv2.COLOR_RGB2BGR)
            jpeg = cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, 95])[1]
        values = np.array([motion.position, motion.effort], np.float32)
        scene = replace(take.scene, image=None, posture=dict(take.scene.posture))
        return cls(take.name, take.words, motion.duration, values, scene, jpeg)

    def take(self) -> Take:
        """Unpack it."""
        position, effort = self.motion.astype(float)
        motion = Trajectory(np.linspace(0, self.duration, len(position)), position, effort)
        image = None
        if self.jpeg is not None:
            image = cv2.cvtColor(cv2.imdecode(self.jpeg, cv2.IMREAD_COLOR), cv2.COLOR_BGR2RGB)
        return Take(self.name, motion, replace(self.scene, image=image), self.words)
