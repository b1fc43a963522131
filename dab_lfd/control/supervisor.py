"""What the arm does at each joint state: nothing, a dab, a teacher's will, or a safe end."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.control.checks import check_robot
from dab_lfd.control.compliance import STIFFNESS, Compliance
from dab_lfd.control.dab import Dab, Reached
from dab_lfd.control.feedback import Feedback, State
from dab_lfd.control.free_arm import FreeArm, resting_torque
from dab_lfd.control.guards import find_fault
from dab_lfd.control.hold import Hold
from dab_lfd.control.hybrid import Command, Hybrid
from dab_lfd.control.plan import Plan, Sample
from dab_lfd.control.touch import Touch
from dab_lfd.errors import SafetyError
from dab_lfd.robot.arm import Arm

_LETTING_GO = 0.1  # s in which the last command fades into rest
_TEACHER_SILENCE = 0.2  # s
_TEACHER_SLACK = 0.05  # m that the tool may move while a target is on its way


@dataclass(frozen=True, eq=False)
class Outcome:
    """How a dab ended."""

    fault: str | None
    reached: Reached | None

    def __str__(self) -> str:
        if self.fault:
            return f"Stopped. {self.fault}"
        return f"Pressed with {self.reached}." if self.reached else "Done."


class Supervisor:
    """Commands nothing until it is asked for a motion. With torques it holds the arm ever after."""

    def __init__(self, arm: Arm) -> None:
        self.feedback = Feedback(arm)
        self.dab: Dab | None = None
        """The dab that is running, its retreat included."""
        self.outcome: Outcome | None = None
        """Of the latest dab, once it has ended."""
        self._torques = arm.task.control.output == "torque"
        self._posture: Mapping[str, float] = {}
        self._free: FreeArm | None = None
        self._active: tuple[Hybrid, Touch] | None = None
        self._hold: Hold | None = None
        self._fault: str | None = None
        self._teacher: tuple[Compliance, Array] | None = None
        self._teacher_silence = 0.0
        self._command: Command | None = None
        self._resting = False

    @property
    def arm(self) -> Arm:
        """As it stands now."""
        return self.feedback.arm

    def stand(self, posture: Mapping[str, float]) -> None:
        """Take note of where the robot says that the joints outside the task are; rad or m."""
        if posture != self._posture:
            self._posture, self.feedback.arm = dict(posture), self.arm.at(posture)
            if self.dab is not None and (moved := self.dab.plan.misplacement(self.arm)):
                self.stop(f"During the dab, {moved}. Ask for a new sample.")

    def start(self, sample: Sample) -> None:
        """Begin a dab, or raise a `SafetyError` and change nothing."""
        state = self.feedback.state
        if self.dab is not None:
            raise SafetyError("Refused: a dab is running. Wait for its end, or call stop_dab.")
        if self._teacher is not None:
            raise SafetyError("Refused: a teacher has the arm. Let go of the dead-man button.")
        if state is None:
            raise SafetyError("Refused: no joint states have come. Start the robot's driver.")
        check_robot(self.arm, state, sample.presses)
        # A joint that the robot does not report is taken to be where the sample has it.
        arm = self.arm.at({**sample.posture, **self._posture})
        plan = Plan(arm, sample, state.q)
        self.feedback.arm, self._free = arm, FreeArm(arm, sample.efforts, plan.first)
        self.dab = Dab(plan, *self._engage(state))
        self._hold = self._fault = self.outcome = None

    def follow(self, target: Array) -> None:
        """Pull the tool towards a teacher's (4, 4) `target`, unless a dab is running."""
        state, task = self.feedback.state, self.arm.task
        if state is None or self.dab is not None:
            return
        # The teleop node keeps its target within the force limit, so a farther one is not its.
        leash = task.limits.force / (STIFFNESS if self._torques else task.control.stiffness)
        if math.dist(target[:3, 3], state.pose[:3, 3]) < leash + _TEACHER_SLACK:
            law = self._teacher[0] if self._teacher else Compliance(self.arm, state.q, state.delay)
            self._teacher, self._teacher_silence = (law, target), 0.0

    def stop(self, reason: str) -> None:
        """End the dab, if one is running: the force ramps off and the tool backs away."""
        state, dab = self.feedback.state, self.dab
        if dab is None or state is None or self._active is None or self._hold is not None:
            return
        law, touch = self._active
        away, limits = np.zeros(3), self.arm.task.limits
        if dab.expects_contact:
            away[2] = 1.0
        elif (felt := math.hypot(*touch.force)) > min(limits.collision_force, limits.force) / 2:
            away = -touch.force / felt
        self._hold = Hold.retreating(state, away, self._command.force if self._command else 0.0)
        self._fault, dab.phase = reason, "retreat"
        law.restart(state)

    def step(self, state: State, sensed: Array | None = None) -> Command | None:
        """The command for `feedback`'s new `state`. `sensed` is a sensor's (3,) N; base frame."""
        self._resting = False
        if self._teacher is not None:
            self._command = self._obey_teacher(state, *self._teacher)
        elif self._active is not None or self._command is not None:
            self._command = self._control(state, sensed)
        return self._command

    def starve(self, overdue: float, reason: str) -> Command | None:
        """The command once feedback is `overdue` by so many s: the last one, fading into rest.

        After that there is none, which leaves the arm to the robot's own watchdog.
        """
        state, last = self.feedback.state, self._command
        if self.dab is not None:
            self._finish(self.dab, self._fault or reason)
        self._active = self._hold = self._teacher = None
        if state is None or last is None or self._resting:
            return None
        rest, share = resting_torque(self.arm, state.q), max(1 - overdue / _LETTING_GO, 0.0)
        self._resting = share == 0
        return Command(rest + share * (last.torque - rest), state.q, force=share * last.force)

    def _engage(self, state: State) -> tuple[Hybrid, Touch]:
        self._active = Hybrid(self._free or FreeArm(self.arm, None, state.q), state), Touch(state)
        return self._active

    def _control(self, state: State, sensed: Array | None) -> Command | None:
        law, touch = self._active or self._engage(state)
        if (dab := self.dab) and self._hold is None:
            touch.update(state, law.unexplained(state), sensed)
            try:
                if fault := find_fault(dab, state, law, touch):
                    raise SafetyError(fault)
                goal = dab.step(state)
            except SafetyError as error:
                self.stop(str(error))
            else:
                if dab.phase == "done":
                    self._hold = Hold(goal.position)
                    self._finish(dab, None)
                return law.step(state, goal)
        return self._keep_still(state, law)

    def _keep_still(self, state: State, law: Hybrid) -> Command | None:
        if self._hold is None or state.jumped:
            self._hold = Hold(state.q)
            law.restart(state)
        if self._hold.settled and self.dab is not None:
            self._finish(self.dab, self._fault)
        if self._torques:
            self._hold.give_way(state, law)
        elif self._hold.settled:
            # The robot's own controller holds it, and others may want to command that one.
            self._active = self._hold = None
            return None
        return law.step(state, self._hold.step(state))

    def _obey_teacher(self, state: State, law: Compliance, target: Array) -> Command:
        self._active = self._hold = None
        self._teacher_silence += state.dt
        if self._teacher_silence > _TEACHER_SILENCE or state.jumped:
            self._teacher, target = None, state.pose
        return Command(law.torque(state.q, state.speed, target), state.q, pose=target)

    def _finish(self, dab: Dab, fault: str | None) -> None:
        self.dab, self.outcome = None, Outcome(fault, dab.reached())
