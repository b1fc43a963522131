"""A robot in a lab: it takes torques, and reports what a real one would, and the truth beside."""

import math
from dataclasses import dataclass
from typing import Self

import mujoco
import numpy as np

from dab_lfd.arrays import Array, Image
from dab_lfd.errors import SetupError, TaskError
from dab_lfd.robot.arm import Arm
from dab_lfd.robot.camera import Intrinsics
from dab_lfd.robot.scene import Scene
from dab_lfd.sim.build import build
from dab_lfd.sim.lab import Lab
from dab_lfd.sim.layout import Layout
from dab_lfd.task import Task

_LONGEST_TIMESTEP = 0.0025  # s
_BRAKING = 30.0  # 1/s


@dataclass(frozen=True, eq=False)
class JointState:
    """As the robot reports it: each (joints,), in the task's order."""

    position: Array
    """rad. Continuous joints carry whole turns."""
    velocity: Array
    """rad/s."""
    effort: Array
    """N·m, like a motor current: the applied torque and noise. It says nothing of contact."""


@dataclass(frozen=True, eq=False)
class Contact:
    """The truth at the sponge, which no real robot would know."""

    force: float
    """N with which it presses down."""
    place: Array
    """(3,) m."""
    struck: bool
    """Whether it touches the landmark or a distractor."""


class World:
    """Each `step` lasts 1 / `rate` s. Close a world that has rendered, or use it in `with`."""

    def __init__(self, lab: Lab, task: Task, rate: float = 500.0, seed: int = 0) -> None:
        if task.robot is None:
            raise TaskError("Simulating needs a URDF. Add a `robot` section to the task file.")
        if set(lab.home) != set(task.joints):
            raise TaskError(
                f"The task needs a lab whose `home` names its joints, not {', '.join(lab.home)}. "
                "Give one with --lab."
            )
        self.lab, self.task, self.period = lab, task, 1 / rate
        self.robot = task.robot
        self.arm = Arm(task).at(lab.posture)
        """What the robot's software knows of it: the URDF, at this lab's posture."""
        if strangers := set(lab.posture) - set(self.arm.posture):
            raise TaskError(
                f"The lab's posture names {', '.join(strangers)}, but the joints outside the task "
                f"are: {', '.join(self.arm.posture) or 'none'}. Correct the lab file."
            )
        self._substeps = math.ceil(self.period / _LONGEST_TIMESTEP)
        self.model = build(lab, task.robot, self.arm.posture, self.period / self._substeps)
        self.data = mujoco.MjData(self.model)
        self._joints = np.array([self.model.joint(name).id for name in task.joints])
        self._tool = self.model.body(task.robot.tool_frame).id
        self._effort_limit = self.arm.limits.effort
        self._renderer: mujoco.Renderer | None = None
        self.reset(seed)

    def reset(self, seed: int | np.random.Generator, position: Array | None = None) -> None:
        """Begin a new scene, with the arm at rest near home, or at `position` (joints,) rad."""
        self._rng = np.random.default_rng(seed)
        layout = Layout.draw(self.lab, self._rng)
        turns = self._rng.integers(-1, 2, len(self._joints)) * self.arm.limits.continuous
        if position is None:
            home = np.array([self.lab.home[name] for name in self.task.joints])
            position = home + layout.start + 2 * np.pi * turns
        mujoco.mj_resetData(self.model, self.data)
        self.data.qpos[self._joints] = position
        self._commanded_at = -math.inf
        self.arrange(layout)
        self._rest()

    def arrange(self, layout: Layout) -> None:
        """Move the things and change the light. The arm stays as it is."""
        self.layout = layout
        x, y, yaw = layout.places.T
        self.data.mocap_pos = np.column_stack([x, y, np.full_like(x, self.lab.table_height)])
        self.data.mocap_quat[:, [0, 3]] = np.column_stack([np.cos(yaw / 2), np.sin(yaw / 2)])
        lamp, room = self.model.light("lamp"), self.model.vis.headlight
        lamp.diffuse, room.diffuse, room.ambient = np.outer([0.3, 0.3, 0.45], layout.light)
        lamp.dir = layout.light_direction / np.linalg.norm(layout.light_direction)
        lamp.pos = self.model.stat.center - 2 * lamp.dir
        mujoco.mj_forward(self.model, self.data)

    def stage(self, position: Array, layout: Layout) -> None:
        """Put the arm at `position` (joints,) rad in a layout, for a picture of another world."""
        self.data.qpos[self._joints] = position
        self.arrange(layout)

    def step(self, torque: Array | None = None) -> None:
        """Advance under `torque` (joints,) N·m, or under the last one until the watchdog barks."""
        if torque is not None:
            limit = self._effort_limit
            self.data.qfrc_applied[self._joints] = np.minimum(np.maximum(torque, -limit), limit)
            self._commanded_at = self.data.time
        elif self.resting:
            self._rest()
        mujoco.mj_step(self.model, self.data, self._substeps)

    @property
    def time(self) -> float:
        """s since the scene began."""
        return self.data.time

    @property
    def resting(self) -> bool:
        """Whether the watchdog has the arm, for want of commands."""
        return self.data.time - self._commanded_at >= self.lab.watchdog

    @property
    def landmark(self) -> Array:
        """(3,) m: the middle of its foot."""
        return self.data.mocap_pos[0].copy()

    @property
    def intrinsics(self) -> Intrinsics:
        """The camera's."""
        width, height = self.lab.picture
        focal = height / 2 / math.tan(math.radians(self.lab.field_of_view) / 2)
        return Intrinsics(width, height, focal, focal, (width - 1) / 2, (height - 1) / 2)

    def state(self) -> JointState:
        """The joint states now."""
        joints = self._joints
        noise = self._rng.normal(0, self.lab.effort_noise, len(joints))
        effort = self.data.qfrc_applied[joints] + noise
        return JointState(self.data.qpos[joints], self.data.qvel[joints], effort)

    def contact(self) -> Contact:
        """The true contact now."""
        place = self.data.xpos[self._tool].copy()
        if not self.data.ncon:
            return Contact(0.0, place, struck=False)
        struck = self.data.ncon > int(place[2] < self.lab.table_height)
        return Contact(float(self._reaction()[2]), place, struck)

    def sensed_force(self) -> Array:
        """(3,) N that act on the tool, in the tool's frame, as a noisy wrist sensor reads them."""
        noise = self._rng.normal(0, self.lab.wrench_noise, 3)
        return self._reaction() @ self.data.xmat[self._tool].reshape(3, 3) + noise

    def scene(self) -> Scene:
        """What the robot sees now; no picture if the task has no camera."""
        if not self.model.ncam:
            return Scene(posture=self.arm.posture)
        return Scene(self.render("camera"), self.intrinsics, self.arm.posture)

    def render(self, camera: str | mujoco.MjvCamera) -> Image:
        """A picture of the lab's size. Call this and `close` from one thread only."""
        if self._renderer is None:
            try:
                self._renderer = mujoco.Renderer(self.model, *self.lab.picture[::-1])
            except (ImportError, mujoco.FatalError) as error:
                raise SetupError(
                    f"Cannot render: {error}. Install libosmesa6, and leave MUJOCO_GL unset."
                ) from error
        mujoco.mj_kinematics(self.model, self.data)
        mujoco.mj_camlight(self.model, self.data)
        self._renderer.update_scene(self.data, camera)
        return self._renderer.render()

    def close(self) -> None:
        """Give up the renderer."""
        if self._renderer is not None:
            self._renderer.close()
            self._renderer = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _reaction(self) -> Array:
        mujoco.mj_rnePostConstraint(self.model, self.data)
        return self.data.cfrc_ext[self._tool, 3:]

    def _rest(self) -> None:
        """Carry the arm's weight and brake it. Holding its position would keep up a press."""
        data, momentum = self.data, np.zeros(self.model.nv)
        mujoco.mj_mulM(self.model, data, momentum, data.qvel)
        weight = data.qfrc_bias - data.qfrc_gravcomp - data.qfrc_spring
        data.qfrc_applied = weight - _BRAKING * momentum
