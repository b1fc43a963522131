"""A sample made ready to run: checked, joined to where the arm stands, and free in height."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.control import checks
from dab_lfd.control.compliance import displacement
from dab_lfd.control.feedback import invert
from dab_lfd.errors import SafetyError
from dab_lfd.robot.arm import Arm
from dab_lfd.robot.efforts import EffortModel
from dab_lfd.robot.press import Press, find_press
from dab_lfd.robot.trajectory import Trajectory, interpolate

_STEP = 0.02  # s between the plan's points
_SHIFT_STEP = 0.2  # s between the poses at which a change of height is solved for
_APPROACH_SPEED = 0.3  # m/s at the tool, at most
_APPROACH_JOINT_SPEED = 1.0  # rad/s
_APPROACH_ACCELERATION = 1.0  # m/s²
_PEAK_SPEED, _PEAK_ACCELERATION = 1.875, 5.77  # of `glide` over a unit of way and of time
_BLEND = 2.5  # search ranges above the surface, from where the path is bent to end above it
_JOINT_MARGIN = 0.1  # rad: robots enforce soft limits inside the URDF's hard ones.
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
        self.press = self._find_press(motion)
        self._time, self._position = motion.time, motion.position
        self._path = arm.path(motion.position)
        checks.check_tool(arm, motion.time, self._path, self.press.force if self.press else 0.0)

        self.feels = self.press is not None and arm.task.control.output != "position"
        """Whether the surface is felt for. If not, the sample is replayed as it is."""
        self.surface = self.height(self.press.touch) if self.press else -np.inf
        """m: the tool's height where the sample touches."""
        self._range = arm.task.control.search_range
        self._shifts = self._solve_shifts() if self.feels else np.zeros((1, 2, len(start)))
        self.first = self.position(0.0, self.clear_height(0.0))
        self.approach = self._time_approach()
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
        efforts = self.sample.efforts
        press = efforts and find_press(motion.time, efforts.force(self.arm, motion))
        if press is None:
            raise SafetyError(
                "Refused: the skill presses, but this sample's efforts show no clear press. "
                "Ask for another sample."
            )
        return press

    def _solve_shifts(self) -> Array:
        """(K, 2, joints): a parabola through the poses one search range above and below."""
        times = np.linspace(0, self.duration, round(self.duration / _SHIFT_STEP) + 2)
        poses = interpolate(times, self._time, self._position)
        up, down = (
            np.array([_raised(self.arm, q, by) - q for q in poses])
            for by in (self._range, -self._range)
        )
        return np.stack([(up - down) / 2, (up + down) / 2], axis=1)

    def _choose_search_speed(self) -> float:
        """The impact grows with the speed, so a soft press is felt for as slowly as time allows."""
        gentle = _SPEED_PER_FORCE * self.press.force if self.press else 0.0
        punctual = 2 * self._range / max(_EXTRA_TIME - self.approach, 1.0)
        return min(max(gentle, punctual), self.arm.task.control.search_speed)

    def _time_approach(self) -> float:
        way = self.first - self.start
        path = self.arm.path(self.start + np.linspace(0, 1, 20)[:, None] * way)
        outside = checks.distance_outside(self.arm, path)
        lowest = min(path[0, 2], path[-1, 2], self.surface + self._range)
        if outside.max() > outside[0] + 0.01 or path[:, 2].min() < lowest - 0.01:
            raise SafetyError(
                "Refused: on its way to the sample's first pose, the tool would leave "
                "limits.workspace or dip towards the surface. Move the arm nearer to where the "
                "takes began."
            )
        length = 19 * np.linalg.norm(np.diff(path, axis=0), axis=1).max()
        speed = min(_APPROACH_SPEED, self.arm.task.limits.tool_speed)
        joint_speed = np.minimum(_APPROACH_JOINT_SPEED, self.arm.limits.speed / 2)
        return max(
            _PEAK_SPEED * length / speed,
            _PEAK_SPEED * (np.abs(way) / joint_speed).max(),
            np.sqrt(_PEAK_ACCELERATION * length / _APPROACH_ACCELERATION),
            0.2,
        )


def glide(share: float) -> float:
    """From 0 to 1 with the least jerk, as `share` goes from 0 to 1 and beyond."""
    share = min(share, 1.0)
    return share**3 * (10 - 15 * share + 6 * share**2)


def _by_nearest_turn(arm: Arm, trajectory: Trajectory, start: Array) -> Trajectory:
    unwound = np.unwrap(np.vstack([start, trajectory.position]), axis=0)[1:]
    position = np.where(arm.limits.continuous, unwound, trajectory.position)
    return Trajectory(trajectory.time - trajectory.time[0], position, trajectory.effort)


def _raised(arm: Arm, q: Array, by: float) -> Array:
    """The positions that hold the tool `by` m higher than `q` does, within the joints' limits."""
    goal = arm.pose(q)
    goal[2, 3] += by
    lower = np.minimum(arm.limits.lower + _JOINT_MARGIN, q)
    upper = np.maximum(arm.limits.upper - _JOINT_MARGIN, q)
    free = np.ones(len(q), dtype=bool)
    for _ in range(3):
        wanted = q + invert(arm.jacobian(q) * free) @ displacement(arm.pose(q), goal)
        q = np.clip(wanted, lower, upper)
        free &= q == wanted
    return q


def _read(table: Array, share: float) -> Array:
    """Evenly spaced rows, read linearly. Many times quicker than `interpolate` for one point."""
    place = min(max(share, 0.0), 1.0) * (len(table) - 1)
    row = int(place)
    return table[row] + (table[min(row + 1, len(table) - 1)] - table[row]) * (place - row)
