"""What the arm does at each joint state: nothing, a dab, a teacher's will, or a safe end."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.control.compliance import Compliance
from dab_lfd.control.dab import Dab, Reached
from dab_lfd.control.feedback import Feedback, State
from dab_lfd.control.free_arm import FreeArm, resting_torque
from dab_lfd.control.guards import find_fault
from dab_lfd.control.hybrid import Command, Goal, Hybrid
from dab_lfd.control.plan import Plan, Sample, glide
from dab_lfd.control.touch import Touch
from dab_lfd.errors import SafetyError
from dab_lfd.robot.arm import Arm

STALE = 0.25
"""s without feedback, after which the arm is let go."""

_FADE = 0.2  # s in which a force ramps off
_RETREAT = 0.03  # m
_RETREAT_TIME = 0.7  # s
_TEACHER_SILENCE = 0.2  # s
_LEASH = 0.3  # rad of any joint


@dataclass(frozen=True, eq=False)
class Outcome:
    """How a dab ended."""

    fault: str | None
    reached: Reached | None

    def __str__(self) -> str:
        if self.fault:
            return f"Stopped. {self.fault}"
        return f"Pressed with {self.reached}." if self.reached else "Done."


@dataclass(eq=False)
class _Hold:
    """Staying at `position`, after backing off by `retreat` while `force` ramps off."""

    position: Array
    retreat: Array | float = 0.0
    force: float = 0.0
    time: float = 0.0


class Supervisor:
    """Commands nothing until it is asked for a motion, and holds the arm ever after."""

    def __init__(self, arm: Arm) -> None:
        self.feedback = Feedback(arm)
        self.dab: Dab | None = None
        """The dab that is running, its retreat included."""
        self.outcome: Outcome | None = None
        """Of the latest dab, once the arm has come to rest."""
        self.command: Command | None = None
        self._active: tuple[Hybrid, Touch] | None = None
        self._free: FreeArm | None = None
        self._hold: _Hold | None = None
        self._fault: str | None = None
        self._teacher: tuple[Compliance, Array] | None = None
        self._teacher_silence = 0.0
        self._resting = False

    @property
    def arm(self) -> Arm:
        """As it stands now."""
        return self.feedback.arm

    def stand(self, posture: Mapping[str, float]) -> None:
        """Take note of where the joints outside the task are; rad or m."""
        self.feedback.arm = self.arm.at(posture)
        if self.dab is not None and (moved := self.dab.plan.misplacement(self.arm)):
            self.stop(f"During the dab, {moved}. Ask for a new sample.")

    def start(self, sample: Sample) -> None:
        """Begin a dab, or raise a `SafetyError` and change nothing."""
        state = self.feedback.state
        if self.dab is not None:
            raise SafetyError("Refused: a dab is running. Wait for its end, or call stop_dab.")
        if self._teacher is not None:
            raise SafetyError(
                "Refused: a teacher is moving the arm. Let go of the dead-man button."
            )
        if state is None:
            raise SafetyError("Refused: no joint states have come. Start the robot's driver.")
        if sample.presses and state.effort is None and self.arm.task.control.output != "torque":
            raise SafetyError(
                "Refused: the joint states have no efforts, so a press could not be felt or "
                "limited. Have the driver report them."
            )
        plan = Plan(self.arm, sample, state.q)
        self._free = FreeArm(self.arm, sample.efforts, plan.first)
        self.dab = Dab(plan, *self._engage(state))
        self._hold = self._fault = self.outcome = None

    def follow(self, target: Array) -> None:
        """Pull the tool towards a teacher's (4, 4) `target`, unless a dab is running."""
        state, task = self.feedback.state, self.arm.task
        if state is None or self.dab is not None or not np.isfinite(target).all():
            return
        # The teacher's own leash is the force limit, so this one is not from a teacher.
        if (
            math.dist(target[:3, 3], state.pose[:3, 3])
            > 2 * task.limits.force / task.control.stiffness + 0.05
        ):
            return
        law = self._teacher[0] if self._teacher else Compliance(self.arm, state.q, state.period)
        self._teacher, self._teacher_silence = (law, target), 0.0

    def stop(self, reason: str) -> None:
        """End the dab, if one is running: the force ramps off and the tool backs away."""
        state, dab = self.feedback.state, self.dab
        if dab is None or state is None or self._active is None or self._hold is not None:
            return
        law, touch = self._active
        away = np.zeros(3)
        if dab.expects_contact:
            away[2] = 1.0
        elif touch.surprise > self.arm.task.limits.collision_force / 2:
            away = -touch.force / np.linalg.norm(touch.force)
        force = self.command.force if self.command else 0.0
        self._hold = _Hold(state.q, state.geometry.to_joints @ away * _RETREAT, force)
        self._fault, dab.phase = reason, "retreat"
        law.restart(state)

    def step(self, state: State, sensed: Array | None = None) -> Command | None:
        """The command for `feedback`'s new `state`. `sensed` is a sensor's (3,) N; base frame."""
        self._resting = False
        if self._teacher is not None:
            self.command = self._obey_teacher(state, *self._teacher)
        elif self._active is not None or self.command is not None:
            self.command = self._control(state, sensed)
        return self.command

    def starve(self, silence: float, reason: str) -> Command | None:
        """The command after `silence` s without feedback: the last one, fading into rest."""
        state, last = self.feedback.state, self.command
        if self.dab is not None:
            self._finish(self.dab, self._fault or reason)
        self._active = self._hold = self._teacher = None
        if state is None or last is None or self._resting:
            return None
        rest, share = resting_torque(self.arm, state.q), max(1 - (silence - STALE) / _FADE, 0.0)
        # After that, silence leaves the arm to the robot's own watchdog.
        self._resting = share == 0
        return Command(rest + share * (last.torque - rest), state.q, force=share * last.force)

    def _engage(self, state: State) -> tuple[Hybrid, Touch]:
        self._active = Hybrid(self._free or FreeArm(self.arm, None, state.q), state), Touch(state)
        return self._active

    def _control(self, state: State, sensed: Array | None) -> Command:
        law, touch = self._active or self._engage(state)
        touch.update(state, law.unexplained(state), sensed)
        if (dab := self.dab) and self._hold is None:
            try:
                if fault := find_fault(dab, state, law, touch):
                    raise SafetyError(fault)
                goal = dab.step(state)
                if dab.phase != "done":
                    return law.step(state, goal)
                self._hold = _Hold(goal.position)
                self._finish(dab, None)
            except SafetyError as error:
                self.stop(str(error))
        self._hold = self._hold or _Hold(state.q)
        return law.step(state, self._holding(state, law, self._hold))

    def _holding(self, state: State, law: Hybrid, hold: _Hold) -> Goal:
        hold.time += state.dt
        if self.dab is not None and hold.time > _RETREAT_TIME:
            self._finish(self.dab, self._fault)
        # Whoever moves a holding arm is given way to, and the arm does not spring back.
        error = law.reference - state.q
        stretch = max(
            math.hypot(*state.jacobian @ error) / (self.arm.task.limits.tracking_error / 2),
            np.abs(error).max() / _LEASH,
        )
        if state.jumped or (stretch > 1 and self.arm.task.control.output == "torque"):
            hold.position, hold.retreat = state.q + (0 if state.jumped else error / stretch), 0.0
            law.reference = hold.position
            if state.jumped:
                law.restart(state)
        position = hold.position + hold.retreat * glide(hold.time / _RETREAT_TIME)
        return Goal(position, hold.force * max(1 - hold.time / _FADE, 0.0), gentle=True)

    def _obey_teacher(self, state: State, law: Compliance, target: Array) -> Command:
        self._active = self._hold = None
        self._teacher_silence += state.dt
        if self._teacher_silence > _TEACHER_SILENCE or state.jumped:
            self._teacher, target = None, state.pose
        return Command(law.torque(state.q, state.speed, target), state.q, pose=target)

    def _finish(self, dab: Dab, fault: str | None) -> None:
        self.dab, self.outcome = None, Outcome(fault, dab.reached())
