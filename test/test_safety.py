"""Each fault is refused before any motion, or ends with the force off and the reason given."""

import re
from dataclasses import replace

import numpy as np
import pytest
from workbench import edited, step_for, step_until, workbench

from dab_lfd.control.plan import Plan
from dab_lfd.control.supervisor import Supervisor
from dab_lfd.errors import SafetyError
from dab_lfd.evaluation.rig import Link
from dab_lfd.robot.arm import Arm


@pytest.fixture(scope="module")
def pr2():
    return workbench()


def started(bench, phase, then=0.0, **options):
    rig = bench.rig(**options)
    rig.supervisor.start(bench.samples["hard"])
    step_until(rig, phase, then)
    return rig


def assert_ends_safely(rig, reason):
    run = rig.finish()
    assert reason in run.outcome.fault
    step_for(rig, 0.5)
    assert rig.world.contact().force == 0
    assert np.abs(rig.world.state().velocity).max() < 0.05
    return run


def push(rig, force):
    rig.world.data.body(rig.world.task.robot.tool_frame).xfrc_applied[:3] = force


def put(array, index, value):
    array = array.copy()
    array[index] = value
    return array


@pytest.mark.parametrize(
    ("field", "change", "cause"),
    [
        ("position", lambda a: put(a, (9, 2), np.nan), "positions that are not finite"),
        ("effort", lambda a: put(a, (9, 2), np.inf), "efforts that are not finite"),
        ("position", lambda a: a[:, :6], "one position for each of 7 joints"),
        ("time", lambda a: put(a, 9, a[8]), "times that do not increase"),
        ("time", lambda a: put(a, 9, np.nan), "times that do not increase"),
        ("time", lambda a: a * 100, "the limit is 120 s"),
        ("position", lambda a: put(a, np.s_[:, 3], 0.1), "position of r_elbow_flex_joint"),
        ("position", lambda a: put(a, (9, 0), a[9, 0] + 0.2), "speed of r_shoulder_pan_joint"),
        ("effort", lambda a: put(a, (9, 5), 11.0), "effort of r_wrist_flex_joint"),
    ],
)
def test_a_bad_trajectory_is_refused_before_any_command(pr2, field, change, cause):
    rig, sample = pr2.rig(), pr2.samples["hard"]
    with pytest.raises(SafetyError, match=cause):
        rig.supervisor.start(edited(sample, **{field: change(getattr(sample.trajectory, field))}))
    step_for(rig, 0.1)
    assert rig.world.resting


@pytest.mark.parametrize(
    "limit", [{"force": 5.0}, {"tool_speed": 0.05}, {"workspace": ((0, -1, 0.7), (1, 1, 2))}]
)
def test_a_trajectory_past_the_tasks_limits_is_refused(pr2, limit):
    with pytest.raises(SafetyError, match=f"limits.{next(iter(limit))}"):
        pr2.rig(task=pr2.but("limits", **limit)).supervisor.start(pr2.samples["hard"])


def test_a_sample_that_should_press_and_does_not_is_refused(pr2):
    sample, arm = pr2.samples["hard"], Arm(pr2.task)
    limp = edited(sample, effort=sample.efforts.free(arm, sample.trajectory))
    with pytest.raises(SafetyError, match="no clear press"):
        Plan(arm, limp, sample.trajectory.position[0])


def test_a_sample_that_ends_on_the_surface_is_refused(pr2):
    sample, arm = pr2.samples["hard"], Arm(pr2.task)
    motion = sample.trajectory
    end = np.flatnonzero(sample.efforts.force(arm, motion) > 10)[-1] - 10
    cut = edited(sample, **{name: array[:end] for name, array in vars(motion).items()})
    with pytest.raises(SafetyError, match="no clear press that ends"):
        Plan(arm, cut, motion.position[0])


def test_whatever_is_done_to_a_sample_it_is_refused_or_planned_within_limits(pr2):
    rng, arm, sample = np.random.default_rng(0), Arm(pr2.task), pr2.samples["soft"]
    motion, planned = sample.trajectory, 0
    for _ in range(60):
        first, last = np.sort(rng.choice(len(motion.time) + 1, 2, replace=False))
        mangled = edited(
            sample,
            time=motion.time[first:last] * rng.uniform(0.3, 3),
            position=motion.position[first:last] + rng.normal(0, 0.1, 7),
            effort=motion.effort[first:last] * rng.uniform(-1, 4),
        )
        try:
            plan = Plan(arm, mangled, motion.position[0])
        except SafetyError:
            continue
        planned += 1
        for time in np.linspace(0, plan.duration, 20):
            q = plan.position(time, plan.clear_height(time))
            assert (arm.limits.lower <= q).all() and (q <= arm.limits.upper).all()
    assert planned > 5


def test_an_approach_that_would_dip_to_the_table_is_refused(pr2):
    sample = pr2.samples["hard"]
    start = np.array([-0.7, 0.3, -3.6, -1.8, -0.2, -1.7, 0.9])  # The upper arm is rolled over.
    with pytest.raises(SafetyError, match="first pose"):
        Plan(Arm(pr2.but("limits", workspace=None)), sample, start)


def test_a_urdf_without_inertias_is_refused(pr2):
    rig = pr2.rig()
    urdf = re.sub("<inertial>.*?</inertial>", "", pr2.task.robot.urdf, flags=re.DOTALL)
    supervisor = Supervisor(Arm(pr2.but("robot", urdf=urdf)))
    supervisor.feedback.read(0.01, rig.world.state().position, None, None)
    with pytest.raises(SafetyError, match="inertial"):
        supervisor.start(pr2.samples["hard"])


def test_a_sample_is_refused_once_the_torso_has_moved_but_not_the_head(pr2):
    rig = pr2.rig()
    sample = replace(pr2.samples["hard"], posture=rig.world.arm.posture)
    rig.supervisor.stand({"torso_lift_joint": 0.21})
    with pytest.raises(SafetyError, match="10 mm since the picture"):
        rig.supervisor.start(sample)
    rig.supervisor.stand({"torso_lift_joint": 0.2, "head_pan_joint": 1.0})
    rig.supervisor.start(sample)
    step_until(rig, "reach")
    rig.supervisor.stand({"torso_lift_joint": 0.19})
    assert_ends_safely(rig, "10 mm since the picture")


def test_a_second_dab_and_a_teacher_must_wait_for_the_first(pr2):
    rig = started(pr2, "search")
    with pytest.raises(SafetyError, match="a dab is running"):
        rig.supervisor.start(pr2.samples["soft"])
    rig.supervisor.follow(rig.supervisor.feedback.state.pose)
    assert rig.finish().outcome.reached.force > 10


def test_a_stop_ramps_the_force_off_and_retreats(pr2):
    rig = started(pr2, "press", then=1.2)
    rig.supervisor.stop("Asked.")
    run = assert_ends_safely(rig, "Asked.")
    assert run.force[0] > 8
    assert 0.05 < run.time[np.argmax(run.force == 0)] < 0.5
    assert run.force.max() < run.force[0] + 1
    assert run.place[-1, 2] > pr2.lab.table_height + 0.01


def test_too_much_force_stops_a_dab_however_slowly_it_comes(pr2):
    task = pr2.but("limits", force=18.0, collision_force=1000.0)
    assert_ends_safely(started(pr2, "reach", task=task, table_height=0.74), "past limits.force")


def test_a_sensor_that_reads_far_more_than_was_asked_stops_a_press(pr2):
    rig = started(pr2, "press", then=1.2, link=Link(0.01, sensor=True))
    sensed = rig.world.sensed_force
    rig.world.sensed_force = lambda: 2.1 * sensed()
    assert_ends_safely(rig, "N was asked")


def test_replayed_positions_stop_on_a_table_that_is_too_high(pr2):
    rig = pr2.rig(200, task=pr2.but("control", output="position"), table_height=0.67)
    rig.supervisor.start(pr2.samples["hard"])
    assert assert_ends_safely(rig, "N").force.max() < 40


def test_contact_in_free_space_stops_the_dab_and_backs_away(pr2):
    rig = started(pr2, "reach", table_height=pr2.lab.table_height + 0.07)
    assert assert_ends_safely(rig, "Contact in free space").force.max() < 30


def test_a_missing_table_is_not_searched_for_beyond_the_range(pr2):
    run = assert_ends_safely(started(pr2, "search", table_height=0.5), "No surface within 30 mm")
    assert run.place[:, 2].min() > pr2.lab.table_height - 0.045


def test_a_table_that_gives_way_is_not_chased(pr2):
    rig = started(pr2, "press", then=1.2)
    rig.world.model.geom("surface").pos[2] -= 0.3
    run = assert_ends_safely(rig, "gave way")
    assert run.place[:, 2].min() > pr2.lab.table_height - 0.07


def test_a_joint_that_does_not_follow_is_a_tracking_error(pr2):
    task = pr2.but("limits", collision_force=1000.0, force=1000.0)
    rig = started(pr2, "reach", task=task)
    rig.world.model.dof_frictionloss[:] = 100
    assert_ends_safely(rig, "Tracking error")


def test_joint_states_that_jump_stop_the_dab_where_the_arm_now_is(pr2):
    rig = started(pr2, "reach", then=0.3)
    rig.world.data.qpos[0] += 0.4
    there = rig.world.state().position
    assert_ends_safely(rig, "jumped")
    assert rig.world.state().position == pytest.approx(there, abs=0.1)


@pytest.mark.parametrize("name", ["pr2_dab", "panda_dab"])
def test_without_feedback_the_last_command_is_a_resting_torque(name):
    bench = workbench(name)
    rig = started(bench, "press", then=1.2, rate=200)
    supervisor, arm = rig.supervisor, rig.world.arm
    fading, last, after = (supervisor.starve(overdue, "Stale.") for overdue in (0.05, 0.2, 0.3))
    rest = arm.gravity(supervisor.feedback.state.q) * (name == "panda_dab")
    assert last.torque == pytest.approx(rest)
    assert 0 < np.abs(fading.torque - rest).max() < 6
    assert after is None
    assert supervisor.outcome.fault == "Stale."
    for _ in range(100):
        rig.world.step(last.torque)
    step_for(rig, 1.0)
    assert supervisor.dab is None
    assert rig.world.contact().force < 3


def test_a_holding_arm_gives_way_and_does_not_spring_back(pr2):
    rig = started(pr2, "reach")
    rig.supervisor.stop("Asked.")
    before = rig.finish().place[-1]
    push(rig, [0, 40, 0])
    step_for(rig, 0.7)
    push(rig, 0)
    step_for(rig, 1.0)
    assert rig.world.contact().place[1] > before[1] + 0.04


def test_a_teachers_target_is_followed_only_while_it_is_near_and_fresh(pr2):
    rig = pr2.rig(200)
    start = rig.supervisor.feedback.state.pose
    far, near = start.copy(), start.copy()
    far[2, 3], near[2, 3] = start[2, 3] + 0.3, start[2, 3] + 0.03
    rig.supervisor.follow(far)
    step_for(rig, 0.1)
    assert rig.world.resting
    for _ in range(100):
        rig.supervisor.follow(near)
        rig.step()
    with pytest.raises(SafetyError, match="teacher"):
        rig.supervisor.start(pr2.samples["hard"])
    step_for(rig, 1.0)
    assert rig.world.contact().place == pytest.approx(near[:3, 3], abs=0.012)
    rig.supervisor.start(pr2.samples["hard"])
