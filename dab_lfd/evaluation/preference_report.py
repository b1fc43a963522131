"""A preference model's report: one page on which paths the teacher prefers, and why."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from dab_lfd.demos.pictures import read_picture
from dab_lfd.evaluation import preference_figures as figures
from dab_lfd.evaluation.page import figure_style, write_page
from dab_lfd.preference.causal import Analysis
from dab_lfd.preference.clusters import sample_paths
from dab_lfd.preference.explanation import explain
from dab_lfd.preference.model import Preference
from dab_lfd.preference.things import REGIONS, Thing

_EACH_END = 4  # scenes, of those that suit the path best and worst


def write_report(
    path: Path,
    preference: Preference,
    analysis: Analysis,
    objects: Mapping[Path, Sequence[Thing]] | None,
) -> None:
    """Write the page for an analysis that was made with `objects`."""
    picture = read_picture(analysis.scene)
    samples = sample_paths(preference, picture, 20, seed=0)
    ranked = list(analysis.scenes)
    ends = dict.fromkeys(ranked[:_EACH_END] + ranked[-_EACH_END:])
    scored = [(file.name, read_picture(file), analysis.scenes[file]) for file in ends]
    worst = scored[-1][1]
    things = (objects or {}).get(ranked[-1], REGIONS)
    explanation = explain(preference, worst, analysis.control, things)
    with figure_style():
        write_page(
            path,
            "preference.html",
            preference=preference,
            analysis=analysis,
            by_region=objects is None,
            samples=samples,
            explanation=explanation,
            explained=ranked[-1].name,
            clusters=figures.clusters_figure(preference, picture, samples),
            kinds=analysis.kinds and figures.kinds_figure(analysis.kinds),
            graph=figures.graph_figure(analysis),
            places=objects and analysis.kinds and figures.places_figure(analysis),
            scenes=figures.scenes_figure(scored, analysis.control),
            verdict=figures.explanation_figure(worst, explanation),
        )
