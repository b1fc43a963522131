"""MuJoCo's model of a task's robot in a lab. The world's frame is the robot's base frame."""

from collections.abc import Mapping
from typing import Any
from xml.etree import ElementTree

import mujoco
import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.errors import TaskError
from dab_lfd.sim.lab import Lab, Thing
from dab_lfd.sim.layout import SPONGE_RADIUS, TABLE
from dab_lfd.task import Robot

BOX, CYLINDER, SPHERE, PLANE = (
    getattr(mujoco.mjtGeom, f"mjGEOM_{shape}") for shape in ("BOX", "CYLINDER", "SPHERE", "PLANE")
)

_ROTOR_INERTIA = 0.01  # kg·m², which no URDF mentions.
_CABLE_STIFFNESS = 0.2  # N·m/rad
_PROBE_RADIUS = 0.005  # m
_TABLE_LEGS = 0.7  # m
_SEEN = {"contype": 0, "conaffinity": 0}
_FELT = {"group": 3}


def build(lab: Lab, robot: Robot, posture: Mapping[str, float], timestep: float) -> mujoco.MjModel:
    """Only the joints of the lab's home move. The others are welded at `posture`."""
    spec = _read_robot(robot, set(lab.home), posture)
    spec.option.timestep = timestep
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    # With these, a pressed sponge grips the table and does not creep.
    spec.option.cone, spec.option.impratio = mujoco.mjtCone.mjCONE_ELLIPTIC, 1000
    _add_flaws(spec, lab, robot)
    _add_room(spec, lab)
    for index, thing in enumerate((lab.landmark, *lab.distractors)):
        _add_thing(spec.worldbody.add_body(name=f"thing{index}", mocap=True), thing)
    if robot.camera_frame:
        # MuJoCo's cameras look along -z with y up.
        spec.body(robot.camera_frame).add_camera(
            name="camera", quat=[0, 1, 0, 0], fovy=lab.field_of_view
        )
    _add_sponge(spec, lab, robot)
    return spec.compile()


def _read_robot(robot: Robot, moving: set[str], posture: Mapping[str, float]) -> mujoco.MjSpec:
    urdf = ElementTree.fromstring(robot.urdf)
    for link in urdf.findall("link"):
        for shape in link.findall("collision") + link.findall("visual/geometry/mesh/../.."):
            link.remove(shape)
    options = {"discardvisual": "false", "fusestatic": "false", "balanceinertia": "true"}
    ElementTree.SubElement(ElementTree.SubElement(urdf, "mujoco"), "compiler", options)
    try:
        spec = mujoco.MjSpec.from_string(ElementTree.tostring(urdf, encoding="unicode"))
        data = mujoco.MjData(model := spec.compile())
    except ValueError as error:
        raise TaskError(f"MuJoCo cannot simulate the task's URDF: {error}") from error

    welded = [joint for joint in spec.joints if joint.name not in moving]
    for joint in welded:
        data.joint(joint.name).qpos = posture.get(joint.name, 0.0)
    mujoco.mj_kinematics(model, data)
    for body in spec.bodies[1:]:
        # A root hangs so that the base frame, wherever it is in the tree, lands on the origin.
        parent = robot.base_frame if body.parent.name == "world" else body.parent.name
        above, placed = data.body(parent), data.body(body.name)
        position, turn = np.zeros(3), np.zeros(4)
        mujoco.mju_negPose(position, turn, above.xpos, above.xquat)
        mujoco.mju_mulPose(body.pos, body.quat, position, turn, placed.xpos, placed.xquat)
    for joint in welded:
        spec.delete(joint)
    return spec


def _add_flaws(spec: mujoco.MjSpec, lab: Lab, robot: Robot) -> None:
    for body in spec.bodies[1:]:
        body.mass *= lab.mass_scale
        body.inertia *= lab.mass_scale
        body.fullinertia *= lab.mass_scale
        body.gravcomp = (1 - lab.residue) * robot.compensates_gravity
    for joint in spec.joints:
        joint.armature = _ROTOR_INERTIA * lab.mass_scale
        joint.damping *= lab.damping_scale
        joint.frictionloss = lab.joint_friction
        # MuJoCo's default friction lets a loaded joint creep, which averages the friction away.
        joint.solref_friction, joint.solimp_friction[:2] = [0.004, 1], 0.999
        if robot.compensates_gravity and joint.range[0] < joint.range[1]:
            joint.stiffness += np.eye(np.size(joint.stiffness))[0] * _CABLE_STIFFNESS
            joint.springref = joint.range.mean()


def _add_sponge(spec: mujoco.MjSpec, lab: Lab, robot: Robot) -> None:
    """The table meets the sponge in one point, the tool frame's origin, as a damped spring."""
    data = mujoco.MjData(model := spec.compile())
    for name, position in lab.home.items():
        data.joint(name).qpos = position
    mujoco.mj_kinematics(model, data)
    up = data.body(robot.tool_frame).xmat[6:]

    tool = spec.body(robot.tool_frame)
    tool.add_geom(size=[SPONGE_RADIUS] * 3, pos=up * SPONGE_RADIUS, mass=0, **_FELT)
    tool.add_geom(name="probe", size=[_PROBE_RADIUS] * 3, mass=0, **_SEEN, **_FELT)
    surface = [0, 0, lab.table_height - _PROBE_RADIUS]
    spec.worldbody.add_geom(name="surface", type=PLANE, pos=surface, size=[1] * 3, **_SEEN, **_FELT)

    # MuJoCo asks for an acceleration and divides it by a regulariser, which these undo.
    impedance = 0.1
    regulariser = (1 - impedance) / impedance * model.body(robot.tool_frame).invweight0[0]
    damping = 0.4 * np.sqrt(lab.contact_stiffness)  # About a seventh of critical, for 2 kg.
    spec.add_pair(
        geomname1="surface",
        geomname2="probe",
        friction=[0.6, 0.6, 0, 0, 0],
        solimp=[impedance, impedance, 0.001, 0.5, 2],
        solref=-impedance * regulariser * np.array([lab.contact_stiffness, damping]),
        solreffriction=[0.1, 1],
    )


def _add_room(spec: mujoco.MjSpec, lab: Lab) -> None:
    room, top = spec.worldbody, lab.table_height
    centre, half = TABLE.mean(axis=0), (TABLE[1] - TABLE[0]) / 2
    wood = [*lab.table_colour, 1]
    room.add_geom(type=BOX, pos=[*centre, top - 0.015], size=[*half, 0.015], rgba=wood, **_SEEN)
    for corner in ([-1, -1], [-1, 1], [1, -1], [1, 1]):
        leg = [*centre + (half - 0.06) * corner, top - 0.02 - _TABLE_LEGS / 2]
        room.add_geom(type=BOX, pos=leg, size=[0.02, 0.02, _TABLE_LEGS / 2], rgba=wood, **_SEEN)
    floor, grey = [0, 0, top - _TABLE_LEGS], [0.55, 0.58, 0.62, 1]
    room.add_geom(type=PLANE, pos=floor, size=[5, 5, 0.5], rgba=grey, **_SEEN)
    room.add_geom(
        type=BOX, pos=[-1.5, 0, top], size=[0.1, 5, 1.5], rgba=[0.8, 0.85, 0.9, 1], **_SEEN
    )
    room.add_light(name="lamp", type=mujoco.mjtLightType.mjLIGHT_DIRECTIONAL, specular=[0.1] * 3)
    spec.stat.extent, spec.stat.center = 1.5, [*centre, top]
    spec.visual.headlight.specular = [0] * 3
    quality = spec.visual.quality  # Drawn in software, the defaults take five times as long.
    quality.shadowsize, quality.offsamples, quality.numstacks, quality.numquads = 1536, 0, 8, 1
    spec.visual.global_.offwidth, spec.visual.global_.offheight = lab.picture


def _add_thing(body: mujoco.MjsBody, thing: Thing) -> None:
    size, half, colour = thing.size, thing.size / 2, np.array(thing.colour)
    middle = thing.height / 2
    # Each part has a shape, half sizes, a shift along x, and a colour. It rests on the table.
    parts: dict[str, list[tuple[Any, list[float], float, Array]]] = {
        "cube": [(BOX, [half] * 3, 0, colour)],
        "ball": [(SPHERE, [half] * 3, 0, colour)],
        "cup": [
            (CYLINDER, [half, middle, middle], 0, colour),
            (CYLINDER, [0.85 * half, 1.01 * middle, 1.01 * middle], 0, 0.6 * colour),
        ],
        "plate": [
            (CYLINDER, [half, middle, middle], 0, colour),
            (CYLINDER, [0.7 * half, 1.05 * middle, 1.05 * middle], 0, 0.92 * colour),
        ],
        "knife": [
            (BOX, [0.3 * size, size / 16, 0.002], 0.2 * size, colour),
            (BOX, [0.2 * size, size / 20, middle], -0.3 * size, 0.15 * colour),
        ],
    }
    for shape, sizes, shift, shade in parts[thing.shape]:
        body.add_geom(type=shape, size=sizes, pos=[shift, 0, sizes[2]], rgba=[*shade, 1])
