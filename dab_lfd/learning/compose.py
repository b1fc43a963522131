"""From decoded forms to motions that press exactly where the forms say, within the arm's limits."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.learning.alignment import BORDERS, PHASES
from dab_lfd.learning.form import Form
from dab_lfd.robot.arm import Arm
from dab_lfd.robot.ik import REACHED, reach, shifts, within_limits
from dab_lfd.robot.press import trapezoid
from dab_lfd.robot.signals import read_rows, smooth
from dab_lfd.robot.trajectory import Trajectory

POINTS = 240
_SPEED_SHARE = 0.8  # of each speed limit


@dataclass(frozen=True, eq=False)
class Composer:
    """Holds a sample to what was demonstrated, which a decoder only does on average."""

    bounds: Array
    """(2, size): the least and the greatest of the takes' forms."""
    floor: Array
    """(K,) m: how low the tool came in the takes; empty if there is no URDF."""

    @classmethod
    def fit(cls, form: Form, forms: Array) -> Self:
        """From the takes' `forms` (takes, size)."""
        floor, parts = np.zeros(0), form.parts(forms)
        if arm := form.setting.arm:
            heights = arm.path(parts["position"])[..., 2]
            # Takes with the torso elsewhere are brought to the height at which they pressed.
            heights += (parts["height"] - heights[:, form.alignment.key])[:, None]
            held = np.abs(form.alignment.knots - PHASES / 2) <= 0.5
            floor = np.where(held, heights.min(axis=0), np.quantile(heights, 0.05, axis=0))
        return cls(np.array([forms.min(axis=0), forms.max(axis=0)]), floor)

    def settle(self, form: Form, forms: Array, arm: Arm | None) -> Array:
        """Correct `forms` (n, size) in place. Gives (n,) booleans: which are within reach."""
        parts, (low, high) = form.parts(forms), form.parts(self.bounds)
        for name in ("height", "log_force", "log_durations"):
            parts[name] = np.clip(parts[name], low[name], high[name])
        position, key = parts["position"], form.alignment.key
        if arm is None:
            position += (parts["landmark"] + parts["place"] - position[:, key])[:, None]
            # With no URDF, the takes are all that is known of the joints' limits.
            np.clip(position, low["position"].min(0), high["position"].max(0), out=position)
            return np.ones(len(forms), bool)

        targets = np.column_stack([parts["landmark"] + parts["place"], parts["height"]])
        q, jacobians, missed = reach(arm, position[:, key], targets)
        position += (q - position[:, key])[:, None]
        if form.setting.presses:
            self._lift(form, arm, position, jacobians)
            parts["lever"] = -jacobians[:, 2]
            parts["log_force"] = np.minimum(
                parts["log_force"], np.log(0.95 * arm.task.limits.force)
            )
        position[:] = within_limits(arm, position)
        shortest = _shortest(form.alignment.knots, position, arm, jacobians)
        form.set_durations(forms, np.maximum(form.durations(forms), shortest))
        return missed < REACHED

    def motions(self, form: Form, forms: Array, arm: Arm | None) -> list[Trajectory]:
        """Settled `forms` (n, size) in time, at `POINTS` even steps."""
        parts, knots, n = form.parts(forms), form.alignment.knots, len(forms)
        durations = form.durations(forms)
        ends = durations.cumsum(axis=1)
        time = np.outer(ends[:, -1], np.linspace(0, 1, POINTS))
        progress = np.zeros_like(time)
        for end, duration in zip(ends.T[..., None], durations.T[..., None], strict=True):
            progress += (1 - (end - time) / duration).clip(0, 1)

        # All samples' knots in one row, so that one interpolation serves them all.
        at = np.interp(progress, knots, np.arange(len(knots))) + len(knots) * np.arange(n)[:, None]

        def in_time(values: Array) -> Array:
            """(POINTS, n, joints): with time first, each step of the work runs along long rows."""
            row = values.reshape(n * len(knots), -1)
            return read_rows(row, at.T.ravel()).reshape(POINTS, n, -1)

        effort = in_time(parts["effort"] + (form.residue(arm, parts["position"]) if arm else 0))
        force = trapezoid(progress.T, BORDERS[1:-1])
        effort += force[..., None] * (np.exp(parts["log_force"])[:, None] * parts["lever"])
        if arm:
            limit = np.tile(arm.limits.effort, (n, 1))
            np.clip(effort, -limit, limit, out=effort)
        # Blurring takes the corners off the knots, so that the speed has no steps.
        position = smooth(in_time(parts["position"]), 1.5)
        return [Trajectory(time[i], position[:, i].copy(), effort[:, i].copy()) for i in range(n)]

    def _lift(self, form: Form, arm: Arm, position: Array, jacobians: Array) -> None:
        """Raise whatever dips below all but a few takes, so that only the press meets the table."""
        # Linear about the press, which is exact where it matters, and corrected further away.
        heights = (position @ jacobians[:, 2, :, None])[..., 0]
        exact = arm.path(position[:, form.sparse])[..., 2]
        heights += (exact - heights[:, form.sparse]) @ form.fill.T
        dips = np.maximum(self.floor - heights, 0)
        position += dips[:, :, None] * shifts(jacobians)[:, None, :, 2]


def _shortest(knots: Array, position: Array, arm: Arm, jacobians: Array) -> Array:
    """(n, 5) s: the least that each phase must last, for the joints' and the tool's speed."""
    steps = np.diff(position, axis=1) / np.diff(knots)[:, None]
    joints = (np.abs(steps) / arm.limits.speed).max(axis=2)
    tool = np.linalg.norm(steps @ jacobians[:, :3].transpose(0, 2, 1), axis=2)
    shortest = np.maximum(joints, tool / arm.task.limits.tool_speed) / _SPEED_SHARE
    firsts = np.searchsorted(knots, BORDERS[:-1] - 1e-9)
    return np.maximum.reduceat(shortest, firsts, axis=1)
