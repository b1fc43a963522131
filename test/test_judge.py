"""The judge against the simulator's true contact, which it never sees."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from dab_lfd.evaluation.exam import PLACE_AXES
from dab_lfd.evaluation.judge import Judge
from dab_lfd.robot.trajectory import Trajectory
from dab_lfd.sim.lab import Lab
from dab_lfd.sim.simulate import CONTROL_RATE, demonstrate
from dab_lfd.sim.world import World
from dab_lfd.task import Task


@pytest.fixture(scope="module", params=["pr2_dab", "panda_dab"])
def taught(request):
    """A take of each word, by an arm on springs or one that carries its own weight."""
    task = Task.load(request.param)
    lab = Lab.of(task).but(picture=(32, 18))
    with World(lab, task, CONTROL_RATE) as world:
        rng = np.random.default_rng(0)
        shown = [demonstrate(world, word, rng) for word in task.group_of]
    return lab, Judge(task, [each.take for each in shown], presses=True), shown


def test_the_judge_reads_the_true_contact_from_the_joints(taught):
    lab, judge, shown = taught
    errors, misread = [], 0
    for each in shown:
        (reading,) = judge.read([each.take.motion], each.take.scene.posture)
        read = {name: reading.values[name][0] for name in lab.factors}
        for name, axis in PLACE_AXES.items():
            read[name] -= each.landmark[axis]
        errors.append(
            [abs(read[n] - each.measured[n]) / np.ptp(lab.factors[n].range) for n in read]
        )
        misread += not lab.obeys(each.take.words[0], read)
        sunk = each.force.max() / lab.contact_stiffness
        assert reading.lowest == pytest.approx(lab.table_height - sunk, abs=0.001)
    # As shares of each factor's range, of which the gap between its words takes 0.2.
    assert np.median(errors, axis=0).max() < 0.05
    assert np.max(errors) < 0.2
    # The Panda's friction hides much of a 3 N press, and the rise of one such take is misread.
    assert misread <= (0 if judge.arm.task.robot.compensates_gravity else 1)


def test_a_motion_that_pulls_has_no_press(taught):
    _, judge, shown = taught
    motion, posture = shown[0].take.motion, shown[0].take.scene.posture
    upwards = 30 * judge.arm.at(posture).jacobian(motion.position)[:, 2]
    (reading,) = judge.read([replace(motion, effort=motion.effort + upwards)], posture)
    assert "force" not in reading.values


def test_pauses_do_not_change_a_path():
    judge = Judge(Task(joints=("a",), groups={"way": ("up", "down")}), [], presses=False)
    way = np.linspace(0, 1, 50)[:, None] ** 2
    late = np.pad(way, [(70, 30), (0, 0)], mode="edge")
    first, second = judge.read([Trajectory(np.arange(len(q)), q, 0 * q) for q in (way, late)], {})
    assert np.allclose(first.values["path"], second.values["path"])


def test_the_judge_imports_none_of_the_models_code():
    code = "import sys, dab_lfd.evaluation.judge; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "dab_lfd.robot.arm" in loaded
    forbidden = ("dab_lfd.learning", "dab_lfd.robot.efforts", "dab_lfd.robot.press", "mujoco")
    assert not [name for name in loaded if name.startswith(forbidden)]
