"""The phases of one dab: approach, reach, search, press, leave."""

import math
from dataclasses import dataclass

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.control.feedback import State
from dab_lfd.control.hybrid import Goal, Hybrid
from dab_lfd.control.plan import Plan, glide
from dab_lfd.control.pressing import Pressing
from dab_lfd.control.touch import Tare, Touch
from dab_lfd.errors import SafetyError

_FELT = 1.0  # N that count as a touch, from the joints
_SENSED = 0.6  # N, from a sensor
_UNSETTLED = 3.0  # N more at the start of the search, while the arm is still slowing down
_SETTLING = 0.12  # s
_CLEARANCE = 0.003  # m added on leaving, so that a wavering sample does not touch again
_OVERRUN = 0.008  # m searched beyond the range, as a sponge gives way before it is felt


@dataclass(frozen=True, eq=False)
class Reached:
    """What a press came to, as the controller felt it."""

    place: Array
    """(3,) m."""
    force: float
    """N."""
    rise: float
    """s from 10% to 90% of the force."""
    hold: float
    """s above 90% of it."""

    def __str__(self) -> str:
        x, y, z = self.place
        return (
            f"{self.force:.1f} N at ({x:.3f}, {y:.3f}, {z:.3f}) m, "
            f"rise {self.rise:.2f} s, hold {self.hold:.2f} s"
        )


class Dab:
    """Gives the law its goal at each state, and raises a `SafetyError` if the surface is amiss."""

    def __init__(self, plan: Plan, law: Hybrid, touch: Touch) -> None:
        self.plan, self._law, self._touch = plan, law, touch
        self.phase = "approach"
        self.force = 0.0
        """N with which the tool presses down."""
        self.time = -plan.approach
        """s in the sample, which waits during the search."""
        self._control = plan.arm.task.control
        self._tare = Tare(touch)
        self._searched = 0.0
        self._pressing: Pressing | None = None
        self._shift = 0.0
        self._log: list[tuple[float, ...]] = []
        self._elapsed = 0.0

    @property
    def progress(self) -> float:
        """From 0 to 1."""
        return min((self.time + self.plan.approach) / (self.plan.duration + self.plan.approach), 1)

    @property
    def expects_contact(self) -> bool:
        """Whether the tool may be on the surface by now."""
        press = self.plan.press
        return press is not None and press.touch <= self.time < press.leave + 0.5

    def step(self, state: State) -> Goal:
        """The goal for this state. The phase is "done" from the last one on."""
        plan, press = self.plan, self.plan.press
        self._elapsed += state.dt
        self.force = 0.0
        if self.expects_contact:
            self.force = self._touch.since(self._tare, state, self.phase != "search")
        if self.phase == "search":
            return self._search(state)
        if self.expects_contact:
            self._log.append((self.time, self.force, *state.pose[:3, 3].tolist()))
        self.time += state.dt
        if self._pressing:
            return self._press(state, self._pressing)
        if self.time < 0:
            return Goal(
                plan.start + (plan.first - plan.start) * glide(1 + self.time / plan.approach)
            )
        if self.phase == "approach":
            self.phase = "reach"
        if self.time > plan.duration + 0.2:
            self.phase = "done"
        if self.phase != "reach":
            height = max(plan.height(self.time), plan.surface if plan.feels else -np.inf)
            return Goal(plan.position(self.time, height + self._shift))
        if not self.expects_contact:
            self._tare.update(self._elapsed, state.dt, self._touch, 0.0)
        elif press and plan.feels:
            self.phase, self.time = "search", press.touch
        return Goal(plan.position(self.time, plan.clear_height(self.time)))

    def reached(self) -> Reached | None:
        """The press so far; None if it has not come to its plateau."""
        log, press = np.array(self._log).reshape(-1, 5), self.plan.press
        time, force = log[:, 0], log[:, 1]
        if press is None or not (level := (time >= press.plateau) & (time <= press.release)).any():
            return None
        plateau = float(np.median(force[level]))
        if plateau < _SENSED:
            return None
        touch = time[force > 0.1 * plateau][0]
        start, end = time[force > 0.9 * plateau][[0, -1]]
        return Reached(
            log[level, 2:].mean(axis=0), plateau, float(start - touch), float(end - start)
        )

    def _search(self, state: State) -> Goal:
        plan, control = self.plan, self._control
        self._searched += state.dt
        height = plan.surface + control.search_range - plan.search_speed * self._searched
        self._tare.update(self._elapsed, state.dt, self._touch, state.height - height)
        threshold = _FELT if self._touch.sensed is None else _SENSED
        if plan.press and self.force > threshold + _UNSETTLED * math.exp(
            -self._searched / _SETTLING
        ):
            self.phase = "press"
            sensed = self._touch.sensed is not None
            self._pressing = Pressing(plan.press, state.height, self.force, sensed)
            self.time = self._pressing.start
            self._tare.disturbance = self._law.rebalance(self._tare.disturbance)
        elif height < plan.surface - control.search_range - _OVERRUN:
            raise SafetyError(
                f"No surface within {1000 * control.search_range:.0f} mm below where the takes "
                "pressed. Check the table's height, or widen control.search_range."
            )
        return Goal(plan.position(self.time, height))

    def _press(self, state: State, pressing: Pressing) -> Goal:
        plan = self.plan
        if abs(state.height - pressing.surface) > self._control.search_range:
            raise SafetyError("The surface gave way or moved during the press. Check the table.")
        if self.time >= pressing.press.leave:
            self.phase, self._pressing = "leave", None
            self._shift = state.height + _CLEARANCE - max(plan.height(self.time), plan.surface)
        position = plan.position(self.time, state.height - self._tare.lag)
        return pressing.goal(self.time, position, state, self.force)
