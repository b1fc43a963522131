"""A teacher's verdicts on paths across pictures, ready to learn from."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from dab_lfd.arrays import Array, Image
from dab_lfd.errors import SceneError

PIXELS = 100
"""Along a picture's longer side, as models see it."""


@dataclass(frozen=True, eq=False)
class Examples:
    """N paths in S scenes. Every scene has a path."""

    pictures: Image
    """(S, H, W, 3), the longer side being `PIXELS`."""
    scene: Array
    """(N,): each path's picture."""
    controls: Array
    """(N, 2)."""
    valid: Array
    """(N,) bool."""
    width: float | None = None
    """m of table across a picture."""

    def among(self, chosen: Array) -> Self:
        """The examples in the scenes that `chosen` (S,) bool marks."""
        rows = chosen[self.scene]
        scene = (np.cumsum(chosen) - 1)[self.scene[rows]]
        return type(self)(
            self.pictures[chosen], scene, self.controls[rows], self.valid[rows], self.width
        )


def working_shape(picture: Image) -> tuple[int, int]:
    """The height and width at which a model sees pictures like this one."""
    height, width = np.ceil(np.multiply(picture.shape[:2], PIXELS) / max(picture.shape[:2]))
    return int(height), int(width)


def resize(picture: Image, shape: tuple[int, int]) -> Image:
    """`picture` at the height and width `shape`."""
    picture = np.asarray(picture)
    if picture.dtype != np.uint8 or picture.shape[2:] != (3,) or not picture.size:
        raise SceneError(
            f"The picture is {picture.dtype} {picture.shape}. Give RGB as uint8 (height, width, 3)."
        )
    return cv2.resize(picture, shape[::-1], interpolation=cv2.INTER_AREA)
