"""RViz's markers. Their stamps are zero, which RViz reads as the latest transform."""

from collections.abc import Sequence

import numpy as np
from geometry_msgs.msg import Vector3
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker

from dab_lfd.arrays import Array
from dab_lfd.drawing.strokes import REJECTED, Stroke, force_colours
from dab_lfd.nodes.points import point_message


def sample_markers(
    caption: str, strokes: Sequence[Stroke], limit: float, rejected: Sequence[Array]
) -> list[Marker]:
    """Each path and its dab point, coloured by force up to `limit` N, and a caption above."""
    markers = [
        line("rejected", index, route, np.tile(REJECTED, (len(route), 1)), 0.001)
        for index, route in enumerate(rejected)
    ]
    for index, stroke in enumerate(strokes):
        markers.append(line("path", index, stroke.path, force_colours(stroke.force, limit), 0.002))
        if stroke.dab_point is not None:
            colour = force_colours(stroke.force.max(), limit)
            markers.append(_marker("dab", index, Marker.SPHERE, (0.02, 0.02, 0.02), colour))
            markers[-1].pose.position = point_message(stroke.dab_point)
    text = _marker("spec", 0, Marker.TEXT_VIEW_FACING, (0.0, 0.0, 0.04), np.full(3, 255))
    path = strokes[0].path if strokes else rejected[0]
    above = np.array([*path[:, :2].mean(axis=0), path[:, 2].max() + 0.1])
    text.text, text.pose.position = caption, point_message(above)
    return [*markers, text]


def line(namespace: str, index: int, points: Array, colours: Array, width: float) -> Marker:
    """Through `points` (T, 3) m, each with its uint8 RGB in `colours` (T, 3)."""
    marker = _marker(namespace, index, Marker.LINE_STRIP, (width, 0.0, 0.0), colours[0])
    marker.points = [point_message(point) for point in points]
    marker.colors = [_colour(colour) for colour in colours]
    return marker


def _marker(
    namespace: str, index: int, kind: int, size: tuple[float, float, float], colour: Array
) -> Marker:
    scale = Vector3(x=size[0], y=size[1], z=size[2])
    return Marker(ns=namespace, id=index, type=kind, scale=scale, color=_colour(colour))


def _colour(rgb: Array) -> ColorRGBA:
    r, g, b = (rgb / 255).tolist()
    return ColorRGBA(r=r, g=g, b=b, a=1.0)
