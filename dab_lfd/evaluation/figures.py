"""The figures of a skill's report."""

from collections.abc import Mapping, Sequence

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dab_lfd.arrays import Array
from dab_lfd.demos.take import Take
from dab_lfd.drawing.overlay import camera_of, draw_overlay
from dab_lfd.drawing.strokes import strokes_of
from dab_lfd.evaluation.judge import Judge
from dab_lfd.learning.model import Axis
from dab_lfd.robot.scene import Scene
from dab_lfd.robot.trajectory import Trajectory
from dab_lfd.skill import Skill

SWEEP = (-2.0, -1.0, 0.0, 1.0, 2.0)

ByWord = Mapping[str, Sequence[Take]]
"""Demonstrations or samples, each with its scene."""

_WIDTH = 10.0  # inches
_SHOWN = 3  # demonstrations of a word, each in its own picture


def places(skill: Skill, takes: ByWord, samples: ByWord) -> Figure:
    """A row for each word: demonstrations in their pictures, then samples in theirs."""
    figure = Figure(figsize=(_WIDTH, 1.7 * len(takes)))
    rows = figure.subplots(len(takes), _SHOWN + 1, squeeze=False)
    for word, row in zip(takes, rows, strict=True):
        for axes in row:
            axes.set_axis_off()
        for axes, take in zip(row[:_SHOWN], takes[word], strict=False):
            _overlay(axes, skill, [take.motion], take.scene, f"{word}: a demonstration")
        if drawn := samples[word]:
            _overlay(row[-1], skill, [s.motion for s in drawn], drawn[0].scene, f"{word}: samples")
    return figure


def curves(skill: Skill, judge: Judge, takes: ByWord, samples: ByWord) -> Figure:
    """Two panels: the force from the touch on or, with no contact, the joint that tells most."""
    middles = [
        np.mean([take.motion.position.mean(axis=0) for take in own], axis=0)
        for own in takes.values()
    ]
    joint = int(np.ptp(middles, axis=0).argmax())

    def curve(take: Take) -> tuple[Array, Array]:
        if not judge.gauges_force:
            return take.motion.time, take.motion.position[:, joint]
        time, force = judge.force(take.motion, take.scene.posture)
        touching = force > 0
        return time[touching] - time[touching.argmax()], force[touching]

    figure = Figure(figsize=(_WIDTH, 2.6))
    panels = figure.subplots(1, 2, sharex=True, sharey=True)
    for axes, title, motions in zip(
        panels, ["demonstrations", "samples"], [takes, samples], strict=True
    ):
        for index, own in enumerate(motions.values()):
            for take in own:
                axes.plot(*curve(take), color=f"C{index}", linewidth=1, alpha=0.7)
        axes.set(
            title=title, xlabel="time from the touch (s)" if judge.gauges_force else "time (s)"
        )
    panels[0].set_ylabel("force (N)" if judge.gauges_force else f"{skill.task.joints[joint]} (rad)")
    panels[1].legend([panels[1].plot([], color=f"C{i}")[0] for i in range(len(takes))], list(takes))
    return figure


def gaussians(latents: Sequence[Axis]) -> Figure:
    """Each word's Gaussian, above a histogram of all takes."""
    columns = min(len(latents), 3)
    rows = -(-len(latents) // columns)
    figure = Figure(figsize=(_WIDTH * columns / 3, 2.1 * rows))
    for place, axis in enumerate(latents, start=1):
        axes = figure.add_subplot(rows, columns, place)
        axes.hist(axis.values, bins=20, density=True, color="0.85")
        for word, meaning in axis.meanings.items():
            away, width = np.linspace(-3, 3, 61), max(meaning.deviation, 1e-3)
            density = np.exp(-(away**2) / 2) / (width * np.sqrt(2 * np.pi))
            label = f"{word}, {meaning.typical}" if meaning.typical else word
            axes.plot(meaning.mean + away * width, density, label=label)
        axes.set(
            title=axis.group,
            xlabel=f"the axis, which reads {axis.measure}",
            yticks=[],
            ylim=(0, 1.45 * axes.get_ylim()[1]),
        )
        if axis.meanings:
            axes.legend(frameon=False, ncols=2, loc="upper center", fontsize=8, handlelength=1)
    return figure


def sweep(
    skill: Skill, motions: Sequence[Trajectory], scene: Scene, scale: Sequence[Trajectory]
) -> Figure:
    """The paper's Figures 6 to 10. The axes hold all of `scale`, so that sweeps compare."""
    pictured, joints = camera_of(skill, scene) is not None, skill.task.joints
    # Fixed margins: with this many panels, fitting them takes longer than all the drawing.
    figure = Figure(figsize=(_WIDTH, 4.8 if pictured else 3.4))
    figure.set_layout_engine("none")
    margins = {"left": 0.06, "right": 0.995, "top": 0.85, "bottom": 0.38 if pictured else 0.13}
    grid = figure.subplots(
        2, len(joints), sharex=True, squeeze=False, gridspec_kw=margins | {"wspace": 0.38}
    )
    colours = matplotlib.colormaps["viridis"](np.linspace(0, 0.9, len(motions)))
    for row, (name, unit) in zip(grid, [("position", "rad"), ("effort", "N·m")], strict=True):
        every = np.concatenate([getattr(motion, name) for motion in scale])
        row[0].set_ylabel(f"{name} ({unit})")
        for joint, axes in enumerate(row):
            axes.set_prop_cycle(color=colours)
            for motion in motions:
                axes.plot(motion.time, getattr(motion, name)[:, joint], linewidth=1)
            axes.update_datalim([(0, every[:, joint].min()), (0, every[:, joint].max())])
            axes.locator_params(nbins=3)
            axes.tick_params(labelsize=7)
    for (top, bottom), joint_name in zip(grid.T, joints, strict=True):
        top.set_title(joint_name.removesuffix("_joint"), fontsize=8)
        bottom.set_xlabel("s")
    labels = [f"{value:g}" for value in SWEEP]
    figure.legend(grid[0, 0].lines, labels, loc="upper center", ncols=len(SWEEP), frameon=False)
    if pictured:
        below = {"left": 0, "right": 1, "top": 0.24, "bottom": 0, "wspace": 0.03}
        pictures = figure.subplots(1, len(SWEEP), gridspec_kw=below)
        for axes, motion, label in zip(pictures, motions, labels, strict=True):
            _overlay(axes, skill, [motion], scene, label)
    return figure


def _overlay(
    axes: Axes, skill: Skill, motions: Sequence[Trajectory], scene: Scene, title: str
) -> None:
    axes.set_axis_off()
    camera = camera_of(skill, scene)
    if camera and scene.image is not None:
        strokes = strokes_of(skill, motions, scene)
        axes.imshow(draw_overlay(scene.image, camera, strokes, skill.task.limits.force))
        axes.set_title(title, fontsize=9)
