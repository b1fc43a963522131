"""Dabs that reach the table, and leave it, the way that the teacher prefers."""

from dataclasses import dataclass

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.control import checks
from dab_lfd.errors import DabError, ModelError, SafetyError, SceneError
from dab_lfd.learning.model import Dab
from dab_lfd.preference.clearance import ClearanceModel
from dab_lfd.preference.curves import POINTS
from dab_lfd.preference.detours import Leg, rerouted
from dab_lfd.preference.examples import PIXELS
from dab_lfd.preference.model import Preference
from dab_lfd.preference.top_view import TopView
from dab_lfd.preference.zones import Zones
from dab_lfd.robot.arm import Arm
from dab_lfd.robot.efforts import CLEARANCE, EffortModel
from dab_lfd.robot.scene import Scene
from dab_lfd.skill import Skill

MAX_SAMPLES = 100
SPARE = 0.015
"""m that a route keeps beyond the learned clearance, for calibration and tracking errors."""

_ROOMY = 0.04  # m that it keeps if it can, away from its ends
_ENDS = POINTS // 5
_EXTRA_SAMPLES = 40
_VIEW = 1.4  # m of table, each way
_UNDER_THE_TOOL = 0.2  # m around the start, which the arm itself may hide
_SAME_ROUTE = 0.06  # m
_TRIES = 5  # routes that inverse kinematics is tried on, for one leg
_SHOWN = 12  # rejected routes


class RouteError(SceneError):
    """No route is acceptable."""

    def __init__(self, message: str, rejected: list[Array]) -> None:
        super().__init__(message)
        self.rejected = rejected
        """Some of the tool's paths that were tried, each (K, 3) m."""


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
        samples = skill.generate(
            spec,
            scene.image,
            n + _EXTRA_SAMPLES,
            seed,
            intrinsics=scene.intrinsics,
            posture=scene.posture,
        )
        path = arm.path(samples[0].position)
        pixels = 4 * round(_VIEW / self._step / 4)
        view = TopView.of(scene, arm, start, path[path[:, 2].argmin()], self._step, pixels)
        table = _Table(view, self._model.zones(view.picture, view.table), arm, start)
        table.check_start()
        found, refusals = [], []
        for sample in samples:
            try:
                found.append(table.route(sample, skill.efforts))
            except RouteError as refusal:
                refusals.append(refusal)
            if len(found) == n:
                break
        if not found:
            # A sample that could at least be pressed says more about what is in the way.
            raise max(refusals, key=lambda refusal: len(refusal.rejected))
        return Routed([dab for dab, _ in found], found[0][1])


@dataclass(frozen=True, eq=False)
class _Table:
    """One scene, with the arm standing at `start`."""

    view: TopView
    zones: Zones
    arm: Arm
    start: Array

    def check_start(self) -> None:
        tool = self.arm.path(self.start[None])
        if not self._clear(tool[None])[0]:
            raise self._refusal("the tool already stands too near", tool, [])

    def route(self, dab: Dab, efforts: EffortModel | None) -> tuple[Dab, list[Array]]:
        """The dab on its shortest acceptable routes, and some that were rejected."""
        path = self.arm.path(dab.position)
        first, last = np.flatnonzero(path[:, 2] < path[:, 2].min() + CLEARANCE)[[0, -1]]
        if not self._clear(path[None, first : last + 1])[0]:
            raise self._refusal("the dab would land too near", path[first : last + 1], [path])
        position, rejected = dab.position.copy(), []
        for rows in (np.arange(first + 1), np.arange(len(path) - 1, last - 1, -1)):
            if len(rows) > 1:
                position[rows], passed_over = self._bend(Leg(rows, position[rows], path[rows]))
                rejected += passed_over
        routed = rerouted(dab, position, self.arm, efforts)
        self._check(routed, [path, *rejected])
        return routed, rejected

    def _bend(self, leg: Leg) -> tuple[Array, list[Array]]:
        tool = self.arm.path(self.start)[:2]
        routes = leg.routes(tool)
        # In most scenes nothing is near the leg's own way, and the others need not be scored.
        for some, room in ((routes[:1], _ROOMY), (routes, _ROOMY), (routes, SPARE)):
            clear = self._clear(some) & self._clear(some[:, _ENDS:-_ENDS], room)
            known = self.view.sees(some[..., :2])
            known |= np.linalg.norm(some[..., :2] - tool, axis=2) < _UNDER_THE_TOOL
            outside = checks.distance_outside(self.arm, some.reshape(-1, 3)).reshape(known.shape)
            open_ = clear & known.all(axis=1) & ~outside.any(axis=1)
            for index in _distinct(some, np.flatnonzero(open_), _TRIES):
                if (position := leg.following(self.arm, some[index])) is not None:
                    return position, list(some[_distinct(some, np.arange(index), _SHOWN // 2)])
        tried = list(routes[_distinct(routes, np.arange(len(routes)), _SHOWN)])
        if clear[0]:
            raise RouteError(
                "Refused: the camera does not see the whole way to the dab, or the arm cannot "
                "follow it. Move the arm nearer to where the takes began.",
                tried,
            )
        cause = "every way that the camera sees and the arm can reach passes too near"
        raise self._refusal(cause, routes[0], tried)

    def _check(self, dab: Dab, tried: list[Array]) -> None:
        """Judge what the arm will really do, its straight move to the first pose included."""
        away = dab.position[0] - self.start
        away -= 2 * np.pi * np.round(away / (2 * np.pi)) * self.arm.limits.continuous
        approach = self.start + np.linspace(0, 1, 20)[:, None] * away
        whole = self.arm.path(np.vstack([approach, dab.position]))
        if not self._clear(whole[None], SPARE / 2)[0]:
            raise self._refusal("the arm, from where it stands, would swing too near", whole, tried)
        try:
            checks.check_joints(self.arm, dab)
            checks.check_tool(self.arm, dab.time, whole[len(approach) :], force=0.0)
        except SafetyError as error:
            raise RouteError(str(error), tried) from error

    def _margin(self, paths: Array) -> Array:
        """(N,) m by which `paths` (N, K, 3), seen from above, miss the zones."""
        unit = self.view.step * PIXELS
        return unit * self.zones.margin((paths[..., :2] - self.view.corner) / unit)

    def _clear(self, paths: Array, spare: float = SPARE) -> Array:
        return self._margin(paths) >= spare

    def _refusal(self, cause: str, path: Array, tried: list[Array]) -> RouteError:
        x, y, _ = path[self._margin(path[:, None]).argmin()]
        return RouteError(
            f"Refused: {cause} something that the teacher keeps away from, around "
            f"({x:.2f}, {y:.2f}) m. Move it, or ask for a dab elsewhere.",
            tried,
        )


def _distinct(routes: Array, indices: Array, most: int) -> list[int]:
    """The first `most` of `indices` whose routes differ visibly from those before them."""
    chosen: list[int] = []
    while len(indices) and len(chosen) < most:
        chosen.append(indices[0])
        apart = np.linalg.norm(routes[indices] - routes[indices[0]], axis=2).max(axis=1)
        indices = indices[apart > _SAME_ROUTE]
    return chosen
