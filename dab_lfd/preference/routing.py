"""Dabs that reach the table, and leave it, the way that the teacher prefers."""

from dataclasses import dataclass

from dab_lfd.arrays import Array
from dab_lfd.errors import DabError, ModelError
from dab_lfd.learning.model import Dab
from dab_lfd.preference.clearance import ClearanceModel
from dab_lfd.preference.model import Preference
from dab_lfd.preference.survey import RouteError, Survey
from dab_lfd.preference.top_view import TopView
from dab_lfd.robot.arm import Arm
from dab_lfd.robot.scene import Scene
from dab_lfd.skill import Skill

MAX_SAMPLES = 100

_EXTRA_SAMPLES = 40
_VIEW = 1.4  # m of table, each way


@dataclass(frozen=True, eq=False)
class Routed:
    """Samples on their accepted routes."""

    dabs: list[Dab]
    rejected: list[Array]
    """Shorter ways that the first dab could not take: paths of the tool, each (K, 3) m."""


class Router:
    """Applies a preference model to a skill's samples, at the scale that it was trained on."""

    def __init__(self, preference: Preference) -> None:
        if not isinstance(preference.model, ClearanceModel):
            raise ModelError(
                f"The {preference.preset} preset judges only paths from corner to corner of a "
                "picture, so it cannot route an arm. Train with the default preset."
            )
        if preference.width is None:
            raise ModelError(
                "The preference model has no scale, so it cannot route an arm. Train it with "
                "--width: the metres of table across a picture."
            )
        self._model, self._step = preference.model, preference.width / preference.shape[1]

    def generate(
        self,
        skill: Skill,
        spec: str,
        scene: Scene,
        start: Array,
        n: int = 1,
        seed: int | None = None,
    ) -> Routed:
        """Up to `n` dabs that begin and end above where the arm stands, at `start` (joints,) rad.

        A sample that has no acceptable route gives way to another of the same spec.
        """
        if not skill.presses:
            raise ModelError("This skill presses on no table, so it has no reach to route.")
        if not 1 <= n <= MAX_SAMPLES:
            raise DabError(f"Cannot route {n} samples. Ask for 1 to {MAX_SAMPLES}.")
        scene = skill.model.setting.complete(scene)
        arm = Arm(skill.task).at(scene.posture)
        samples = skill.sample(spec, scene, n + _EXTRA_SAMPLES, seed)
        path = arm.path(samples[0].position)
        pixels = 4 * round(_VIEW / self._step / 4)
        view = TopView.of(scene, arm, start, path[path[:, 2].argmin()], self._step, pixels)
        survey = Survey(view, self._model.zones(view.picture, view.table), arm, start)
        survey.check_start()
        found, refusals = [], []
        for sample in samples:
            try:
                found.append(survey.route(sample, skill.efforts))
            except RouteError as refusal:
                refusals.append(refusal)
            if len(found) == n:
                break
        if not found:
            # A sample that could at least be pressed says more about what is in the way.
            raise max(refusals, key=lambda refusal: len(refusal.rejected))
        return Routed([dab for dab, _ in found], found[0][1])
