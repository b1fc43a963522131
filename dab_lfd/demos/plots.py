"""A figure of takes: each joint and the contact force over time."""

import math
from collections.abc import Sequence
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from dab_lfd.arrays import Array, Image
from dab_lfd.demos.survey import Entry
from dab_lfd.errors import DataError
from dab_lfd.files import replacing
from dab_lfd.task import Task

_FORMATS = (".png", ".pdf", ".svg")
_NAMED = 10
"""Odd takes that the legend names, at most."""


def check_plot_file(path: Path) -> None:
    """Refuse a wrong name before any take is read."""
    if path.suffix.lower() not in _FORMATS:
        raise DataError(f"Cannot plot into {path}. End the name in {', '.join(_FORMATS)}.")


# Users' words and names are text, even with dollar signs in them.
@matplotlib.rc_context({"text.parse_math": False, "font.size": 9})
def plot_takes(path: Path, entries: Sequence[Entry], task: Task, image: Image | None) -> None:
    """One line a take, coloured by its first word. Odd takes are dashed."""
    panels = {f"{joint} (rad)": _joint_curves(entries, j) for j, joint in enumerate(task.joints)}
    if forces := [entry.force for entry in entries if entry.force is not None]:
        panels["force pressing down (N)"] = forces
    palette = matplotlib.colormaps["tab10"]
    colours = {word: palette(index % palette.N) for index, word in enumerate(task.group_of)}
    words = [entry.words[0] if entry.words else "no label" for entry in entries]
    odd = [entry.name for entry in entries if entry.flags]

    count = len(panels) + (image is not None)
    rows = math.ceil(count / 4)
    columns = math.ceil(count / rows)
    figure = Figure(figsize=(14, 1 + 2.8 * rows), layout="constrained")
    for place, (title, curves) in enumerate(panels.items(), start=1):
        axes = figure.add_subplot(rows, columns, place, title=title, xlabel="time (s)")
        lines = LineCollection(
            [np.column_stack([e.sketch.time, y]) for e, y in zip(entries, curves, strict=True)],
            colors=[colours.get(word, "black") for word in words],
            linestyles=["dashed" if entry.flags else "solid" for entry in entries],
            linewidths=[2.0 if entry.flags or len(entries) < 50 else 0.5 for entry in entries],
            alpha=0.8,
        )
        axes.add_collection(lines)
        axes.autoscale()
    if image is not None:
        axes = figure.add_subplot(rows, columns, len(panels) + 1, title=entries[0].name)
        axes.imshow(image)
        axes.set_axis_off()
    keys = [
        Line2D([], [], color=colours.get(word, "black"), label=word)
        for word in (*colours, "no label")
        if word in words
    ]
    figure.legend(handles=keys, loc="outside upper center", ncols=11, frameon=False)
    if odd:
        more = f" and {len(odd) - _NAMED} more" if len(odd) > _NAMED else ""
        figure.supxlabel(f"Dashed, as odd: {', '.join(odd[:_NAMED])}{more}", wrap=True, size=9)
    with replacing(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower(), dpi=110)


def _joint_curves(entries: Sequence[Entry], joint: int) -> list[Array]:
    """Each on the same turn as the first."""
    curves = [entry.sketch.position[:, joint] for entry in entries]
    turns = np.round([(curve.mean() - curves[0].mean()) / (2 * np.pi) for curve in curves])
    return [curve - 2 * np.pi * turn for curve, turn in zip(curves, turns, strict=True)]
