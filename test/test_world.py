"""The simulated world's physics, flaws and lab files."""

import numpy as np
import pytest

from dab_lfd.control.compliance import Compliance
from dab_lfd.errors import TaskError
from dab_lfd.sim.factors import measure
from dab_lfd.sim.lab import LABS, Lab
from dab_lfd.sim.layout import SPONGE_RADIUS, Layout
from dab_lfd.sim.world import World
from dab_lfd.task import Task

LAB = Lab.load()


def push(world, goal, seconds=2.0):
    """Lead the tool to `goal` on the compliant controller, and let it settle."""
    start = world.state().position
    law, target = Compliance(world.arm, start, world.period), world.arm.pose(start)
    path = np.linspace(target[:3, 3], goal, round(seconds / world.period))
    for target[:3, 3] in [*path, *[goal] * round(1 / world.period)]:
        state = world.state()
        world.step(law.torque(state.position, state.velocity, target))
    return world.contact()


@pytest.mark.parametrize(("stiffness", "rate"), [(1e3, 200), (7e3, 1000), (5e4, 500)])
def test_the_contact_has_the_labs_stiffness_at_the_labs_height(task, stiffness, rate):
    lab = LAB.but(contact_stiffness=stiffness, table_height=0.67, mass_scale=1.5)
    world = World(lab, task, rate)
    contact = push(world, [0.5, -0.45, 0.65])
    assert contact.force > 5 and not contact.struck
    assert contact.force / (0.67 - contact.place[2]) == pytest.approx(stiffness, rel=0.02)
    # The sponge points down along its x axis, so the table pushes along -x.
    assert world.sensed_force()[0] == pytest.approx(-contact.force, abs=0.6)


@pytest.mark.parametrize("name", ["pr2_dab", "panda_dab"])
def test_mujoco_and_pinocchio_agree_and_an_arm_without_commands_stays_put(name):
    task = Task.load(name)
    world = World(Lab.of(task).but(posture=dict.fromkeys(task.robot.posture, 0.31)), task)
    start = world.state().position
    for _ in range(500):
        world.step()
    assert np.allclose(world.state().position, start, atol=1e-5)
    assert np.allclose(world.contact().place, world.arm.path(start), atol=1e-5)
    carried = world.arm.gravity(start) * (0.025 if task.robot.compensates_gravity else 1.02)
    assert np.allclose(world.state().effort, carried, atol=0.4)


def test_a_users_urdf_may_have_meshes_and_a_base_frame_that_is_not_its_root(task):
    room = """<link name="world"><visual><geometry><mesh filename="package://a/b.dae"/></geometry>
      </visual></link><joint name="mount" type="fixed"><parent link="world"/>
      <child link="base_link"/><origin xyz="1 2 0.3" rpy="0 0 1"/></joint></robot>"""
    robot = task.robot.model_copy(update={"urdf": task.robot.urdf.replace("</robot>", room)})
    for root in ("world", "floor"):
        mounted = robot.model_copy(update={"urdf": robot.urdf.replace('"world"', f'"{root}"')})
        world = World(LAB, task.model_copy(update={"robot": mounted}))
        assert np.allclose(world.contact().place, world.arm.path(world.state().position), atol=1e-5)


def test_the_watchdog_ends_a_press_whose_commands_stop(task):
    world = World(LAB, task)
    assert push(world, [0.5, -0.45, 0.62]).force > 12
    for _ in range(40):
        world.step()
    assert world.contact().force > 12 and not world.resting
    for _ in range(500):
        world.step()
    assert world.contact().force < 2 and world.resting


def test_a_joint_sticks_below_its_friction_and_reports_the_torque_either_way(task):
    def turned(torque):
        world = World(LAB.but(joint_friction=0.5, residue=0), task)
        start = world.state().position[6]
        for _ in range(250):
            world.step(np.eye(7)[6] * torque)
        efforts = [world.state().effort[6] for _ in range(400)]
        assert np.mean(efforts) == pytest.approx(torque, abs=0.01)
        assert np.std(efforts) == pytest.approx(LAB.effort_noise, rel=0.2)
        return world.state().position[6] - start

    assert abs(turned(0.45)) < 1e-3 and turned(0.55) > 0.05


def test_the_landmark_is_solid(task):
    world = World(LAB, task)
    push(world, world.landmark + np.array([0, 0, 0.15]))
    contact = push(world, world.landmark + np.array([0, 0, 0.04]), seconds=1)
    assert contact.struck and contact.place[2] == pytest.approx(0.7, abs=0.002)


def test_distractors_never_lie_where_a_dab_may_land():
    lab, rng = Lab.load("second"), np.random.default_rng(0)
    reach = [lab.factors[name].range[1] for name in ("forward", "sideways")]
    for _ in range(50):
        landmark, *others = Layout.draw(lab, rng).places[:, :2]
        for thing, place in zip(lab.distractors, others, strict=True):
            beyond = np.linalg.norm(np.maximum(abs(place - landmark) - reach, 0))
            assert beyond > thing.size / 2 + SPONGE_RADIUS


def test_a_trapezoid_is_measured_by_its_tenths_whatever_its_impact():
    time = np.arange(0, 5, 0.002)
    force = np.interp(time, [1, 2, 3, 3.5], [0, 10, 10, 0])
    place, landmark = np.tile([0.5, 0.1, 0.65], (len(time), 1)), np.array([0.55, 0, 0.65])
    expected = {"sideways": 0.1, "forward": -0.05, "force": 10, "hold": 1.15, "rise": 0.8}
    assert measure(time, force, place, landmark) == pytest.approx(expected, abs=0.005)
    force[500:510] = 25
    assert measure(time, force, place, landmark) == pytest.approx(
        expected | {"rise": 0.9}, abs=0.005
    )
    assert measure(time, force * (time < 1.03), place, landmark) is None


@pytest.mark.parametrize("file", sorted(LABS.glob("*.yaml")), ids=lambda file: file.stem)
def test_a_shipped_lab_survives_being_stored_with_a_data_set(task, file):
    lab = Lab.load(file.stem)
    assert Lab.of(task, {"simulated": lab.model_dump(mode="json")}) == lab


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("like: mian", "no lab mian.*main"),
        ("like: main\ntable_hight: 0.7", "table_hight"),
        ("like: main\nfactors: {}", "must be sideways"),
        ("like: main\nhome: {elbow: 1}", "names its joints"),
        ("like: main\nposture: {head_tilt: 1}", "head_tilt.*head_tilt_joint"),
        ("like: main\nlandmark: {shape: cat, colour: [1, 0, 0], size: 1}", "landmark.shape"),
        ("[1, 2]", "Correct the lab file"),
    ],
)
def test_a_wrong_lab_file_is_refused_with_its_cause(task, tmp_path, text, complaint):
    (tmp_path / "lab.yaml").write_text(text)
    with pytest.raises(TaskError, match=complaint):
        World(Lab.load(tmp_path / "lab.yaml"), task)
