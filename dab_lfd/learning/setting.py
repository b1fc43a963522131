"""What a set of takes has in common, whichever model is then fitted to it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, TypeVar

import cv2
import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.demos.take import Take
from dab_lfd.robot.arm import Arm
from dab_lfd.robot.efforts import EffortModel, heights, near_surface
from dab_lfd.robot.press import Press, find_press
from dab_lfd.robot.scene import Scene
from dab_lfd.robot.trajectory import Trajectory, interpolate, smooth
from dab_lfd.task import Task

PICTURE_WIDTH = 320
"""px at which pictures are learned from and read."""
STEP = 0.02
"""s between the samples of a take that is learned from."""

MOVED = 0.02
"""rad or m by which a joint outside the task counts as moved."""

T = TypeVar("T")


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

    def load(self, take: Take) -> "Load":
        """How hard a take presses over time."""
        motion = take.motion
        if not (self.arm and self.efforts):
            return _load_without_kinematics(motion)
        arm = self.arm.at(take.scene.posture)
        height = heights(arm, motion)
        force = self.efforts.force(arm, motion) * near_surface(height)
        return Load(
            force, -arm.jacobian(motion.position[height.argmin()])[2], _still(motion, force)
        )


@dataclass(frozen=True, eq=False)
class Load:
    """The part of a take's efforts that contact explains: `force` × `lever`."""

    force: Array
    """(T,) N, or N·m if the task has no URDF."""
    lever: Array
    """(joints,): each joint's effort for a unit of `force`."""
    press: Press | None


def reduce(take: Take) -> Take:
    """The take at the rate and the picture size that are learned from."""
    return replace(take, motion=take.motion.resampled(STEP), scene=shrink(take.scene))


def shrink(scene: Scene) -> Scene:
    """The scene with its picture `PICTURE_WIDTH` wide."""
    if scene.image is None:
        return scene
    image, (height, width, _) = scene.image, scene.image.shape
    size = PICTURE_WIDTH, max(round(PICTURE_WIDTH * height / width), 1)
    # OpenCV averages areas quickly only by halves. The last, smaller step skips no pixel.
    while image.shape[1] >= 2 * PICTURE_WIDTH and len(image) > 1:
        half = image.shape[1] // 2, len(image) // 2
        image = cv2.resize(image, half, interpolation=cv2.INTER_AREA)
    return replace(scene, image=cv2.resize(image, size))


def spread_out(items: Sequence[T], most: int) -> list[T]:
    """At most `most` of the items, evenly spaced."""
    return [items[i] for i in np.linspace(0, len(items) - 1, min(most, len(items))).astype(int)]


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


def _load_without_kinematics(motion: Trajectory) -> Load:
    """With no Jacobian, the load is the efforts' largest excursion from their two ends."""
    effort = smooth(motion.effort, 0.1 / STEP)
    baseline = interpolate(motion.time, motion.time[[0, -1]], effort[[0, -1]])
    peak = max(effort - baseline, key=lambda excursion: excursion @ excursion)
    lever = peak / (np.linalg.norm(peak) + 1e-12)
    force = (motion.effort - baseline) @ lever
    return Load(force, lever, _still(motion, force))


def _still(motion: Trajectory, force: Array) -> Press | None:
    """The press in `force`, unless the arm travels meanwhile: that is inertia, or a wipe."""
    press = find_press(motion.time, force)
    if press is None:
        return None
    during = interpolate(np.linspace(press.plateau, press.release, 5), motion.time, motion.position)
    travel = np.linalg.norm(np.ptp(during, axis=0)) / max(press.release - press.plateau, 0.2)
    return press if travel < 0.2 else None  # rad/s
