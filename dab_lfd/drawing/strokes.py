"""A motion as something to draw: the tool's path, coloured by the force along it."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.robot.efforts import near_surface
from dab_lfd.robot.scene import Scene
from dab_lfd.robot.trajectory import Trajectory
from dab_lfd.skill import Skill

MOST_STROKES = 20
"""More samples than this only hide each other."""
REJECTED = (230, 40, 40)
"""RGB, of a route that a preference model turned down."""

_STEP = 0.05  # s
_SHADES = np.arange(32, 256, dtype=np.uint8)  # A shadow would swallow the darkest blues.
_PALETTE = cv2.applyColorMap(_SHADES[:, None], cv2.COLORMAP_TURBO)[:, 0, ::-1]


@dataclass(frozen=True, eq=False)
class Stroke:
    """One motion of the tool."""

    time: Array
    """(T,) s."""
    path: Array
    """(T, 3) m, in the base frame."""
    force: Array
    """(T,) N with which it presses; zero throughout for a skill without contact."""

    @property
    def dab_point(self) -> Array | None:
        """(3,) m: where it presses hardest, if it presses."""
        return self.path[self.force.argmax()] if self.force.any() else None


def strokes_of(skill: Skill, motions: Sequence[Trajectory], scene: Scene) -> list[Stroke]:
    """The first few motions, for the posture of `scene`. None at all if the task has no URDF."""
    if (usual := skill.model.setting.arm) is None:
        return []
    arm, strokes = usual.at(scene.posture), []
    for motion in motions[:MOST_STROKES]:
        motion = motion.resampled(_STEP)
        path, force = arm.path(motion.position), np.zeros_like(motion.time)
        if skill.presses and skill.efforts:
            force = np.maximum(skill.efforts.force(arm, motion), 0) * near_surface(path[:, 2])
        strokes.append(Stroke(motion.time, path, force))
    return strokes


def force_colours(force: Array, limit: float) -> Array:
    """uint8 RGB (..., 3), from blue at no force to red at the task's `limit`; N."""
    return _PALETTE[(np.clip(force / limit, 0, 1) * (len(_PALETTE) - 1)).astype(int)]


def caption(spec: str) -> str:
    """A spec on one short line."""
    return textwrap.shorten(spec, 80, placeholder="...") or "any manner"
