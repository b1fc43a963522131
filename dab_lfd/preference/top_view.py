"""The camera's picture as the table would look from straight above, without the arm."""

from dataclasses import dataclass
from typing import Self
from xml.etree import ElementTree

import cv2
import numpy as np

from dab_lfd.arrays import Array, Image
from dab_lfd.errors import SceneError
from dab_lfd.robot.arm import Arm
from dab_lfd.robot.scene import Scene
from dab_lfd.robot.signals import interpolate

_OVERSAMPLING = 4
_FADE = 6.0  # px
_AROUND = 0.2  # m around the middle, where the table's own colour is read
_GIRTH = (0.13, 0.06)  # m: generous radii of an arm, at its first joint and at its tool


@dataclass(frozen=True, eq=False)
class TopView:
    """A square of the table, with the base frame's x to the right and its y upwards."""

    picture: Image
    """Blurred into bare table wherever the camera does not see it."""
    seen: Array
    """(H, W) bool."""
    table: Array
    """(3,): its colour."""
    corner: Array
    """(2,) m: the picture's bottom left."""
    step: float
    """m across a pixel."""

    @classmethod
    def of(cls, scene: Scene, arm: Arm, q: Array, middle: Array, step: float, pixels: int) -> Self:
        """Around `middle` (3,) m, a point on the table, while the arm stands at `q` (joints,)."""
        camera = scene.camera(arm)
        if scene.image is None or camera is None:
            raise SceneError(
                "A top view needs a picture and its calibration. Give the task a "
                "robot.camera_frame, and publish topics.image and topics.camera_info."
            )
        corner = middle[:2] - step * pixels / 2

        def grid(count: int) -> Array:
            along = (np.arange(count) + 0.5) * step * pixels / count
            x, y = np.meshgrid(corner[0] + along, corner[1] + along[::-1])
            return np.dstack([x, y, np.full_like(x, middle[2])])

        places, size = grid(pixels), scene.image.shape[1::-1]
        source = camera.project(places)
        seen = ((source >= 0) & (source < size)).all(axis=-1)
        seen &= ~_behind(arm.at(scene.posture), q, camera.pose[:3, 3], places)
        near = seen & (np.linalg.norm(places - middle, axis=-1) < _AROUND)
        if not near.any():
            raise SceneError(
                f"The camera does not see the table at ({middle[0]:.2f}, {middle[1]:.2f}) m. "
                "Point it there, with the arm out of its way."
            )
        fine = np.nan_to_num(camera.project(grid(pixels * _OVERSAMPLING))).astype(np.float32)
        large = cv2.remap(scene.image, fine, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        picture = cv2.resize(large, (pixels, pixels), interpolation=cv2.INTER_AREA)
        table = np.median(picture[near], axis=0)
        # An edge where the view ends could pass for an object, so the colours fade out instead.
        known = np.dstack([picture, np.ones_like(seen)]) * seen[..., None].astype(np.float32)
        spread = cv2.GaussianBlur(known, None, _FADE) + 1e-3 * np.append(table, 1)
        picture[~seen] = (spread[..., :3] / spread[..., 3:])[~seen]
        return cls(picture, seen, table, corner, step)

    def sees(self, places: Array) -> Array:
        """(...) bool: whether the camera sees the table at `places` (..., 2) m."""
        cells = np.floor((places - self.corner) / self.step).astype(int)
        inside = np.clip(cells, 0, len(self.seen) - 1)
        return (cells == inside).all(axis=-1) & self.seen[::-1][inside[..., 1], inside[..., 0]]


def _behind(arm: Arm, q: Array, eye: Array, places: Array) -> Array:
    """(...) bool: which of `places` (..., 3) the arm, as a string of balls, hides from `eye`."""
    joints = ElementTree.fromstring(arm.task.robot.urdf if arm.task.robot else "").findall("joint")
    links = {j.get("name"): child.get("link") for j in joints for child in j.findall("child")}
    chain = np.array([arm.pose(q, links.get(name))[:3, 3] for name in (*arm.task.joints, "")])
    balls = interpolate(np.linspace(0, 1, 8 * len(chain)), np.linspace(0, 1, len(chain)), chain)
    distances = np.linalg.norm(balls - eye, axis=1)
    rays = (places - eye) / np.linalg.norm(places - eye, axis=-1, keepdims=True)
    tangents = np.sqrt(np.maximum(distances**2 - np.linspace(*_GIRTH, len(balls)) ** 2, 0))
    return (rays @ (balls - eye).T > tangents).any(axis=-1)
