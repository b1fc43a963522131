"""Between (3,) arrays and Point messages."""

import numpy as np
from geometry_msgs.msg import Point

from dab_lfd.arrays import Array


def point_message(point: Array) -> Point:
    """With Python's own floats: NumPy's can abort the process that publishes them."""
    x, y, z = point.astype(float).tolist()
    return Point(x=x, y=y, z=z)


def point_array(point: Point) -> Array:
    """(3,)."""
    return np.array([point.x, point.y, point.z])
