"""The controller presses as asked, judged by the simulator's true contact."""

from dataclasses import replace

import numpy as np
import pytest
from workbench import edited, factors, step_for, step_until, workbench

from dab_lfd.control.feedback import Feedback
from dab_lfd.control.free_arm import FreeArm
from dab_lfd.evaluation.execution import Condition, execute, table
from dab_lfd.evaluation.rig import Link
from dab_lfd.robot.arm import Arm
from dab_lfd.skill import Skill


@pytest.fixture(scope="module")
def pr2():
    return workbench()


def assert_as_taught(run, taught, force=1.0, place=0.005):
    reached = factors(run)
    assert run.outcome.fault is None
    assert reached["force"] == pytest.approx(run.press.force, abs=force)
    assert run.force.max() < run.press.force + 3
    assert np.hypot(*(reached[k] - taught[k] for k in ("forward", "sideways"))) < place
    assert reached["rise"] == pytest.approx(taught["rise"], abs=0.25)
    assert reached["hold"] == pytest.approx(taught["hold"], abs=0.25)
    assert run.force[-1] == 0


@pytest.mark.parametrize(("word", "higher"), [("soft", -0.02), ("soft", 0.02), ("hard", 0.0)])
def test_presses_as_asked_wherever_the_table_is(pr2, word, higher):
    sample = pr2.samples[word]
    run = pr2.rig(table_height=pr2.lab.table_height + higher).run(sample)
    assert_as_taught(run, pr2.taught[word])
    assert run.time[-1] < sample.trajectory.duration + 5


def test_the_result_tells_what_was_reached(pr2):
    run = pr2.rig().run(pr2.samples["hard"])
    told, true = run.outcome.reached, factors(run)
    assert told.force == pytest.approx(true["force"], abs=1)
    assert told.place[:2] == pytest.approx([true["forward"], true["sideways"]], abs=0.001)
    assert (told.rise, told.hold) == pytest.approx((true["rise"], true["hold"]), abs=0.2)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_wrist_sensor_of_either_sign_makes_up_for_unknown_friction(pr2, sign):
    rig = pr2.rig(link=Link(0.01, sensor=True), joint_friction=0.5)
    sensed = rig.world.sensed_force
    rig.world.sensed_force = lambda: sign * sensed() + 4.0
    assert_as_taught(rig.run(pr2.samples["hard"]), pr2.taught["hard"], force=0.3)


@pytest.mark.parametrize(
    ("rate", "scale", "stiffness"),
    [(100, 0.5, 50_000), (100, 1.5, 1000), (100, 1.5, 50_000), (1000, 0.5, 1000)],
)
def test_stays_stable_on_an_arm_that_is_off_by_half(pr2, rate, scale, stiffness):
    flaws = {"mass_scale": scale, "damping_scale": scale, "joint_friction": 0.3 * scale}
    rig = pr2.rig(rate, Link(0.01), contact_stiffness=stiffness, **flaws)
    run = rig.run(pr2.samples["hard"])
    assert run.outcome.fault is None
    assert factors(run)["force"] == pytest.approx(run.press.force, abs=2)
    assert run.force.max() < run.press.force + 5
    step_for(rig, 0.5)
    assert np.abs(rig.world.state().velocity).max() < 0.05


def test_works_without_velocities_and_with_jittering_stamps(pr2):
    run = pr2.rig(200, Link(0.01, jitter=0.001, speeds=False)).run(pr2.samples["soft"])
    assert_as_taught(run, pr2.taught["soft"])


def test_a_nudge_during_the_search_is_not_taken_for_the_table(pr2):
    rig = pr2.rig()
    rig.supervisor.start(pr2.samples["hard"])
    step_until(rig, "search", then=0.5)
    push = rig.world.data.body(pr2.task.robot.tool_frame).xfrc_applied
    push[2] = 3.0
    step_until(rig, "press")
    push[2] = 0.0
    assert_as_taught(rig.finish(), pr2.taught["hard"])


def test_approaches_slowly_and_by_the_nearest_turn(pr2):
    sample, arm = pr2.samples["soft"], Arm(pr2.task)
    start = sample.trajectory.position[0] + [0.5, -0.15, 0, 0, 0, 0, 1.0]
    rig = pr2.rig(start=start + 6 * np.pi * arm.limits.continuous)
    rig.supervisor.start(sample)
    states = []
    while rig.supervisor.dab.phase == "approach":
        rig.step()
        states.append(rig.world.state())
    positions = np.array([state.position for state in states])
    assert np.ptp(positions, axis=0).max() < 1.1
    assert max(np.abs(state.velocity).max() for state in states) < 1.2
    assert np.linalg.norm(np.diff(arm.path(positions), axis=0), axis=1).max() * 100 < 0.35
    assert rig.finish().outcome.fault is None


def test_a_driver_that_wraps_continuous_joints_causes_no_jump(pr2):
    feedback, q = Feedback(Arm(pr2.task)), np.array([0, 0, 0, -1, 3.14, -1, 0])
    feedback.read(0.01, q, None, None)
    state = feedback.read(0.01, q * [1, 1, 1, 1, -1, 1, 1], np.zeros(7), None)
    assert not state.jumped
    assert 0 < state.speed[4] < 0.5


def test_a_skill_without_contact_follows_its_path_and_feels_for_nothing(pr2):
    sample = replace(pr2.samples["soft"], presses=False, efforts=None)
    sample = edited(sample, effort=0 * sample.trajectory.effort)
    rig = pr2.rig(200, table_height=0.4)
    run = rig.run(sample)
    path = rig.world.arm.path(sample.trajectory.position)
    assert (run.outcome.fault, run.outcome.reached) == (None, None)
    assert run.place[:, 2].min() == pytest.approx(path[:, 2].min(), abs=0.01)
    assert run.time[-1] < sample.trajectory.duration + 1.5


def test_a_cartesian_controller_is_led_to_the_table_and_the_force(pr2):
    rig = pr2.rig(200, task=pr2.but("control", output="pose"), table_height=0.63)
    assert_as_taught(rig.run(pr2.samples["hard"]), pr2.taught["hard"], force=2.0, place=0.01)


def test_positions_only_replay_the_sample_and_so_miss_a_lower_table(pr2):
    task, sample = pr2.but("control", output="position"), pr2.samples["hard"]
    assert_as_taught(pr2.rig(200, task=task).run(sample), pr2.taught["hard"], force=2.5)
    assert pr2.rig(200, task=task, table_height=0.63).run(sample).force.max() == 0


def test_a_panda_presses_with_no_change_of_code():
    panda = workbench("panda_dab")
    run = panda.rig(200, table_height=panda.lab.table_height + 0.02).run(panda.samples["hard"])
    assert_as_taught(run, panda.taught["hard"])


def test_gravity_in_the_efforts_is_not_replayed_to_a_robot_that_carries_itself():
    panda = workbench("panda_dab")
    sample, arm = panda.samples["hard"], Arm(panda.but("robot", compensates_gravity=True))
    q = sample.trajectory.position[0]
    free = FreeArm(arm, sample.efforts, q)
    assert np.abs(free.residue(q)).max() > 10
    assert np.abs(free.residue(q) + free.unreported(q)).max() < 1.5


def test_evaluation_executes_a_model_and_counts_a_stopped_dab_as_a_miss(model):
    conditions = [Condition("as taught", rate=100), Condition("no table", table=-0.1, rate=100)]
    taught, missing = execute(Skill.load(model), 2, conditions=conditions)
    assert (taught.one_word, taught.faults) == (1, ())
    assert taught.force_p95 < 1 and taught.place_p95 < 0.005 and taught.impact < 3
    assert (missing.one_word, missing.all_words, missing.force_p95) == (0, 0, None)
    assert table([missing]).rows[0][-1] == "2 of 2"
