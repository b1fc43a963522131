"""What a robot's camera adds to a picture of a table: shadows, a tint, and the room around it.

A teacher's pictures may have none of these, so a model that is to guide an arm meets made-up ones.
"""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from dab_lfd.arrays import Array, Image


def relit(picture: Image, rng: np.random.Generator) -> Image:
    """`picture` under a lamp of another colour, with shadows across it."""
    shadow = np.zeros(picture.shape[:2], np.uint8)
    for _ in range(rng.integers(1, 8)):
        middle, sides = rng.uniform(0, shadow.shape[::-1]), rng.uniform([3, 10], [35, 70])
        _fill(shadow, middle, sides, rng.uniform(0, 180), 255)
    light = 1 - cv2.blur(shadow, (2, 2)) * np.float32(rng.uniform(0.15, 0.45) / 255)
    tint = (rng.uniform(0.9, 1.2) * rng.uniform(0.92, 1.08, 3)).astype(np.float32)
    return np.minimum(picture * light[..., None] * tint, 255).astype(np.uint8)


def surroundings(shape: tuple[int, ...], table: Array, rng: np.random.Generator) -> Image:
    """A bare table of the colour `table` (3,), beyond whose edge lie a floor and furniture."""
    picture = np.empty(shape, np.uint8)
    picture[:] = table
    size, angle = np.array(shape[1::-1]), rng.uniform(0, 360)
    outward = np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
    edge = size / 2 + rng.uniform(0, 35) * outward
    beyond = np.full(shape, _drab(rng))
    for _ in range(rng.integers(6)):
        middle, sides = edge + rng.uniform(-40, 40, 2), rng.uniform([8, 30], 90)
        _fill(beyond, middle, sides, angle + rng.choice([0, 90, rng.uniform(0, 180)]), _drab(rng))
    _fill(beyond, edge, (rng.uniform(0, 5), 300), angle, table * rng.uniform(0.3, 1))
    off_table = np.zeros(shape[:2], np.uint8)
    _fill(off_table, edge + 100 * outward, (200, 300), angle, 1)
    picture[off_table > 0] = beyond[off_table > 0]
    return cv2.blur(picture, (2, 2))


def _drab(rng: np.random.Generator) -> Array:
    return (rng.uniform(30, 250) * rng.uniform(0.85, 1.15, 3)).clip(0, 255).astype(np.uint8)


def _fill(
    canvas: Array, middle: Array, sides: ArrayLike, degrees: float, colour: ArrayLike
) -> None:
    corners = cv2.boxPoints((middle.tolist(), np.asarray(sides).tolist(), float(degrees)))
    cv2.fillConvexPoly(canvas, corners.round().astype(np.int32), np.asarray(colour).tolist())
