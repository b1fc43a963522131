"""What a set of takes has in common, whichever model is then fitted to it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.demos.take import Take
from dab_lfd.learning.load import Load
from dab_lfd.learning.subsets import spread_out
from dab_lfd.robot.arm import Arm
from dab_lfd.robot.efforts import EffortModel
from dab_lfd.robot.scene import Scene
from dab_lfd.task import Task

MOVED = 0.02
"""rad or m by which a joint outside the task counts as moved."""


@dataclass(frozen=True, eq=False)
class Setting:
    """The robot as the takes found it."""

    task: Task
    scene: Scene
    """The usual intrinsics and posture, with no picture."""
    usual: Array
    """(joints,) rad: the turn of each joint on which the takes are brought together."""
    efforts: EffortModel | None
    """None if the task has no URDF or no efforts."""
    presses: bool
    """Whether the takes press on something."""

    @classmethod
    def fit(cls, task: Task, takes: Sequence[Take]) -> Self:
        """Study takes that have been through `reduce`."""
        takes = spread_out(takes, 60)
        posture = _usual_posture(task, takes)
        intrinsics = next((t.scene.intrinsics for t in takes if t.scene.intrinsics), None)
        middles = np.array([take.motion.position.mean(axis=0) for take in takes])
        arm = Arm(task).at(posture) if task.robot else None
        usual = np.median(middles, axis=0)
        around = np.angle(np.exp(1j * middles).mean(axis=0))
        endless = arm.limits.continuous if arm else np.ptp(middles, axis=0) > 1.5 * np.pi
        efforts = None
        if arm and task.effort != "none":
            efforts = EffortModel.fit(arm, [take.motion for take in takes])
        setting = cls(
            task, Scene(None, intrinsics, posture), np.where(endless, around, usual), efforts, False
        )
        found = [setting.load(take).press is not None for take in takes]
        return replace(setting, presses=bool(np.mean(found) >= 0.7))

    @cached_property
    def arm(self) -> Arm | None:
        """The arm in the usual posture; None if the task has no URDF."""
        return Arm(self.task).at(self.scene.posture) if self.task.robot else None

    def complete(self, scene: Scene) -> Scene:
        """The scene, with the takes' intrinsics and posture wherever it lacks its own."""
        posture = {**self.scene.posture, **scene.posture}
        return Scene(scene.image, scene.intrinsics or self.scene.intrinsics, posture)

    def moved(self, posture: Mapping[str, float]) -> str | None:
        """Says which joint outside the task, if any, is not in its usual place."""
        for name, usual in self.scene.posture.items():
            if abs(posture.get(name, usual) - usual) > MOVED:
                return f"{name} has moved from {usual:.3f} in the takes to {posture[name]:.3f}"
        return None

    def conform(self, take: Take) -> Take:
        """The take with whole turns removed from its continuous joints."""
        away = take.motion.position.mean(axis=0) - self.usual
        # With no URDF to name the continuous joints, only nearly a turn is taken for one.
        endless = self.arm.limits.continuous if self.arm else np.abs(away) > 1.5 * np.pi
        turns = 2 * np.pi * np.round(away / (2 * np.pi)) * endless
        return replace(take, motion=replace(take.motion, position=take.motion.position - turns))

    def load(self, take: Take) -> Load:
        """How hard a take presses over time."""
        if self.arm and self.efforts:
            return Load.at_tool(take.motion, self.arm.at(take.scene.posture), self.efforts)
        return Load.at_joints(take.motion)


def _usual_posture(task: Task, takes: Sequence[Take]) -> dict[str, float]:
    """Of the joints that move the tool or the camera; if unknown, of those that stood still."""
    seen = defaultdict(list)
    for take in takes:
        for name, position in take.scene.posture.items():
            seen[name].append(position)
    matter = Arm(task).carriers if task.robot else set()
    if task.topics.image and not (task.robot and task.robot.camera_frame):
        matter |= {name for name, positions in seen.items() if np.ptp(positions) < MOVED}
    return {name: float(np.median(seen[name])) for name in sorted(matter & set(seen))}
