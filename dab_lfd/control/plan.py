"""A sample made ready to run: checked, joined to where the arm stands, and free in height."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.control import checks
from dab_lfd.control.approach import time_approach
from dab_lfd.control.compliance import displacement
from dab_lfd.errors import SafetyError
from dab_lfd.robot.arm import Arm
from dab_lfd.robot.efforts import EffortModel, near_surface
from dab_lfd.robot.ik import reach
from dab_lfd.robot.press import SHORTEST_PHASE, Press, find_press
from dab_lfd.robot.signals import glide, interpolate
from dab_lfd.robot.trajectory import Trajectory

SOFTEST = 500.0
"""N/m: the softest contact that is expected."""

_STEP = 0.02  # s between the plan's points
_SHIFT_STEP = 0.2  # s between the poses at which a change of height is solved for
_BLEND = 2.5  # search ranges above the surface, from where the path is bent to end above it
_LANDING = 0.008  # m above the surface at which a sample has all but arrived
_LINING_UP = 0.6  # s
_WIPE = 0.015  # m: a tool that travels farther on the plateau means to.
_SPEED_PER_FORCE = 0.0025  # m/s for each N of the press
_EXTRA_TIME = 4.7  # s that the approach and the search may add to a sample
_SAME_PLACE = 0.003  # m


@dataclass(frozen=True, eq=False)
class Sample:
    """A trajectory, with what its skill knows."""

    trajectory: Trajectory
    presses: bool
    efforts: EffortModel | None
    posture: Mapping[str, float] = field(default_factory=dict)
    """The joints outside the task when it was drawn."""


class Plan:
    """Raises a `SafetyError` if the sample may not run on `arm` from the positions `start`."""

    def __init__(self, arm: Arm, sample: Sample, start: Array) -> None:
        self.arm, self.sample, self.start = arm, sample, start
        checks.check_form(sample.trajectory, len(start))
        if moved := self.misplacement(arm):
            raise SafetyError(f"Refused: {moved}. Ask for a new sample.")
        motion = _by_nearest_turn(arm, sample.trajectory, start)
        checks.check_joints(arm, motion)
        motion = motion.resampled(_STEP)
        self.duration = motion.duration
        self._time, self._position = motion.time, motion.position
        self._path = arm.path(motion.position)
        self.press = self._find_press(motion)
        checks.check_tool(arm, motion.time, self._path, self.press.force if self.press else 0.0)

        self.feels = self.press is not None and arm.task.control.output != "position"
        """Whether the surface is felt for. If not, the sample is replayed as it is."""
        self.surface = self._find_surface(self.press) if self.press else -np.inf
        """m: the tool's height where the sample touches."""
        self.give = 0.0
        """m by which the sample's tool sinks in for each N."""
        self.arrival = self.press.touch if self.press else np.inf
        """s in the sample from which the tool may touch."""
        self._range = arm.task.control.search_range
        if self.press and self.feels:
            self.give = (self.surface - self.height(self.press.plateau)) / self.press.force
            self._straighten_landing(self.press)
        self._shifts = self._solve_shifts() if self.feels else np.zeros((1, 2, len(start)))
        self.first = self.position(0.0, self.clear_height(0.0))
        self.approach = time_approach(arm, start, self.first, self.surface + self._range)
        """s from `start` to `first`."""
        self.search_speed = self._choose_search_speed()
        """m/s."""

    def height(self, time: float) -> float:
        """m: of the tool in the sample."""
        return float(_read(self._path, time / self.duration)[2])

    def clear_height(self, time: float) -> float:
        """m: the sample's height, bent so that it comes down to the top of the search range."""
        height = self.height(time)
        if not self.feels:
            return height
        above = max(height - self.surface, 0.0)
        nearness = max(1 - above / (_BLEND * self._range), 0.0)
        return self.surface + above + self._range * nearness**2

    def position(self, time: float, height: float) -> Array:
        """(joints,) rad: the sample at `time`, with the tool moved straight to `height`."""
        share, shift = time / self.duration, (height - self.height(time)) / self._range
        linear, square = _read(self._shifts, share)
        return _read(self._position, share) + (linear + square * shift) * shift

    def misplacement(self, arm: Arm) -> str | None:
        """Why the sample would miss its place on `arm` as that stands now; None if it would not.

        A head that turns after the picture was taken does no harm. A torso that rises does.
        """
        drawn_for = arm.at(self.sample.posture)
        shift = np.linalg.norm(displacement(drawn_for.pose(self.start), arm.pose(self.start))[:3])
        if shift <= _SAME_PLACE:
            return None
        return f"the arm's base has moved the tool by {1000 * shift:.0f} mm since the picture"

    def _find_press(self, motion: Trajectory) -> Press | None:
        if not self.sample.presses:
            return None
        # What the model of free motion misses high up in the air must not pass for a press.
        efforts, low = self.sample.efforts, near_surface(self._path[:, 2])
        press = None
        if efforts and motion.duration > 5 * SHORTEST_PHASE:
            press = find_press(motion.time, low * efforts.force(self.arm, motion))
        if press is None or press.leave > motion.duration + SHORTEST_PHASE:
            raise SafetyError(
                "Refused: the skill presses, but this sample's efforts show no clear press "
                "that ends. Ask for another sample."
            )
        return press

    def _find_surface(self, press: Press) -> float:
        """From how the tool sinks under load: the fitted touch may lie well up in the air."""
        halfway, sunk = self.height((press.touch + press.plateau) / 2), self.height(press.plateau)
        return sunk + min(max(2 * (halfway - sunk), 0.0), press.force / SOFTEST)

    def _straighten_landing(self, press: Press) -> None:
        """Come straight down on the plateau's place, since the tool will grip where it lands.

        The search takes the place of the sample's own last, slow millimetres.
        """
        time, position, height = self._time, self._position, self._path[:, 2]
        clear = np.flatnonzero((time < press.plateau) & (height > self.surface + _LANDING))
        arrival = clear[-1] if len(clear) else 0
        plateau = np.searchsorted(time, [press.plateau, press.release])
        first, last = plateau.clip(arrival, len(time) - 1)
        if np.ptp(self._path[first : last + 1, :2], axis=0).max() > _WIPE:
            last = first
        landing = position[first : last + 1].mean(axis=0)
        landing = _raised(self.arm, landing[None], height[arrival] - self.arm.pose(landing)[2, 3])
        nearness = np.clip(1 - (time[arrival] - time[:arrival]) / _LINING_UP, 0, 1)
        position[:arrival] += glide(nearness)[:, None] * (landing - position[arrival])
        position[arrival : last + 1] = landing
        self.arrival, self._path = float(time[arrival]), self.arm.path(position)

    def _solve_shifts(self) -> Array:
        """(K, 2, joints): a parabola through the poses one search range above and below."""
        times = np.linspace(0, self.duration, round(self.duration / _SHIFT_STEP) + 2)
        poses = interpolate(times, self._time, self._position)
        up, down = (_raised(self.arm, poses, by) - poses for by in (self._range, -self._range))
        return np.stack([(up - down) / 2, (up + down) / 2], axis=1)

    def _choose_search_speed(self) -> float:
        """The impact grows with the speed, so a soft press is felt for as slowly as time allows."""
        gentle = _SPEED_PER_FORCE * self.press.force if self.press else 0.0
        punctual = 2 * self._range / max(_EXTRA_TIME - self.approach, 1.0)
        return min(max(gentle, punctual), self.arm.task.control.search_speed)


def _by_nearest_turn(arm: Arm, trajectory: Trajectory, start: Array) -> Trajectory:
    unwound = np.unwrap(np.vstack([start, trajectory.position]), axis=0)[1:]
    position = np.where(arm.limits.continuous, unwound, trajectory.position)
    return Trajectory(trajectory.time - trajectory.time[0], position, trajectory.effort)


def _raised(arm: Arm, poses: Array, by: float) -> Array:
    """(n, joints): the positions that hold the tool `by` m higher than `poses` do."""
    return reach(arm, poses, arm.path(poses) + np.array([0, 0, by]))[0]


def _read(table: Array, share: float) -> Array:
    """Evenly spaced rows, read linearly. Many times quicker than `interpolate` for one point."""
    place = min(max(share, 0.0), 1.0) * (len(table) - 1)
    row = int(place)
    return table[row] + (table[min(row + 1, len(table) - 1)] - table[row]) * (place - row)
