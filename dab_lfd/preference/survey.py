"""Finding one sample's way past what lies on the table."""

from dataclasses import dataclass

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.control import checks
from dab_lfd.errors import SafetyError, SceneError
from dab_lfd.learning.model import Dab
from dab_lfd.preference.curves import POINTS
from dab_lfd.preference.detours import Leg, rerouted
from dab_lfd.preference.examples import PIXELS
from dab_lfd.preference.top_view import TopView
from dab_lfd.preference.zones import Zones
from dab_lfd.robot.arm import Arm
from dab_lfd.robot.efforts import EffortModel, near_surface

SPARE = 0.015
"""m that a route keeps beyond the learned clearance, for calibration and tracking errors."""

_ROOMY = 0.04  # m that it keeps if it can, away from its ends
_ENDS = POINTS // 5
_UNDER_THE_TOOL = 0.2  # m around the start, which the arm itself may hide
_SAME_ROUTE = 0.06  # m
_TRIES = 8  # routes that inverse kinematics is tried on, for one leg
_SHOWN = 12  # rejected routes


class RouteError(SceneError):
    """No route is acceptable."""

    def __init__(self, message: str, rejected: list[Array]) -> None:
        super().__init__(message)
        self.rejected = rejected
        """Some of the tool's paths that were tried, each (K, 3) m."""


@dataclass(frozen=True, eq=False)
class Survey:
    """A scene's zones, and the arm that stands before them at `start` (joints,) rad."""

    view: TopView
    zones: Zones
    arm: Arm
    start: Array

    def check_start(self) -> None:
        """Raise a `RouteError` if no route can even begin."""
        tool = self.arm.path(self.start[None])
        if not self._clear(tool[None])[0]:
            raise self._refusal("the tool already stands too near", tool, [])

    def route(self, dab: Dab, efforts: EffortModel | None) -> tuple[Dab, list[Array]]:
        """The dab on its shortest acceptable routes, and some that were rejected."""
        path = self.arm.path(dab.position)
        first, last = np.flatnonzero(near_surface(path[:, 2]))[[0, -1]]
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
