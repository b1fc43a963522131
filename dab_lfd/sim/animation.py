"""A GIF of the simulated arm going through recorded motions, seen from across the table."""

from collections.abc import Mapping
from pathlib import Path

import cv2
import mujoco
import numpy as np
import PIL.Image

from dab_lfd.arrays import Array, Image
from dab_lfd.drawing.overlay import write_caption
from dab_lfd.drawing.strokes import force_colours
from dab_lfd.files import replacing
from dab_lfd.robot.signals import interpolate
from dab_lfd.sim.lab import Lab
from dab_lfd.sim.layout import Layout
from dab_lfd.sim.world import World
from dab_lfd.task import Task

Clip = tuple[Array, Array, Array]
"""Time (T,) s, the joints (T, joints) rad, and the contact force (T,) N."""

_SIZE = 640, 400
_FRAME = 0.1  # s
_HURRY = 2.0
"""How much faster it plays while the sponge is in the air."""
_MOST_FRAMES = 130
_STILL = 0.004  # rad


def save_animation(
    path: Path, lab: Lab, task: Task, landmark: Array, clips: Mapping[str, Clip]
) -> None:
    """Play each clip under its caption, with the `landmark` at (3,) m and presses in real time."""
    playing = {caption: _playing_time(clip) for caption, clip in clips.items()}
    step = max(_FRAME, sum(times[-1] for times in playing.values()) / _MOST_FRAMES)
    # Drawn large and then shrunk, since software rendering does not smooth edges.
    large = lab.but(picture=[side * 3 // 2 for side in _SIZE], distractors=[])
    frames, drawn = [], np.full(len(task.joints), np.inf)
    with World(large, task) as world:
        places = np.array([[*landmark[:2], 0.4]])
        layout = Layout(places, world.layout.start, np.full(3, 1.15), np.array([-0.3, -0.3, -1]))
        for caption, (_, joints, force) in clips.items():
            at = np.arange(0, playing[caption][-1], step)
            for row in interpolate(at, playing[caption], np.column_stack([joints, force])):
                if np.abs(row[:-1] - drawn).max() > _STILL:
                    world.stage(drawn := row[:-1], layout)
                    picture = _shoot(world)
                frames.append(_annotated(picture, caption, row[-1], task.limits.force))
    _save_gif(path, frames, step)


def _playing_time(clip: Clip) -> Array:
    time, _, force = clip
    return np.cumsum(np.diff(time, prepend=time[0]) / np.where(force > 0, 1, _HURRY))


def _shoot(world: World) -> Image:
    """The view from outside and, inset, the robot's own, in which left is left."""
    view = mujoco.MjvCamera()
    view.lookat = [0.35, world.landmark[1] + 0.22, world.lab.table_height + 0.36]
    view.distance, view.azimuth, view.elevation = 1.8, 165, -20
    picture = cv2.resize(world.render(view), _SIZE, interpolation=cv2.INTER_AREA)
    scene = world.scene()
    if camera := scene.camera(world.arm):
        around = cv2.getRectSubPix(scene.image, (400, 300), camera.project(world.landmark).tolist())
        inset = cv2.pyrDown(around)
        write_caption(inset, "the robot's camera")
        picture[40:190, -210:-10] = inset
    return picture


def _annotated(picture: Image, caption: str, force: float, limit: float) -> Image:
    """A copy with the caption, and along the bottom a bar for the force."""
    frame, length = picture.copy(), round(max(force, 0) / limit * picture.shape[1])
    write_caption(frame, f"{caption}    {force:.1f} N" if force > 0 else caption)
    frame[-10:, :length] = force_colours(np.array(force), limit)
    return frame


def _save_gif(path: Path, frames: list[Image], step: float) -> None:
    """With one palette and no dithering, only what moved is stored again."""
    strip = PIL.Image.fromarray(np.vstack(frames[::4]))
    palette = strip.quantize(128, PIL.Image.Quantize.FASTOCTREE)
    first, *rest = (
        PIL.Image.fromarray(frame).quantize(palette=palette, dither=PIL.Image.Dither.NONE)
        for frame in frames
    )
    with replacing(path) as file:
        first.save(file, "GIF", save_all=True, append_images=rest, duration=1000 * step, loop=0)
