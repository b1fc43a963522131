"""The default model, on sketched takes: five of each word, the fewest that we call enough."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from sketches import ARM, OFFSET, RANGES, TABLE, TASK, Studio, measure, obeys, somewhere, turned

from dab_lfd.errors import DabError, DataError, SceneError, SpecError
from dab_lfd.learning.findings import warnings
from dab_lfd.learning.reduction import reduce
from dab_lfd.learning.setting import Setting
from dab_lfd.skill import Skill
from dab_lfd.task import Task, Topics

STUDIO = Studio()
LANDMARK = np.array([0.56, -0.2])
PICTURE = STUDIO.picture(np.random.default_rng(1), LANDMARK)
BLIND = TASK.model_copy(update={"topics": Topics()})


@pytest.fixture(scope="module")
def takes():
    return STUDIO.takes(50)


@pytest.fixture(scope="module")
def skill(takes):
    return Skill.fit(TASK, takes)


def factors(skill, spec, n=20):
    return [measure(dab, LANDMARK) for dab in skill.generate(spec, PICTURE, n, seed=0)]


def blind(takes):
    return [replace(take, scene=replace(take.scene, image=None)) for take in takes]


def edited(take, **changes):
    return replace(take, motion=replace(take.motion, **changes))


@pytest.mark.parametrize("seed", range(12))
def test_any_combination_of_words_is_obeyed_in_an_unseen_scene(skill, seed):
    rng = np.random.default_rng(seed)
    words = [rng.choice(group) for group in rng.permutation(list(TASK.groups.values()))]
    words, landmark = words[: 1 + seed % 5], somewhere(rng)
    for dab in skill.generate(", ".join(words), STUDIO.picture(rng, landmark), 10, seed):
        assert [word for word in words if not obeys(word, measure(dab, landmark))] == []


@pytest.mark.parametrize("degrees", [-35, 45])
def test_places_are_those_of_a_teacher_who_faces_another_way_than_the_robot(degrees):
    facing = np.radians(degrees)
    skill = Skill.fit(TASK, Studio(facing=facing).takes(100))
    for word in ("left", "right", "front", "behind"):
        assert all(obeys(word, turned(found, -facing)) for found in factors(skill, word, 50))


def test_samples_press_on_the_table_beside_the_landmark_and_never_below(skill):
    for found in factors(skill, "", 200):
        assert found["height"] == pytest.approx(TABLE - found["force"] / 3000, abs=0.002)
        assert np.hypot(found["forward"], found["sideways"]) > 0.05


def test_groups_that_a_spec_leaves_out_vary_over_their_range(skill):
    found = factors(skill, "soft", 200)
    for group in ("sideways", "forward", "hold", "rise"):
        assert np.ptp([f[group] for f in found]) > 0.75 * np.ptp(RANGES[group])


@pytest.mark.parametrize(("word", "sign"), [("soft", -1), ("left", 1), ("long", 1), ("quick", -1)])
def test_degrees_keep_their_order_and_their_word(skill, word, sign):
    group, means = TASK.group_of[word], []
    for degree in ("slightly", "", "very"):
        found = factors(skill, f"{degree} {word}")
        assert all(obeys(word, f) for f in found)
        means.append(sign * np.mean([f[group] for f in found]))
    assert means[0] < means[1] < means[2]


def test_a_sample_predicts_what_it_does_and_reports_the_residue(skill):
    for dab in skill.generate("", PICTURE, 10, seed=0):
        found = measure(dab, LANDMARK)
        assert dab.predicted["force"].value == pytest.approx(found["force"], abs=0.4)
        assert dab.predicted["hold"].value == pytest.approx(found["hold"], abs=0.3)
        left = dab.predicted["y from the landmark"]
        assert (left.value, left.unit) == (pytest.approx(100 * found["sideways"], abs=0.5), "cm")
        assert dab.effort[0] == pytest.approx(OFFSET, abs=0.2)


def test_a_seed_repeats_a_draw_also_after_saving(skill, tmp_path):
    skill.save(tmp_path / "model")
    again = Skill.load(tmp_path / "model").generate("hard", PICTURE, 3, seed=4)
    for first, second in zip(skill.generate("hard", PICTURE, 3, seed=4), again, strict=True):
        assert np.array_equal(first.position, second.position)
        assert np.array_equal(first.effort, second.effort)
    assert not np.allclose(again[0].position, again[1].position)


def test_sampling_does_not_load_torch(skill, tmp_path):
    skill.save(tmp_path / "model")
    code = (
        "import sys; from dab_lfd.skill import Skill; s = Skill.load(sys.argv[1]);"
        "s.generate('soft', s.takes[0].scene.image); sys.exit('torch' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, tmp_path / "model"], check=True, timeout=120)


def test_unseen_takes_are_described_by_their_words(skill):
    for take in STUDIO.takes(10, seed=5):
        (word,) = take.words
        assert skill.describe(take)[TASK.group_of[word]][word] > 0.5


def test_a_moved_head_and_torso_are_allowed_for(skill):
    posture = {name: at + 0.05 for name, at in ARM.posture.items()}
    picture = STUDIO.picture(np.random.default_rng(0), LANDMARK, posture)
    moved = skill.generate("left", picture, 5, seed=0, posture=posture)
    for dab, usual in zip(moved, factors(skill, "left", 5), strict=True):
        found = measure(dab, LANDMARK, ARM.at(posture))
        for name in ("sideways", "forward", "height"):
            assert found[name] == pytest.approx(usual[name], abs=0.004)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"image": None}, SceneError, "Give it a camera picture"),
        ({"image": PICTURE / 255}, SceneError, "uint8 RGB"),
        ({"image": PICTURE[..., 0]}, SceneError, "uint8 RGB"),
        ({"n": 0}, DabError, "1 to 10000"),
        ({"n": 10**9}, DabError, "1 to 10000"),
        ({"seed": -1}, DabError, "no seed"),
        ({"posture": {"head_pan_joint": np.nan}}, SceneError, "head_pan_joint"),
    ],
)
def test_a_wrong_argument_is_named(skill, arguments, error, message):
    with pytest.raises(error, match=message):
        skill.generate("soft", **{"image": PICTURE} | arguments)


def test_untidy_takes_are_reported_and_do_no_harm():
    takes = blind(STUDIO.takes(80, seed=2))
    takes[4] = replace(takes[4], words=("hard",))
    takes[0] = edited(takes[0], effort=np.tile(OFFSET, (len(takes[0].motion.time), 1)))
    takes = [
        replace(t, words=()) if t.words == ("slow",) and t is not takes[8] else t for t in takes
    ]
    turns = 2 * np.pi * np.array([0, 0, 0, 0, 1, 0, -2])
    takes = [edited(t, position=t.motion.position + i % 3 * turns) for i, t in enumerate(takes)]
    skill = Skill.fit(BLIND, takes)

    said = " ".join(warnings(skill.model))
    assert "no single, whole press was found: take0." in said
    assert "mislabelled in force: take4." in said
    assert "for lack of takes: slow." in said
    with pytest.raises(SpecError, match='too few takes of "slow"'):
        skill.generate("slow")
    for found in factors(skill, "hard, quick"):
        assert obeys("hard", found) and obeys("quick", found)
        assert found["height"] == pytest.approx(TABLE, abs=0.006)


def until_mid_hold(take):
    motion = take.motion
    load = np.linalg.norm(motion.effort - OFFSET, axis=1)
    end = int(np.median(np.flatnonzero(load > 0.8 * load.max())))
    return edited(take, **{name: values[:end] for name, values in vars(motion).items()})


def test_takes_that_were_cut_short_or_went_wrong_are_left_out_and_named(takes):
    takes = blind(takes)
    takes[0] = until_mid_hold(takes[0])
    takes[5] = edited(takes[5], effort=OFFSET + 4 * (takes[5].motion.effort - OFFSET))
    takes[7] = edited(takes[7], time=5 * takes[7].motion.time)
    skill = Skill.fit(BLIND, takes)
    cut, extreme = skill.model.notes
    assert cut.endswith("found: take0.") and extreme.endswith("word's: take5, take7.")
    for found in factors(skill, "", 200):
        assert found["force"] < 15 and found["hold"] < 2.5


def test_a_teacher_may_end_every_take_while_still_pressing(takes):
    skill = Skill.fit(BLIND, [until_mid_hold(take) for take in blind(takes)])
    assert skill.presses and not skill.model.notes
    for dab in skill.generate("hard", n=50, seed=0):
        assert obeys("hard", measure(dab, LANDMARK)) and dab.duration < 8


def test_efforts_whose_zero_drifts_between_takes_give_the_same_forces(takes):
    rng, setting = np.random.default_rng(0), Setting.fit(TASK, [reduce(t) for t in takes])
    for take in takes[:20]:
        drifted = edited(take, effort=take.motion.effort + rng.normal(0, 0.6, len(OFFSET)))
        force = measure(take.motion, LANDMARK)["force"]
        assert setting.load(reduce(drifted)).press.force == pytest.approx(force, abs=0.7)


def test_words_that_mean_nothing_are_reported_as_weak(takes):
    task = Task(**BLIND.model_dump() | {"groups": {"mood": ["glad", "sad"]}, "synonyms": {}})
    moods = np.random.default_rng(0).choice(["glad", "sad"], len(takes))
    labelled = [replace(t, words=(str(mood),)) for t, mood in zip(blind(takes), moods, strict=True)]
    assert "separate weakly" in " ".join(warnings(Skill.fit(task, labelled).model))


def test_groups_of_more_words_need_not_lie_along_one_line(takes):
    groups = {"force": ["faint", "medium", "heavy"], "time": ["tap", "rest", "lean"]}
    task = Task(**BLIND.model_dump() | {"groups": groups, "synonyms": {}})

    def words(found):
        slowly = "lean" if found["rise"] > 0.7 else "tap"
        force = groups["force"][np.digitize(found["force"], [6.5, 10.5])]
        return force, "rest" if found["hold"] > 1.2 and slowly == "tap" else slowly

    labelled = [replace(take, words=words(measure(take.motion, LANDMARK))) for take in blind(takes)]
    skill = Skill.fit(task, labelled)
    for wanted in zip(*groups.values(), strict=True):
        assert {words(found) for found in factors(skill, " ".join(wanted))} == {wanted}


def test_force_and_timing_are_learned_without_a_urdf(takes):
    skill = Skill.fit(BLIND.model_copy(update={"robot": None}), blind(takes))
    for words in (["soft", "long", "quick"], ["hard", "short", "slow"]):
        for dab in skill.generate(" ".join(words), n=20, seed=0):
            assert all(obeys(word, measure(dab, LANDMARK)) for word in words)


def test_no_sample_breaks_limits_that_the_takes_graze(takes):
    bent = np.quantile([take.motion.position[:, 3].min() for take in takes], 0.3)
    urdf = TASK.robot.urdf.replace('lower="-2.3213"', f'lower="{bent}"')
    urdf = urdf.replace('velocity="2.088"', 'velocity="0.2"').replace('effort="30"', 'effort="6"')
    robot = TASK.robot.model_copy(update={"urdf": urdf})
    skill = Skill.fit(BLIND.model_copy(update={"robot": robot}), blind(takes))
    limits = skill.model.setting.arm.limits
    assert (limits.lower[3], limits.speed[0], limits.effort[1]) == pytest.approx((bent, 0.2, 6))
    for dab in skill.generate("", n=200, seed=0):
        assert ((dab.position >= limits.lower) & (dab.position <= limits.upper)).all()
        assert (abs(np.diff(dab.position, axis=0)) <= limits.speed * dab.time[1]).all()
        assert (abs(dab.effort) <= limits.effort).all()


def test_what_cannot_be_trained_is_refused(takes):
    with pytest.raises(DataError, match="too few"):
        Skill.fit(TASK, takes[:2])
    with pytest.raises(DataError, match="All takes are the same"):
        Skill.fit(BLIND, blind(takes[:1] * 6))
    with pytest.raises(DabError, match="default, paper, vae"):
        Skill.fit(TASK, takes, preset="best")
    with pytest.raises(DabError, match='cannot use the device "abacus"'):
        Skill.fit(TASK, takes, device="abacus")
