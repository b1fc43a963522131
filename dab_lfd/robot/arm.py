"""The task's arm as a rigid-body model: kinematics, dynamics and limits, from its URDF."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self
from xml.etree import ElementTree

import numpy as np
import pinocchio as pin

from dab_lfd.arrays import Array
from dab_lfd.errors import TaskError
from dab_lfd.task import Task


@dataclass(frozen=True)
class JointLimits:
    """The URDF's hard limits, each (joints,); infinite where it gives none."""

    lower: Array
    """rad."""
    upper: Array
    """rad."""
    speed: Array
    """rad/s."""
    effort: Array
    """N·m."""

    @property
    def continuous(self) -> Array:
        """Which joints turn without end."""
        return np.isinf(self.lower)


class Arm:
    """Positions `q` are (joints,) rad in the task's order; all else is in the base frame.

    The joints outside the task, such as a torso and a head, stand still at `posture`.
    An arm keeps scratch memory, so give each thread its own through `at`.
    """

    def __init__(self, task: Task) -> None:
        if task.robot is None:
            raise TaskError("This needs the arm's URDF. Add a `robot` section to the task file.")
        self.task, self._robot = task, task.robot
        self._model, continuous = _build_model(task.robot.urdf)
        joints = [self._joint(name) for name in task.joints]
        self._iq = np.array([joint.idx_q for joint in joints])
        self._iv = np.array([joint.idx_v for joint in joints])
        self._tool = self._frame(task.robot.tool_frame)
        self._base = self._frame(task.robot.base_frame)
        endless = np.array([name in continuous for name in task.joints])
        speed, effort = self._model.velocityLimit[self._iv], self._model.effortLimit[self._iv]
        self.limits = JointLimits(
            lower=np.where(endless, -np.inf, self._model.lowerPositionLimit[self._iq]),
            upper=np.where(endless, np.inf, self._model.upperPositionLimit[self._iq]),
            speed=np.where(speed > 0, speed, np.inf),
            effort=np.where(effort > 0, effort, np.inf),
        )
        self.posture = {name: 0.0 for name in self._model.names[1:] if name not in task.joints}
        for name in task.robot.posture:
            self._joint(name)
        self._stand(task.robot.posture)

    def at(self, posture: Mapping[str, float]) -> Self:
        """This arm with the other joints elsewhere. Names that the URDF lacks are ignored."""
        arm = copy.copy(self)
        arm._stand(posture)
        return arm

    @property
    def carriers(self) -> set[str]:
        """The joints outside the task that move the tool or the camera."""
        q, frames = np.zeros(len(self._iq)), (None, self._robot.camera_frame)
        nudged = {name: self.at({name: at + 0.1}) for name, at in self.posture.items()}
        return {
            name
            for name, arm in nudged.items()
            if not all(np.allclose(arm.pose(q, frame), self.pose(q, frame)) for frame in frames)
        }

    def pose(self, q: Array, frame: str | None = None) -> Array:
        """The (4, 4) pose of the tool, or of another frame; m."""
        pin.forwardKinematics(self._model, self._data, self._configurations(q)[0])
        index = self._tool if frame is None else self._frame(frame)
        placement = pin.updateFramePlacement(self._model, self._data, index)
        return self._from_world @ placement.homogeneous

    def path(self, positions: Array) -> Array:
        """Where the tool is, (..., 3) m, for `positions` (..., joints)."""
        model, data, tool = self._model, self._data, self._tool
        points = np.empty((*positions.shape[:-1], 3))
        for point, q in zip(points.reshape(-1, 3), self._configurations(positions), strict=True):
            pin.forwardKinematics(model, data, q)
            point[:] = pin.updateFramePlacement(model, data, tool).translation
        return points @ self._from_world[:3, :3].T + self._from_world[:3, 3]

    def jacobian(self, q: Array) -> Array:
        """(..., 6, joints): the tool's linear, then angular, velocity for unit joint speeds."""
        model, data, frame = self._model, self._data, pin.LOCAL_WORLD_ALIGNED
        world = np.array(
            [
                pin.computeFrameJacobian(model, data, c, self._tool, frame)
                for c in self._configurations(q)
            ]
        ).reshape(*q.shape[:-1], 2, 3, model.nv)
        turned = self._from_world[:3, :3] @ world[..., self._iv]
        return turned.reshape(*q.shape[:-1], 6, len(self._iv))

    def gravity(self, q: Array) -> Array:
        """(..., joints) N·m that would hold the arm still if nothing else carried it."""
        model, data = self._model, self._data
        torques = [pin.computeGeneralizedGravity(model, data, c) for c in self._configurations(q)]
        return np.array(torques)[:, self._iv].reshape(q.shape)

    def mass(self, q: Array) -> Array:
        """The (joints, joints) inertia matrix; kg·m²."""
        return pin.crba(self._model, self._data, self._configurations(q)[0])[self._iv][:, self._iv]

    def _stand(self, posture: Mapping[str, float]) -> None:
        self.posture = {name: float(posture.get(name, at)) for name, at in self.posture.items()}
        self._data = self._model.createData()
        self._q = pin.neutral(self._model)
        for name, position in self.posture.items():
            if (joint := self._joint(name)).nq == 1:
                self._q[joint.idx_q] = position
        pin.framesForwardKinematics(self._model, self._data, self._q)
        self._from_world = self._data.oMf[self._base].inverse().homogeneous

    def _configurations(self, q: Array) -> Array:
        rows = np.asarray(q).reshape(-1, len(self._iq))
        configurations = self._q[None].repeat(len(rows), axis=0)
        configurations[:, self._iq] = rows
        return configurations

    def _joint(self, name: str) -> pin.JointModel:
        if not self._model.existJointName(name):
            names = ", ".join(self._model.names[1:])
            raise TaskError(f"The URDF has no moving joint {name}. Use one of: {names}.")
        return self._model.joints[self._model.getJointId(name)]

    def _frame(self, name: str) -> int:
        if not self._model.existFrame(name, pin.BODY):
            names = ", ".join(f.name for f in self._model.frames if f.type == pin.BODY)
            raise TaskError(f"The URDF has no link {name}. Use one of: {names}.")
        return self._model.getFrameId(name, pin.BODY)


def _build_model(urdf: str) -> tuple[pin.Model, set[str]]:
    """Pinocchio's model, and the names of the continuous joints.

    Pinocchio would store a continuous joint as a cosine and a sine. Read as a revolute joint,
    it keeps one coordinate like all the others.
    """
    try:
        root = ElementTree.fromstring(urdf)
        continuous = root.findall("joint[@type='continuous']")
        for joint in continuous:
            joint.set("type", "revolute")
            if joint.find("limit") is None:
                ElementTree.SubElement(joint, "limit", effort="0", velocity="0")
        model = pin.buildModelFromXML(ElementTree.tostring(root, encoding="unicode"))
    except (ElementTree.ParseError, ValueError) as error:
        raise TaskError(
            f"The task's URDF cannot be read: {error}. If it is a xacro file, run xacro first."
        ) from error
    return model, {joint.attrib["name"] for joint in continuous}
