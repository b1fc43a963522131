"""The second paper's figures, and those that answer its closing questions."""

from collections.abc import Sequence

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

from dab_lfd.arrays import Array, Image
from dab_lfd.preference.causal import Analysis, Kind
from dab_lfd.preference.clusters import Samples
from dab_lfd.preference.curves import bezier
from dab_lfd.preference.estimates import Estimate
from dab_lfd.preference.explanation import Explanation
from dab_lfd.preference.model import Preference

_VALID, _INVALID, _GREY = "#1a9850", "#d73027", "#7b858e"
_CLUSTERS = ("#00d5ff", "#ffe119", "#f58cff", "#aaffc3")
_POINTS = 400


def clusters_figure(preference: Preference, picture: Image, samples: Samples) -> Figure:
    """Figure 6: a scene with sampled paths, and the plane of control points."""
    figure = Figure(figsize=(8, 4))
    scene, plane = figure.subplots(1, 2)
    _show(scene, picture)
    scene.set_title("Sampled paths, by cluster" if samples.clusters else "No path is valid")
    for control, index in zip(samples.controls, samples.cluster, strict=True):
        scene.plot(*bezier(control).T, color=_CLUSTERS[index % len(_CLUSTERS)], linewidth=1.2)
    for index, cluster in enumerate(samples.clusters):
        for ring in shapely.get_rings(shapely.get_parts(cluster.boundary)):
            plane.plot(*ring.xy, color=_GREY, linewidth=2)
        label = {"boxstyle": "circle", "facecolor": _CLUSTERS[index % len(_CLUSTERS)]}
        plane.annotate(str(index + 1), cluster.typical, ha="center", va="center", bbox=label)
    low, high = preference.bounds
    controls = np.random.default_rng(0).uniform(low, high, (_POINTS, 2))
    _verdicts(plane, controls, preference.score(picture, controls) > 0.5)
    plane.set(xlabel="control_x", ylabel="control_y", title="Control points", box_aspect=1)
    figure.legend(loc="outside right center", frameon=False)
    return figure


def explanation_figure(picture: Image, explanation: Explanation) -> Figure:
    """The path, with its offending stretches and their causes marked."""
    figure = Figure(figsize=(3.6, 3.6))
    axes = figure.subplots()
    _show(axes, picture)
    curve = bezier(explanation.control)
    axes.plot(*curve.T, color="white", linewidth=1.5)
    for cause in explanation.causes:
        first, last = np.round(np.multiply(cause.stretch, len(curve) - 1)).astype(int)
        axes.plot(*curve[first : last + 1].T, ".-", color=_INVALID, linewidth=4)
        label = {"boxstyle": "round", "facecolor": "white", "edgecolor": _INVALID}
        place = x, y = cause.thing.x, cause.thing.y
        outward = 0.2 if x > y else -0.2
        aside = np.clip([x + outward, y - outward], 0.1, 0.9).tolist()
        arrow = {"arrowstyle": "-", "color": _INVALID}
        axes.annotate(cause.thing.kind, place, aside, ha="center", bbox=label, arrowprops=arrow)
    return figure


def kinds_figure(kinds: Sequence[Kind]) -> Figure:
    """Figure 7: for each kind, and for all together, the share of valid paths in each scene."""
    rows = [(kind.name, kind.valid) for kind in kinds]
    rows.append(("any of them", np.vstack([valid for _, valid in rows])))
    figure = Figure(figsize=(7, 0.8 + 0.7 * len(rows)))
    every = figure.subplots(len(rows), sharex=True)
    for axes, (name, valid) in zip(every, rows, strict=True):
        mean = Estimate.of(valid)
        axes.hist(valid.mean(axis=1), np.linspace(0, 1, 26), color="#b9c7d3")
        axes.axvspan(mean.low, mean.high, color=_VALID, alpha=0.35, linewidth=0)
        axes.axvline(mean.value, color=_VALID)
        axes.set_ylabel(name, rotation=0, ha="right", va="center")
        axes.set_yticks([])
    every[-1].set_xlabel("share of paths that are valid")
    return figure


def graph_figure(analysis: Analysis) -> Figure:
    """Figure 8, with the kinds of object that act through the scene."""
    count = len(analysis.kinds)
    figure = Figure(figsize=(8, max(2.6, 0.55 * count)))
    axes = figure.subplots()
    axes.set(xlim=(-0.3, 2.15), ylim=(-0.1, 1.1))
    axes.set_axis_off()
    box = {"boxstyle": "round,pad=0.5", "facecolor": "white", "edgecolor": "black"}

    def node(name: str, x: float, y: float) -> Text:
        return axes.text(x, y, name, ha="center", va="center", bbox=box)

    def edge(cause: Text, effect: Text, strength: Estimate, at: float) -> None:
        colour, style = ("black", "-") if strength.matters else ("#b0b7bd", ":")
        arrow = {"arrowstyle": "-|>", "color": colour, "linestyle": style}
        ends = {"patchA": cause.get_bbox_patch(), "patchB": effect.get_bbox_patch()}
        begin, end = cause.get_position(), effect.get_position()
        axes.annotate("", end, begin, arrowprops={**arrow, **ends})
        label = str(strength) if strength.matters else "no effect"
        backing = {"facecolor": "white", "edgecolor": "none", "pad": 1}
        x, y = np.add(begin, at * np.subtract(end, begin))
        axes.text(x, y, label, ha="center", va="center", size=8, bbox=backing, zorder=4)

    verdict = node("valid", 2, 0.5)
    causes = {"scene": node("scene", 1.1, 0.7), "path": node("path", 1.1, 0.05)}
    for name, strength in analysis.edges.items():
        edge(causes[name], verdict, strength, 0.5)
    for kind, y in zip(analysis.kinds, np.linspace(1, 0 if count > 4 else 0.4, count), strict=True):
        edge(node(kind.name, -0.1, y), causes["scene"], kind.effect, 0.35)
    return figure


def places_figure(analysis: Analysis) -> Figure:
    """Where each kind of object may lie for the chosen path to be valid."""
    columns = min(len(analysis.kinds), 4)
    rows = -(-len(analysis.kinds) // columns)
    figure = Figure(figsize=(2.6 * columns + 1, 2.7 * rows))
    for index, kind in enumerate(analysis.kinds, start=1):
        axes = figure.add_subplot(rows, columns, index)
        _verdicts(axes, np.array([[thing.x, thing.y] for thing in kind.things]), kind.allows_path)
        axes.plot(*bezier(analysis.control).T, color="black")
        axes.set(title=kind.name, xlim=(0, 1), ylim=(0, 1), aspect=1)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center", frameon=False)
    return figure


def scenes_figure(scored: Sequence[tuple[str, Image, float]], control: Array) -> Figure:
    """One path across named pictures, with its score in each."""
    figure = Figure(figsize=(1.3 * len(scored), 1.7))
    for axes, (name, picture, p_valid) in zip(figure.subplots(1, len(scored)), scored, strict=True):
        _show(axes, picture)
        axes.plot(*bezier(control).T, color=_VALID if p_valid > 0.5 else _INVALID, linewidth=2)
        axes.set_title(f"{name[-16:]}\np = {p_valid:.2f}", size=8)
    return figure


def _show(axes: Axes, picture: Image) -> None:
    axes.imshow(picture, extent=(0, 1, 0, 1), aspect=picture.shape[0] / picture.shape[1])
    axes.set(xlim=(0, 1), ylim=(0, 1))
    axes.set_axis_off()


def _verdicts(axes: Axes, points: Array, valid: Array) -> None:
    axes.plot(*points[valid].T, "o", color=_VALID, markersize=3.5, label="valid")
    axes.plot(*points[~valid].T, "x", color=_INVALID, markersize=3.5, label="invalid")
