"""Finding the learned landmark in a picture, and telling where it stands."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.errors import SceneError
from dab_lfd.learning.blobs import Blobs, colours_of, find_blobs
from dab_lfd.learning.setting import Setting
from dab_lfd.robot.scene import Scene

UNLIKE = 30.0
"""The squared deviations, summed over the looks, beyond which a blob is something else."""
_RIVAL = 4.0  # a second blob that is nearly as alike makes the picture ambiguous


@dataclass(frozen=True, eq=False)
class Appearance:
    """What the landmark looks like."""

    colour: Array
    """(3,), as `colours_of` gives it."""
    looks: Array
    """(6,), as in `Blobs`."""
    spread: Array
    """(6,)."""

    def unlikeness(self, blobs: Blobs) -> Array:
        """(blobs,): to be compared with `UNLIKE`."""
        return (((blobs.looks - self.looks) / self.spread) ** 2).sum(axis=1)


@dataclass(frozen=True, eq=False)
class Landmark:
    """The thing near which the takes went.

    A spot is where it is seen: m on the table if the camera's calibration agreed with the takes,
    else px. An affine map takes spots to places, as `Form` has them.
    """

    appearance: Appearance
    picture_size: tuple[int, int]
    """Width and height at which it was learned; px."""
    height: float | None
    """m: the level of its middle. None if spots are pixels."""
    area: Array
    """(2, 2): the lowest and the highest spot that samples are drawn for."""
    to_place: Array
    """(3, place): the affine map."""

    def locate(self, scene: Scene, setting: Setting, *, anywhere: bool = False) -> Array:
        """The landmark's place. Unless `anywhere`, it must be near where it was demonstrated."""
        if scene.image is None:
            raise SceneError(
                "This model places its motion by a landmark. Give it a camera picture."
            )
        image = scene.image
        if scene.intrinsics is None or self.height is None:
            image = cv2.resize(image, self.picture_size, interpolation=cv2.INTER_AREA)
        blobs = find_blobs(colours_of(image), self.appearance.colour)
        unlikeness = self.appearance.unlikeness(blobs)
        if not (unlikeness < UNLIKE).any():
            raise SceneError(
                "The picture shows no landmark like the one in the takes. Put it on the table, "
                "and move the arm or anything else that hides it."
            )
        spots = self._spots(blobs.pixels, replace(scene, image=image), setting)
        within = anywhere | ((spots >= self.area[0]) & (spots <= self.area[1])).all(axis=1)
        best, second = np.sort([*unlikeness[within], np.inf, np.inf])[:2]
        # A poor likeness nearby must not stand in for the real one far away.
        if best > min(UNLIKE, unlikeness.min() + 3 * _RIVAL):
            raise SceneError(
                "The landmark is far outside the area where it stood in the takes. Move it back, "
                "or record takes with it there."
            )
        if second < best + _RIVAL:
            raise SceneError("Two things in the picture look like the landmark. Take one away.")
        return np.append(spots[within][unlikeness[within].argmin()], 1) @ self.to_place

    def _spots(self, pixels: Array, scene: Scene, setting: Setting) -> Array:
        scene = setting.complete(scene)
        camera = setting.arm and scene.camera(setting.arm)
        if camera and self.height is not None:
            return camera.on_plane(pixels, self.height)[:, :2]
        if moved := setting.moved(scene.posture):
            raise SceneError(
                f"{moved}, and this model has no camera calibration to allow for that. "
                "Move it back."
            )
        return pixels
