import struct

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_bags import BLIND, EPOCH, PERIOD, joint_state, joint_states

from dab_lfd.demos import messages
from dab_lfd.demos.joint_states import read_batches
from dab_lfd.demos.motion import read_motion
from dab_lfd.errors import DataError

TIME = np.arange(40) / 100


@st.composite
def any_joint_state(draw):
    names = draw(st.lists(st.text("abé", max_size=5), max_size=3))
    values = st.lists(st.floats(-9, 9), min_size=len(names), max_size=len(names))
    position, velocity, effort = (np.array(draw(values | st.just([])), float) for _ in range(3))
    header = messages.header(draw(st.integers(0, 2 * 10**18)), draw(st.text("f", max_size=5)))
    message = messages.build(
        messages.JOINT_STATE,
        header=header,
        name=names,
        position=position,
        velocity=velocity,
        effort=effort,
    )
    data = messages.typestore().serialize_cdr(
        message, messages.JOINT_STATE, little_endian=draw(st.booleans())
    )
    return message, messages.Message(messages.JOINT_STATE, 0, bytes(data))


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(any_joint_state(), max_size=6))
def test_viewing_messages_as_arrays_gives_what_was_serialised(pairs):
    pairs = pairs * 2
    batches = read_batches([packed for _, packed in pairs])
    assert sorted(i for batch in batches for i in batch.index) == list(range(len(pairs)))
    for batch in batches:
        for row, index in enumerate(batch.index):
            sent, none = pairs[index][0], np.full(len(batch.names), np.nan)
            assert batch.names == tuple(sent.name)
            assert batch.stamp[row] == sent.header.stamp.sec * 10**9 + sent.header.stamp.nanosec
            for got, values in ((batch.position, sent.position), (batch.effort, sent.effort)):
                np.testing.assert_array_equal(got[row], values if len(values) else none)


def test_a_message_with_speeds_is_not_mistaken_for_an_equally_long_one_with_efforts():
    efforts = joint_state(EPOCH, "ab", [0, 0], effort=[1, 2])
    speeds = joint_state(EPOCH, "ab", [0, 0], effort=[], velocity=[3, 4])
    padded = speeds._replace(data=speeds.data.ljust(len(efforts.data), b"\0"))
    assert np.isnan(read_batches([efforts, padded])[1].effort).all()


@pytest.mark.parametrize("damage", [lambda d: d[:-9], lambda d: d[:20] + struct.pack("I", 2**31)])
def test_a_damaged_message_is_refused(damage):
    first, *rest = joint_states()
    with pytest.raises(DataError, match="damaged"):
        read_motion([*rest, first._replace(data=damage(first.data))], BLIND)


def test_joints_are_matched_by_name_in_every_message():
    rng, states = np.random.default_rng(0), []
    for i, t in enumerate(TIME):
        values = {"a": t, "b": 1.0, "head": 0.3 + t}
        names = list(rng.permutation(list(values)))
        row = [values[name] for name in names]
        states.append(joint_state(EPOCH + i * PERIOD, names, row, np.multiply(row, 2)))
    motion, posture = read_motion(states, BLIND)
    np.testing.assert_allclose(motion.position, np.column_stack([TIME, np.ones(40)]))
    np.testing.assert_allclose(motion.effort, 2 * motion.position)
    assert posture == {"head": 0.3}


def test_joints_may_be_split_over_publishers_of_different_rates():
    states = [joint_state(EPOCH + i * PERIOD, "a", [i]) for i in range(3)]
    states += [joint_state(EPOCH + i * PERIOD, "b", [i / 2]) for i in (0, 2)]
    states.append(joint_state(0, ["head"], [0.5], effort=[], received=EPOCH + PERIOD))
    motion, posture = read_motion(sorted(states, key=lambda m: m.received), BLIND)
    assert motion.position.tolist() == [[0, 0], [1, 0.5], [2, 1]]
    assert posture == {"head": 0.5}


def test_real_stamps_are_kept_though_messages_come_late_twice_or_out_of_order():
    stamps = [0, 11, 30, 19, 30, 75, 80]
    states = [
        joint_state(EPOCH + ms * 10**6, "ab", [ms / 100, 0], received=EPOCH + 10**10 + i)
        for i, ms in enumerate(stamps)
    ]
    motion, _ = read_motion(states, BLIND)
    np.testing.assert_allclose(motion.time, [0, 0.011, 0.019, 0.03, 0.075, 0.08])
    np.testing.assert_allclose(motion.position[:, 0], 10 * motion.time)


@pytest.mark.parametrize(
    "stamp",
    [
        lambda i: 0,
        lambda i: EPOCH,
        lambda i: EPOCH + i // 30 * 10**9,
        lambda i: 0 if i == 7 else EPOCH + i * PERIOD,
        lambda i: EPOCH + i * PERIOD - (i > 20) * 3600 * 10**9,
    ],
    ids=["zero", "stuck", "whole seconds", "one zero", "clock set back"],
)
def test_times_of_arrival_stand_in_for_useless_stamps(stamp):
    states = [joint_state(stamp(i), "ab", [0, 0], received=EPOCH + i * PERIOD) for i in range(40)]
    np.testing.assert_allclose(read_motion(states, BLIND)[0].time, TIME)


def test_a_simulated_clock_may_start_at_zero_and_run_slowly():
    states = [joint_state(i * PERIOD, "ab", [0, 0], received=3 * i * PERIOD) for i in range(40)]
    np.testing.assert_allclose(read_motion(states, BLIND)[0].time, TIME)


def test_a_joint_that_wraps_within_a_take_does_not_jump():
    angle = 3.0 + TIME
    wrapped = (angle + np.pi) % (2 * np.pi) - np.pi
    states = [joint_state(EPOCH + i * PERIOD, "ab", [q, -12.1]) for i, q in enumerate(wrapped)]
    position = read_motion(states, BLIND)[0].position
    np.testing.assert_allclose(position, np.column_stack([angle, np.full(40, -12.1)]))


def test_currents_become_torques():
    task = BLIND.model_copy(update={"effort": "current", "torque_constants": (2.0, -0.5)})
    assert read_motion(joint_states(), task)[0].effort[0].tolist() == [2.0, -0.5]


@pytest.mark.parametrize(("effort", "named"), [([], "for a, b"), ([1, np.nan], "for b")])
def test_missing_efforts_are_named_unless_the_task_has_none(effort, named):
    states = [joint_state(EPOCH + i * PERIOD, "ab", [0, 0], effort) for i in range(5)]
    with pytest.raises(DataError, match=f"empty or NaN {named}.*effort: none"):
        read_motion(states, BLIND)
    assert not read_motion(states, BLIND.model_copy(update={"effort": "none"}))[0].effort.any()


def test_a_stray_nan_is_bridged():
    states = joint_states()
    states[5] = joint_state(EPOCH + 5 * PERIOD, "ab", [np.nan, 1], [np.nan, np.inf])
    motion, _ = read_motion(states, BLIND)
    np.testing.assert_allclose(motion.position[:, 0], TIME)
    assert (motion.effort == 1).all()


@pytest.mark.parametrize(
    ("states", "cause"),
    [
        ([joint_state(EPOCH, ["a", "elbow"], [0, 0])], "no position for b. It names: a, elbow"),
        (joint_states(1), "only one instant"),
        (joint_states(2) + joint_states(2, EPOCH + 700 * 10**9), "700 s.*at most 600"),
    ],
)
def test_what_is_no_take_is_refused_with_its_cause(states, cause):
    with pytest.raises(DataError, match=cause):
        read_motion(states, BLIND)
