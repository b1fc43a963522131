import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from dab_lfd.robot.arm import Arm
from dab_lfd.robot.camera import Intrinsics
from dab_lfd.robot.efforts import EffortModel
from dab_lfd.robot.press import find_press, trapezoid
from dab_lfd.robot.scene import Scene
from dab_lfd.robot.trajectory import Trajectory

Q = np.array([-1.0, 0.0, -1.4, -1.4, -1.5, -1.7, 0.4])


@pytest.fixture
def arm(task):
    return Arm(task)


def test_the_jacobian_matches_finite_differences(arm):
    before, columns = arm.pose(Q), []
    for step in 1e-6 * np.eye(7):
        after = arm.pose(Q + step)
        turn = Rotation.from_matrix(after[:3, :3] @ before[:3, :3].T).as_rotvec()
        columns.append([*(after[:3, 3] - before[:3, 3]), *turn])
    assert arm.jacobian(Q) == pytest.approx(np.transpose(columns) / 1e-6, abs=1e-5)


def test_the_order_of_the_tasks_joints_is_kept(task, arm):
    backwards = Arm(task.model_copy(update={"joints": task.joints[::-1]}))
    assert backwards.pose(Q[::-1]) == pytest.approx(arm.pose(Q))
    assert backwards.gravity(Q[::-1]) == pytest.approx(arm.gravity(Q)[::-1])
    assert backwards.limits.continuous.tolist() == arm.limits.continuous.tolist()[::-1]


def test_the_torso_carries_the_tool_and_the_original_stays(arm):
    raised = arm.at({"torso_lift_joint": arm.posture["torso_lift_joint"] + 0.05, "caster": 1.0})
    assert raised.path(Q) - arm.path(Q) == pytest.approx([0, 0, 0.05])


def test_a_point_on_the_table_comes_back_from_its_pixel_at_any_picture_size(arm):
    intrinsics, point = Intrinsics(960, 540, 530, 530, 479.5, 269.5), np.array([0.6, -0.2, 0.65])
    full = Scene(None, intrinsics).camera(arm)
    small = Scene(np.zeros((180, 320, 3), np.uint8), intrinsics).camera(arm)
    assert (full.project(point) + 0.5) / 3 == pytest.approx(small.project(point) + 0.5)
    assert small.on_plane(small.project(point), 0.65) == pytest.approx(point)


@pytest.mark.parametrize("carried", [0.03, 1.0])
def test_force_is_read_from_efforts_whether_or_not_they_hold_gravity(arm, carried):
    time, rng = np.linspace(0, 6, 301), np.random.default_rng(0)
    force = 8 * trapezoid(time, np.array([2.4, 2.8, 3.4, 3.7]))
    motions = []
    for _ in range(8):
        raised = np.array([0.3, -0.3, 0, 0, 0, 0, 0]) + rng.normal(0, 0.1, 7) * [
            1,
            0,
            1,
            0,
            1,
            1,
            1,
        ]
        q = Q + np.outer(1 - trapezoid(time, np.array([0.3, 2.2, 3.9, 5.7])), raised)
        effort = 0.4 + carried * arm.gravity(q) - arm.jacobian(q)[:, 2] * force[:, None]
        motions.append(Trajectory(time, q, effort + rng.normal(0, 0.02, q.shape)))
    assert EffortModel.fit(arm, motions).force(arm, motions[0]) == pytest.approx(force, abs=0.6)


@pytest.mark.parametrize("seed", range(10))
def test_a_press_is_found_through_noise(seed):
    rng, time = np.random.default_rng(seed), np.arange(0, 8, 0.02)
    events, force = (
        np.cumsum(rng.uniform([1, 0.2, 0.3, 0.2], [2, 1.2, 2.5, 0.6])),
        rng.uniform(4, 20),
    )
    press = find_press(time, force * trapezoid(time, events) + rng.normal(0, 0.3, len(time)))
    assert [press.touch, press.plateau, press.release, press.leave] == pytest.approx(
        events, abs=0.1
    )
    assert press.force == pytest.approx(force, abs=0.2)


def test_a_plateau_that_sags_is_still_a_plateau():
    time, events = np.arange(0, 8, 0.02), np.array([2.0, 2.8, 4.6, 4.9])
    press = find_press(time, np.interp(time, [2.8, 4.6], [6.2, 3.2]) * trapezoid(time, events))
    assert [press.plateau, press.release] == pytest.approx(events[1:3], abs=0.1)


@pytest.mark.parametrize("points", [7, 1000])
def test_a_steady_motion_stays_steady_at_a_finer_or_a_coarser_step(points):
    time = np.linspace(0, 2, points)
    even = Trajectory(time, np.outer(time, [1, -3]), np.ones((points, 2))).resampled(0.02)
    assert even.position[1:-1] == pytest.approx(np.outer(even.time, [1, -3])[1:-1])
    assert even.effort == pytest.approx(1)


def test_noise_is_no_press():
    time = np.arange(0, 8, 0.02)
    assert find_press(time, np.random.default_rng(0).normal(0, 1, len(time))) is None
