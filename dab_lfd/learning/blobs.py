"""Patches of one colour in a picture, described in a way that the lighting hardly changes."""

from dataclasses import dataclass

import cv2
import numpy as np

from dab_lfd.arrays import Array, Image

# Two axes of chromaticity, and brightness, which shading changes and which so counts for little.
_OPPONENTS = np.array([[1, -1, 0], np.array([1, 1, -2]) / np.sqrt(3), [0, 0, 0]], np.float32)
_BRIGHTNESS = 0.15
_FEWEST_PIXELS = 6

SIZE, FILL = 3, 5
"""Columns of `Blobs.looks`."""
LEAST_SPREAD = np.array([0.12, 0.045, 0.06, 0.15, 0.15, 0.08])
"""How much each of the looks may vary, however alike the training pictures are."""


@dataclass(frozen=True, eq=False)
class Blobs:
    """The patches of one picture."""

    pixels: Array
    """(blobs, 2) px: their centres, column first."""
    looks: Array
    """(blobs, 6): colour along and across the one sought (3), log size, log elongation, fill."""


def colours_of(image: Image) -> Array:
    """(height, width, 3): each pixel's colour relative to the middle of the picture, which is 0.

    The middle is mostly table, so dividing by it removes the light's tint and strength.
    """
    height, width = image.shape[:2]
    middle = image[height // 4 : -height // 4 or None : 3, width // 4 : -width // 4 : 3]
    gains = 1 / (np.median(middle.reshape(-1, 3), axis=0) + 4)
    balanced = cv2.transform(image.astype(np.float32), np.column_stack([np.diag(gains), 4 * gains]))
    total = cv2.transform(balanced, np.ones((1, 3)))
    colours = cv2.divide(cv2.transform(balanced, _OPPONENTS), cv2.merge([total] * 3))
    colours[..., 2] = _BRIGHTNESS * np.log(total / 3)
    return colours


def striking_colours(colours: Array, most: int) -> list[Array]:
    """The colours, each (3,), of the small things that stand out most from what is around them."""
    local = cv2.blur(colours, (3, 3))
    contrast = np.linalg.norm(local - cv2.blur(colours, (31, 31)), axis=2)
    contrast = np.minimum(contrast, np.linalg.norm(local, axis=2))
    found: list[Array] = []
    while len(found) < most and contrast.max() > 0.03:
        found.append(local.reshape(-1, 3)[contrast.argmax()].astype(float))
        contrast[_match(local, found[-1])[0] > 0] = 0
    return found


def find_blobs(colours: Array, colour: Array) -> Blobs:
    """The connected patches of `colour` (3,) that are neither specks nor background."""
    mask, relative = _match(colours, colour)
    _, labels = cv2.connectedComponents(mask)
    rows, columns = np.divmod(np.flatnonzero(mask), mask.shape[1])
    labels = labels[rows, columns]
    areas = np.bincount(labels)
    kept = (areas >= _FEWEST_PIXELS) & (areas <= mask.size / 10)
    terms = [columns, rows, columns**2, rows**2, columns * rows, *relative[rows, columns].T]
    x, y, xx, yy, xy, *shade = (np.bincount(labels, term)[kept] / areas[kept] for term in terms)
    # A pixel's own extent, 1/12, keeps a line from having no width.
    xx, yy, xy = xx - x * x + 1 / 12, yy - y * y + 1 / 12, xy - x * y
    spread = np.sqrt(xx * yy - xy * xy)
    elongation = np.arccosh(np.maximum((xx + yy) / (2 * spread), 1)) / 2
    looks = [*shade, np.log(areas[kept]) / 2, elongation, areas[kept] / (4 * np.pi * spread)]
    return Blobs(np.column_stack([x, y]), np.column_stack(looks))


def shifted(colour: Array, looks: Array) -> Array:
    """The colour, (3,), of a blob with these `looks` that was found by seeking `colour`."""
    return np.linalg.solve(_frame(colour), looks[:3])


def _match(colours: Array, colour: Array) -> tuple[Array, Array]:
    """A mask of the pixels that are at least half `colour`, and all pixels in its frame."""
    relative = cv2.transform(colours, _frame(colour))
    across = max(0.28, 0.03 / float(np.linalg.norm(colour)))
    return cv2.inRange(relative, (0.5, -across, -1.5 * across), (2, across, 1.5 * across)), relative


def _frame(colour: Array) -> Array:
    """(3, 3): takes `colour` to (1, 0, 0), and changes of hue to the second axis."""
    strength = np.linalg.norm(colour)
    angle = np.arctan2(colour[1], colour[0])
    cos, sin, bright = np.cos(angle), np.sin(angle), colour[2] / strength
    third = -bright * cos, -bright * sin, np.hypot(colour[0], colour[1]) / strength
    return np.array([colour / strength, (-sin, cos, 0), third]) / strength
