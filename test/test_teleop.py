"""The hand-to-tool mapping, and the compliant arm that it drives."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from dab_lfd.control.compliance import STIFFNESS, Compliance, displacement
from dab_lfd.control.teleop import Teleop
from dab_lfd.robot.arm import Arm
from dab_lfd.sim.lab import Lab
from dab_lfd.task import Limits, Task

DT = 0.01


def pose(x=0.0, y=0.0, z=0.0, yaw=0.0, pitch=0.0):
    matrix = np.eye(4)
    matrix[:3, :3] = Rotation.from_euler("ZY", [yaw, pitch]).as_matrix()
    matrix[:3, 3] = x, y, z
    return matrix


TOOL, HEADSET = pose(0.6, -0.2, 0.9, pitch=1.5), pose(z=1.7)


def follow(teleop, hands, headset=HEADSET, held=True):
    """The targets for a tool that keeps up perfectly."""
    return np.array([teleop.step(teleop.target, hand, headset, held, DT) for hand in hands])


def test_the_tool_moves_as_the_hand_does_seen_from_the_levelled_headset():
    facing_y_and_down = pose(z=1.7, yaw=np.pi / 2, pitch=1.2)
    hands = [pose(1, 2 + 0.1 * s, 1 - 0.05 * s, yaw=0.3 * s) for s in np.linspace(0, 1, 50)]
    targets = follow(Teleop(Limits(), TOOL), hands, facing_y_and_down)
    assert displacement(TOOL, targets[-1]) == pytest.approx([0.1, 0, -0.05, 0, 0, 0.3], abs=1e-9)


def test_turning_the_head_while_engaged_moves_nothing():
    teleop = Teleop(Limits(), TOOL)
    follow(teleop, [pose(1, 1, 1)])
    assert np.allclose(follow(teleop, [pose(1, 1, 1)] * 5, pose(0.5, yaw=2)), TOOL)


def test_nothing_moves_unless_the_button_is_held_and_the_headset_tracked():
    hands = [pose(x) for x in np.linspace(0, 0.3, 50)]
    assert np.allclose(follow(Teleop(Limits(), TOOL), hands, held=False), TOOL)
    assert np.allclose(follow(Teleop(Limits(), TOOL), hands, headset=None), TOOL)


@pytest.mark.parametrize("between", [[None], []], ids=["lost", "glitch"])
def test_a_hand_that_reappears_elsewhere_causes_no_jump(between):
    hands = [pose()] * 2 + between + [pose(0.5, yaw=1)] * 9
    assert np.allclose(follow(Teleop(Limits(), TOOL), hands), TOOL)


def test_a_wild_hand_breaks_no_limit():
    rng = np.random.default_rng(0)
    limits = Limits(tool_speed=0.4, workspace=((0.5, -0.3, 0.85), (0.7, 0.0, 1.0)))
    hands = [pose(*step) for step in rng.normal(0, 0.02, (1000, 5)).cumsum(axis=0)]
    places = follow(Teleop(limits, TOOL), hands)[:, :3, 3]
    assert np.linalg.norm(np.diff(places, axis=0), axis=1).max() == pytest.approx(0.4 * DT)
    assert np.all(places > np.array(limits.workspace[0]) - 1e-9)
    assert np.all(places < np.array(limits.workspace[1]) + 1e-9)


def test_a_tool_outside_the_workspace_is_not_pulled_in():
    limits = Limits(workspace=((0, 0, 0), (0.1, 0.1, 0.1)))
    assert np.allclose(follow(Teleop(limits, TOOL), [pose()] * 9), TOOL)


def test_a_blocked_tool_is_pressed_up_to_the_force_limit_and_eased_on_release():
    teleop = Teleop(Limits(force=20), TOOL)
    for z in np.linspace(0, -0.3, 100):
        target = teleop.step(TOOL, pose(z=z), HEADSET, True, DT)
    assert STIFFNESS * displacement(TOOL, target)[2] == pytest.approx(-20)
    target = teleop.step(TOOL, pose(z=-0.3), HEADSET, False, DT)
    assert STIFFNESS * displacement(TOOL, target)[2] == pytest.approx(-3)


def settle(arm, start, target, rate, heavier=1.0, table=-np.inf):
    """Final positions, speeds and contact force of a frictionless arm whose torques come late."""
    law = Compliance(arm, start, 1 / rate)
    q, speed, late = start.copy(), np.zeros(7), law.torque(start, np.zeros(7), arm.pose(start))
    for step in range(2500):
        if step % (1000 // rate) == 0:
            torque, late = late, law.torque(q, speed, target)
        force = 2000 * max(table - arm.pose(q)[2, 3], 0)
        weight = 0 if arm.task.robot.compensates_gravity else arm.gravity(q)
        net = torque - weight + force * arm.jacobian(q)[2]
        speed += np.linalg.solve(heavier * arm.mass(q), net) / 1000
        q += speed / 1000
    return q, speed, force


def at_home(name):
    task = Task.load(name)
    return Arm(task), np.array([Lab.of(task).home[joint] for joint in task.joints])


@pytest.mark.parametrize("name", ["pr2_dab", "panda_dab"])
@pytest.mark.parametrize("rate", [100, 1000])
@pytest.mark.parametrize("heavier", [0.5, 1.5])
def test_the_arm_settles_on_the_target_with_its_inertia_off_by_half(name, rate, heavier):
    arm, home = at_home(name)
    target = pose(0.02, -0.02, 0.02) @ arm.pose(home) @ pose(yaw=0.2)
    q, speed, _ = settle(arm, home, target, rate, heavier)
    assert np.abs(displacement(arm.pose(q), target)).max() < 2e-3
    assert np.abs(speed).max() < 0.02


def test_pushing_further_presses_harder():
    arm, home = at_home("pr2_dab")
    tool = arm.pose(home)
    light, firm = (
        settle(arm, home, pose(z=-z) @ tool, 100, table=tool[2, 3])[2] for z in (0.01, 0.03)
    )
    assert light > 2 and 2.5 * light < firm < STIFFNESS * 0.03
