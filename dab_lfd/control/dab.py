"""The phases of one dab: approach, reach, search, press, leave."""

from dataclasses import dataclass

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.control.feedback import State
from dab_lfd.control.feeler import Feeler
from dab_lfd.control.hybrid import Goal, Hybrid
from dab_lfd.control.plan import Plan
from dab_lfd.control.pressing import Pressing
from dab_lfd.control.touch import Touch
from dab_lfd.errors import SafetyError
from dab_lfd.robot.signals import glide

_OVERRUN = 0.008  # m searched beyond the range, as a sponge gives way before it is felt
_CLEARANCE = 0.003  # m added on leaving, so that a wavering sample does not touch again
_PARTING = 0.5  # s after the sample has left the surface, by when the arm has too
_SETTLED = 0.15  # s after the sample's end, by when the arm has caught up
_FAINTEST = 0.5  # N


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
        self.time = -plan.approach
        """s in the sample, which waits during the search."""
        self._control = plan.arm.task.control
        self._feeler = Feeler(touch)
        self._search_from = self._searched = self._shift = 0.0
        self._pressing: Pressing | None = None
        self._log: list[tuple[float, ...]] = []

    @property
    def force(self) -> float:
        """N with which the tool presses down."""
        return self._feeler.steady if self.expects_contact else 0.0

    @property
    def progress(self) -> float:
        """From 0 to 1."""
        approach = self.plan.approach
        return min((approach + self._moment) / (approach + self.plan.duration), 1.0)

    @property
    def expects_contact(self) -> bool:
        """Whether the tool may be on the surface by now."""
        press = self.plan.press
        return press is not None and self.plan.arrival <= self._moment < press.leave + _PARTING

    @property
    def _moment(self) -> float:
        """s along the sample's path. A slow rise may begin before the sample has landed."""
        return max(self.time, self.plan.arrival) if self._pressing else self.time

    def step(self, state: State) -> Goal:
        """The goal for this state. The phase is "done" from the last one on."""
        plan = self.plan
        if self.phase == "search":
            return self._search(state)
        self.time += state.dt
        if self.time < 0:
            return Goal(plan.first + (plan.start - plan.first) * glide(-self.time / plan.approach))
        if self.phase == "approach":
            self.phase = "reach"
        if self._moment < plan.arrival:
            self._feeler.in_air(state)
        elif self.phase == "reach" and plan.feels:
            self._begin_search(plan.clear_height(plan.arrival))
        elif self.expects_contact:
            self._feeler.on_surface(state)
            self._log.append((self.time, self._feeler.steady, *state.pose[:3, 3].tolist()))

        if self._pressing:
            return self._press(state, self._pressing)
        if self.phase == "leave":
            height = max(plan.height(self.time), plan.surface) + self._shift
        else:
            height = plan.clear_height(self.time)
        if self.time > plan.duration + _SETTLED:
            self.phase = "done"
        return Goal(plan.position(self.time, height))

    def reached(self) -> Reached | None:
        """The press so far; None if it has not come to its plateau."""
        log, press = np.array(self._log).reshape(-1, 5), self.plan.press
        time, force = log[:, 0], log[:, 1]
        if press is None or not (level := (time >= press.plateau) & (time <= press.release)).any():
            return None
        plateau = float(np.median(force[level]))
        if plateau < _FAINTEST:
            return None
        touch = time[force > 0.1 * plateau][0]
        start, end = time[force > 0.9 * plateau][[0, -1]]
        return Reached(
            log[level, 2:].mean(axis=0), plateau, float(start - touch), float(end - start)
        )

    def _begin_search(self, height: float) -> None:
        self.phase, self.time, self._pressing = "search", self.plan.arrival, None
        self._search_from, self._searched = height, 0.0
        self._log.clear()

    def _search(self, state: State) -> Goal:
        plan, feeler, reach = self.plan, self._feeler, self._control.search_range
        self._searched += state.dt
        height = self._search_from - plan.search_speed * self._searched
        if height < plan.surface - reach - _OVERRUN:
            raise SafetyError(
                f"No surface within {1000 * reach:.0f} mm below where the takes pressed. "
                "Check the table's height, or widen control.search_range."
            )
        feeler.in_air(state)
        if plan.press and feeler.touches(self._searched):
            # Under another controller the efforts are measured, and so serve as a sensor.
            sensed = self._touch.sensed is not None or self._control.output == "pose"
            self._pressing = Pressing(plan.press, state.height, plan.give, sensed)
            self.phase, self.time = "press", self._pressing.start
            feeler.tare = self._law.rebalance(state, feeler.tare)
        return Goal(plan.position(self.time, height))

    def _press(self, state: State, pressing: Pressing) -> Goal:
        plan = self.plan
        position = plan.position(self._moment, state.height)
        if pressing.was_mistaken(self.time, state, self._feeler.steady):
            self._begin_search(state.height)
            self._law.restart(state)
            return Goal(position)
        if pressing.has_lost_surface(state):
            raise SafetyError("The surface gave way or moved during the press. Check the table.")
        if self.time >= pressing.press.leave:
            self.phase, self._pressing = "leave", None
            self._shift = state.height + _CLEARANCE - max(plan.height(self.time), plan.surface)
        return pressing.goal(self.time, position, state, self._feeler.force)
