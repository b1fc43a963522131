"""A second simulated table for preference models, which shares no drawing code with the kitchen.

Striped cloths of any colour, pale bars and discs whose colours overlap, triangles that do not
matter, jagged edges, more noise, and a teacher who also wants paths to stay on the table.
"""

import cv2
import numpy as np
import shapely
from shapely import affinity

from dab_lfd.preference.curves import bezier
from dab_lfd.preference.examples import Examples

THINGS = [  # Outline, colour and clearance; lengths are shares of the picture.
    (shapely.box(-0.11, -0.018, 0.11, 0.018), (200, 200, 215), 0.15),
    (shapely.Point(0, 0).buffer(0.08), (225, 215, 200), 0.04),
    (shapely.Polygon([(-0.05, -0.04), (0.05, -0.04), (0, 0.06)]), (220, 190, 60), -1),
]


def cloth(count, paths, seed):
    rng = np.random.default_rng(seed)
    controls = rng.uniform(-0.2, 1.2, (count, paths, 2))
    pictures, valid = zip(*(_scene(bezier(c, 200), rng) for c in controls), strict=True)
    scenes = np.arange(count).repeat(paths)
    return Examples(np.array(pictures), scenes, controls.reshape(-1, 2), np.ravel(valid))


def _scene(curves, rng):
    (rows, columns), angle = np.mgrid[:100, :100], rng.uniform(0, np.pi)
    stripes = np.sin((columns * np.cos(angle) + rows * np.sin(angle)) * rng.uniform(0.3, 1))
    picture = (rng.uniform(70, 170, 3) + 14 * stripes[..., None]).astype(np.uint8)
    valid, taken = (np.abs(curves - 0.5) < 0.505).all(axis=(1, 2)), []
    for kind in [*rng.choice(2, rng.integers(1, 3)), *[2] * rng.integers(3)]:
        place = rng.uniform(0.12, 0.88, 2)
        while any(np.linalg.norm(place - other) < 0.2 for other in taken):
            place = rng.uniform(0.12, 0.88, 2)
        taken.append(place)
        outline, colour, clearance = THINGS[kind]
        outline = affinity.scale(outline, *[rng.uniform(0.8, 1.2)] * 2)
        outline = affinity.translate(affinity.rotate(outline, rng.uniform(0, 360)), *place)
        corners = (shapely.get_coordinates(outline) * [100, -100] + [-0.5, 99.5]) * 16
        shade = rng.normal(colour, 25).clip(0, 255).tolist()
        cv2.fillPoly(picture, [corners.round().astype(np.int32)], shade, cv2.LINE_8, 4)
        valid &= shapely.distance(shapely.linestrings(curves), outline) > clearance
    return rng.normal(picture, 6).clip(0, 255).astype(np.uint8), valid
