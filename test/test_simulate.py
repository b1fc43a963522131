"""The scripted teacher, and the data sets that it makes."""

from collections import Counter

import numpy as np
import pytest

from dab_lfd.demos.dataset import DataSet
from dab_lfd.errors import TaskError
from dab_lfd.sim.demonstrator import draw_intent
from dab_lfd.sim.lab import Lab
from dab_lfd.sim.simulate import CONTROL_RATE, demonstrate, simulate
from dab_lfd.sim.world import World
from dab_lfd.task import Task

LAB = Lab.load()
TOLERANCE = {"sideways": 0.01, "forward": 0.01, "force": 1.5, "hold": 0.3, "rise": 0.15}


@pytest.mark.parametrize("word", LAB.factor_of)
def test_a_word_fixes_one_end_of_its_factor_and_leaves_the_others_their_whole_range(word):
    rng = np.random.default_rng(0)
    intents = [draw_intent(LAB, word, rng) for _ in range(300)]
    for name, factor in LAB.factors.items():
        shares = np.interp([intent[name] for intent in intents], factor.range, [0, 1])
        ends = {factor.words[0]: (0, 0.4), factor.words[1]: (0.6, 1)}.get(word, (0, 1))
        assert (shares.min(), shares.max()) == pytest.approx(ends, abs=0.04)
    assert min(np.hypot(i["sideways"], i["forward"]) for i in intents) > 0.065


@pytest.mark.parametrize(
    ("task_name", "lab_name"), [("pr2_dab", "main"), ("pr2_dab", "second"), ("panda_dab", "panda")]
)
def test_the_true_contact_is_what_the_teacher_meant(task_name, lab_name):
    lab, rng = Lab.load(lab_name).but(picture=(160, 90)), np.random.default_rng(1)
    with World(lab, Task.load(task_name), CONTROL_RATE) as world:
        for word in ("left", "soft", "quick"):
            shown = demonstrate(world, word, rng)
            for name, tolerance in TOLERANCE.items():
                assert shown.measured[name] == pytest.approx(shown.intent[name], abs=tolerance)
            position, limits = shown.take.motion.position, world.arm.limits
            assert (limits.lower < position).all() and (position < limits.upper).all()


def test_the_words_are_balanced_and_every_picture_shows_the_cube(demos, task):
    takes = list(DataSet.open(demos))
    assert Counter(take.words for take in takes) == {(word,): 8 for word in task.group_of}
    for take in takes:
        red, green = take.scene.image[..., 0], take.scene.image[..., 1]
        assert (red // 3 > green).sum() > 500


def test_a_take_depends_only_on_the_seed_and_its_number(demos, tmp_path):
    simulate(tmp_path / "same", 1)
    same, other = simulate(tmp_path / "same", 1), simulate(tmp_path / "other", 1, seed=1)
    assert same.names == ["take_0001", "take_0002"]
    ours, pooled = same.read("take_0002"), DataSet.open(demos).read("take_0002")
    assert np.array_equal(ours.motion.effort, pooled.motion.effort)
    assert np.array_equal(ours.scene.image, pooled.scene.image)
    assert other.read("take_0001").motion.duration != same.read("take_0001").motion.duration


def test_a_lab_that_cannot_work_is_refused_and_leaves_no_folder(task, tmp_path):
    with pytest.raises(TaskError, match="within the arm's reach"):
        simulate(tmp_path / "demos", 5, lab=LAB.but(landmark_area=[[1.0, 0], [1.1, 0]], pace=3))
    unknown = task.model_copy(update={"groups": {"mood": ("merry", "grim")}})
    with pytest.raises(TaskError, match="does not know merry, grim"):
        simulate(tmp_path / "demos", 5, task=unknown)
    assert not (tmp_path / "demos").exists()
