"""A skill's report: its scores, and the pictures behind them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from matplotlib.figure import Figure

from dab_lfd.demos.take import Take
from dab_lfd.drawing.overlay import camera_of
from dab_lfd.errors import SceneError, SpecError
from dab_lfd.evaluation import figures
from dab_lfd.evaluation.exam import PLACE_AXES, Exam
from dab_lfd.evaluation.page import figure_style, write_page
from dab_lfd.evaluation.scores import Scores
from dab_lfd.evaluation.tables import Table
from dab_lfd.learning.findings import warnings
from dab_lfd.learning.reduction import shrink
from dab_lfd.robot.scene import Scene
from dab_lfd.skill import Skill

_CURVES = 10


def write_report(
    path: Path, name: str, skill: Skill, exam: Exam, scores: Scores, tables: Sequence[Table]
) -> None:
    """Write the page of the model called `name`. Its figures use the exam's first scene."""
    scene = shrink(exam.trials[0].scene) if exam.trials else skill.takes[0].scene
    with figure_style():
        write_page(
            path,
            "skill.html",
            name=name,
            skill=skill,
            method=scores.method,
            tables=tables,
            notes=[*scores.notes, *warnings(skill.model)],
            comparisons=dict(_comparisons(skill, exam, scene)),
            gaussians=figures.gaussians(skill.axes) if skill.axes else None,
            sweeps=_sweeps(skill, scene),
        )


def _comparisons(skill: Skill, exam: Exam, scene: Scene) -> Iterator[tuple[str, Figure]]:
    for group, words in skill.task.groups.items():
        bearers = {word: [take for take in skill.takes if word in take.words] for word in words}
        takes = {word: own[:_CURVES] for word, own in bearers.items() if own}
        samples = {word: _samples(skill, word, scene) for word in takes}
        if exam.measures.get(group) in PLACE_AXES and camera_of(skill, scene):
            yield group, figures.places(skill, takes, samples)
        elif takes:
            yield group, figures.curves(skill, exam.judge, takes, samples)


def _samples(skill: Skill, word: str, scene: Scene) -> list[Take]:
    # The scores count refusals and give their reasons.
    with suppress(SceneError, SpecError):
        return [Take("", dab, scene, (word,)) for dab in skill.sample(word, scene, _CURVES, 0)]
    return []


def _sweeps(skill: Skill, scene: Scene) -> list[Figure]:
    """One for each axis, or none if the model refuses the scene."""
    with suppress(SceneError):
        swept = [skill.sweep(axis, figures.SWEEP, scene.image) for axis in range(len(skill.axes))]
        every = [motion for motions in swept for motion in motions]
        return [figures.sweep(skill, motions, scene, every) for motions in swept]
    return []
