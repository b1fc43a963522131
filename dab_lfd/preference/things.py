"""Things in a picture, and taking them out of it: the intervention behind every "why"."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from dab_lfd.arrays import Array, Image

RADIUS = 0.16
"""Of an object whose detector gives no size."""
_FRINGE = 0.02  # Blur and shadow reach beyond an object's outline.


@dataclass(frozen=True)
class Thing:
    """An object or a region. Lengths are shares of the picture, from its bottom left."""

    kind: str
    x: float
    y: float
    radius: float = RADIUS
    """Of a circle that covers it, as a share of the picture's width."""


REGIONS = tuple(
    Thing(f"{row} {column}".strip() or "middle", (2 * i + 1) / 6, (2 * j + 1) / 6, radius=np.inf)
    for j, row in enumerate(["bottom", "", "top"])
    for i, column in enumerate(["left", "", "right"])
)
"""What stands in for objects where there is no detector: the picture's ninths."""


class Layout:
    """A picture divided among its things, so that any of them can be taken off the table."""

    def __init__(self, picture: Image, things: Sequence[Thing]) -> None:
        self.picture, self.things = picture, things
        height, width = picture.shape[:2]
        side = max(height, width) // 4
        # A mirrored border would let a plate in a corner outvote the table.
        colour = np.median(picture, axis=(0, 1)).tolist()
        framed = cv2.copyMakeBorder(picture, *[side] * 4, cv2.BORDER_CONSTANT, value=colour)
        self._table = cv2.medianBlur(framed, 2 * side + 1)[side:-side, side:-side]
        self._places = np.array([[t.x, t.y * height / width] for t in things]).reshape(-1, 2)
        self._radii = np.array([thing.radius + _FRINGE for thing in things])
        up, right = np.mgrid[height - 0.5 : 0 : -1, 0.5:width] / width
        away = np.linalg.norm(np.dstack([right, up]) - self._places[:, None, None], axis=-1)
        # Where circles overlap, a pixel goes to the thing that it lies most deeply in.
        depth = away / np.minimum(self._radii, 1)[:, None, None]
        self._masks = (depth == depth.min(0, initial=np.inf)) & (away < self._radii[:, None, None])

    def without(self, indices: Iterable[int]) -> Image:
        """The picture with bare table in the place of those things."""
        gone = self._masks[list(indices)].any(axis=0)
        return np.where(gone[..., None], self._table, self.picture)

    def only(self, *indices: int) -> Image:
        """The picture with bare table in the place of all the other things."""
        return self.without(set(range(len(self.things))) - set(indices))

    @property
    def apart(self) -> Array:
        """(things,) bool: which can be kept or taken out without a piece of a neighbour."""
        gaps = np.linalg.norm(self._places - self._places[:, None], axis=-1)
        overlaps = gaps < self._radii + self._radii[:, None] - 2 * _FRINGE
        return (overlaps.sum(axis=1) == 1) | np.isinf(self._radii)
