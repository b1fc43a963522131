"""One picture of samples: their paths in the scene, beside their force over time."""

import textwrap
from collections.abc import Mapping, Sequence
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.figure import Figure

from dab_lfd.arrays import Array, Image
from dab_lfd.drawing.overlay import camera_of, draw_overlay
from dab_lfd.drawing.strokes import MOST_STROKES, Stroke, caption, force_colours, strokes_of
from dab_lfd.files import replacing
from dab_lfd.robot.camera import Camera
from dab_lfd.robot.scene import Scene
from dab_lfd.robot.trajectory import Trajectory
from dab_lfd.skill import Skill

Curve = tuple[Array, Array]
"""(T,) s and (T,) N."""


def save_figure(
    path: Path,
    skill: Skill,
    samples: Mapping[str, Sequence[Trajectory]],
    scene: Scene,
    executed: Mapping[str, Curve] | None = None,
) -> None:
    """Save a PNG of each spec's samples. `executed` holds the force that a spec's first reached.

    With no calibrated picture the paths are seen from above, and with no contact the curves are
    the joints' positions.
    """
    strokes = {spec: strokes_of(skill, motions, scene) for spec, motions in samples.items()}
    camera = camera_of(skill, scene)
    # Users' words are text, even with dollar signs in them.
    with matplotlib.rc_context({"text.parse_math": False}):
        figure = Figure(figsize=(13, 4.6), layout="constrained")
        if skill.task.robot is None:
            curves = figure.subplots()
        else:
            paths, curves = figure.subplots(1, 2, width_ratios=[3, 2])
            if camera and scene.image is not None:
                _plot_overlay(paths, scene.image, camera, strokes, skill.task.limits.force)
            else:
                _plot_plan(paths, strokes)
        if skill.task.robot and skill.presses:
            _plot_forces(curves, strokes, executed or {})
        else:
            _plot_joints(curves, samples, skill.task.joints)
        curves.spines[["top", "right"]].set_visible(False)
        with replacing(path) as file:
            figure.savefig(file, format="png", dpi=120)


def _plot_overlay(
    axes: Axes, picture: Image, camera: Camera, strokes: dict[str, list[Stroke]], limit: float
) -> None:
    every = [stroke for group in strokes.values() for stroke in group]
    axes.imshow(draw_overlay(picture, camera, every, limit))
    axes.set_axis_off()
    _zoom(axes, camera.project(np.concatenate([stroke.path for stroke in every])), picture)
    pressing = {spec: group[0].dab_point for spec, group in strokes.items()}
    spots = {spec: camera.project(point) for spec, point in pressing.items() if point is not None}
    # Labels stand in a column in the order of their dabs' rows, so that their lines do not cross.
    for row, spec in enumerate(sorted(spots, key=lambda spec: spots[spec][1])):
        colour = f"C{list(strokes).index(spec)}"
        axes.annotate(
            textwrap.shorten(caption(spec), 28, placeholder="…"),
            tuple(spots[spec]),
            (0.02, 0.5 + 0.09 * ((len(spots) - 1) / 2 - row)),
            textcoords="axes fraction",
            bbox={"boxstyle": "round", "facecolor": "white", "edgecolor": colour, "linewidth": 2},
            arrowprops={"arrowstyle": "-", "color": "white", "shrinkB": 5, "relpos": (1, 0.5)},
        )
    if spots:
        palette = ListedColormap(force_colours(np.linspace(0, limit, 256), limit) / 255)
        scale = ScalarMappable(Normalize(0, limit), palette)
        axes.figure.colorbar(scale, ax=axes, label="force (N)", shrink=0.8, pad=0.01, aspect=30)


def _zoom(axes: Axes, pixels: Array, picture: Image) -> None:
    """In on the paths, but never beyond twice the size, and with room for labels on the left."""
    size = np.array(picture.shape[1::-1])
    inside = pixels[((pixels >= 0) & (pixels < size)).all(axis=1)]
    if len(inside):
        span = size * np.clip(1.9 * (np.ptp(inside, axis=0) / size).max(), 0.5, 1)
        middle = (inside.min(axis=0) + inside.max(axis=0)) / 2
        (left, top), (width, height) = np.clip(middle - span * [0.6, 0.5], 0, size - span), span
        axes.set(xlim=(left, left + width), ylim=(top + height, top))


def _plot_plan(axes: Axes, strokes: dict[str, list[Stroke]]) -> None:
    for index, group in enumerate(strokes.values()):
        for stroke in group:
            axes.plot(stroke.path[:, 1], stroke.path[:, 0], color=f"C{index}", linewidth=1)
    axes.set(xlabel="y (m)", ylabel="x (m)", title="The tool, from above", aspect="equal")
    axes.invert_xaxis()


def _plot_forces(
    axes: Axes, strokes: dict[str, list[Stroke]], executed: Mapping[str, Curve]
) -> None:
    """Each curve's time starts as it passes half its peak, so that manners can be compared."""
    ends = []

    def plot(time: Array, force: Array, **style: object) -> None:
        pressing = time[force >= force.max() / 2]
        ends.append(pressing[-1] - pressing[0])
        axes.plot(time - pressing[0], force, **style)  # type: ignore[arg-type]

    for index, (spec, group) in enumerate(strokes.items()):
        plot(group[0].time, group[0].force, color=f"C{index}", label=caption(spec))
        for stroke in group[1:]:
            plot(stroke.time, stroke.force, color=f"C{index}", linewidth=0.8, alpha=0.35)
    for index, curve in enumerate(executed.values()):
        plot(
            *curve, color="black", linewidth=1, linestyle="--", label=None if index else "executed"
        )
    axes.set(xlabel="time (s)", ylabel="force (N)", xlim=(-1.2, max(ends) + 0.8))
    axes.legend(frameon=False, ncols=2, loc="lower left", bbox_to_anchor=(0, 1), fontsize=9)


def _plot_joints(
    axes: Axes, samples: Mapping[str, Sequence[Trajectory]], joints: Sequence[str]
) -> None:
    for motions in samples.values():
        for motion in motions[:MOST_STROKES]:
            axes.set_prop_cycle(None)
            lines = axes.plot(motion.time, motion.position, linewidth=1)
    axes.set(xlabel="time (s)", ylabel="position (rad)", title="; ".join(map(caption, samples)))
    axes.legend(lines, joints, frameon=False, loc="upper left", bbox_to_anchor=(1, 1), fontsize=9)
