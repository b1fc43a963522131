"""Paths projected into the camera's picture."""

from collections.abc import Sequence

import cv2
import numpy as np

from dab_lfd.arrays import Array, Image
from dab_lfd.drawing.strokes import REJECTED, Stroke, force_colours
from dab_lfd.robot.camera import Camera
from dab_lfd.robot.scene import Scene
from dab_lfd.skill import Skill

_FRACTION_BITS = 4  # OpenCV draws between pixels when given fixed-point coordinates.
_WHITE, _INK = (255, 255, 255), (30, 30, 36)


def camera_of(skill: Skill, scene: Scene) -> Camera | None:
    """The camera that took the scene's picture; None if there is no picture or no calibration."""
    setting = skill.model.setting
    if scene.image is None or setting.arm is None:
        return None
    return setting.complete(scene).camera(setting.arm)


def draw_overlay(
    picture: Image,
    camera: Camera,
    strokes: Sequence[Stroke],
    limit: float,
    rejected: Sequence[Array] = (),
) -> Image:
    """A copy of `picture` with each path and dab point, coloured by force up to `limit` N.

    The `rejected` routes, each (K, 3) m, lie beneath in red.
    """
    canvas, width = picture.copy(), max(round(picture.shape[1] / 900), 1)
    lines = [(route, [REJECTED] * len(route)) for route in rejected]
    lines += [(stroke.path, force_colours(stroke.force, limit).tolist()) for stroke in strokes]
    for path, colours in lines:
        pixels = _pixels(camera, path)
        for start, end, colour in zip(pixels, pixels[1:], colours, strict=False):
            if start and end:
                cv2.line(canvas, start, end, colour, width, cv2.LINE_AA, _FRACTION_BITS)
    for stroke in strokes:
        if stroke.dab_point is not None and (centre := _pixels(camera, stroke.dab_point[None])[0]):
            colour = force_colours(stroke.force.max(), limit).tolist()
            for size, fill in ((6, _WHITE), (5, colour)):
                radius = size * width << _FRACTION_BITS
                cv2.circle(canvas, centre, radius, fill, cv2.FILLED, cv2.LINE_AA, _FRACTION_BITS)
    return canvas


def write_caption(canvas: Image, text: str) -> None:
    """On a dark band along the top, small enough to fit."""
    font, width = cv2.FONT_HERSHEY_SIMPLEX, canvas.shape[1]
    band = max(width // 22, 16)
    (length, height), _ = cv2.getTextSize(text or " ", font, 1, 1)
    scale = min(band / 44, (width - band) / max(length, 1))
    canvas[:band] = _INK
    origin = band // 2, round((band + scale * height) / 2)
    cv2.putText(canvas, text, origin, font, scale, _WHITE, 1, cv2.LINE_AA)


def _pixels(camera: Camera, points: Array) -> list[list[int] | None]:
    """In fixed point; None for what lies behind the camera, or so far aside as to overflow."""
    pixels = camera.project(points) * 2**_FRACTION_BITS
    drawable = (np.abs(pixels) < 2**20).all(axis=1)
    rounded = np.where(drawable[:, None], pixels, 0).round().astype(int).tolist()
    return [pixel if fits else None for pixel, fits in zip(rounded, drawable, strict=True)]
