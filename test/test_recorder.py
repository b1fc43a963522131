import resource
from contextlib import contextmanager

import numpy as np
import pytest
from made_bags import EPOCH, PERIOD, SEEING, joint_state, made_recording, picture

from dab_lfd.demos import stream
from dab_lfd.demos.dataset import JOURNAL, DataSet
from dab_lfd.demos.journal import read_journal
from dab_lfd.demos.recorder import Recorder
from dab_lfd.errors import DataError, SpecError

SCENE = made_recording()


def look():
    return SCENE.picture, SCENE.camera_info


class Robot:
    """Feeds a recorder, on a clock that moves only with the messages."""

    def __init__(self, recorder):
        self.recorder, self.now = recorder, EPOCH

    def move(self, count=30, effort=(1, 2)):
        for _ in range(count):
            self.now += PERIOD
            angle = np.sin((self.now - EPOCH) / 1e9)
            self.recorder.hear(joint_state(self.now, "ab", [angle, 0], effort).data)
        self.recorder.tick()

    def begin(self):
        self.move(5)
        self.recorder.start(look)
        self.move()

    def record(self):
        self.begin()
        return self.recorder.stop()

    def crash(self):
        """Leave the files as `kill -9` would, and come back as a new recorder."""
        self.recorder._lock.release()
        self.recorder = Recorder(self.recorder.dataset.path, None)
        return self.recorder.recover()


@pytest.fixture
def robot(tmp_path, monkeypatch):
    robot = Robot(Recorder(tmp_path / "demos", SEEING))
    monkeypatch.setattr(stream.JointStream, "now", lambda _: robot.now)
    return robot


@contextmanager
def full_disk(room):
    """The system itself refuses to let any file grow beyond `room` bytes."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_take_is_stored_with_its_word_and_reported_with_its_rate(robot):
    robot.recorder.set_word("Gentle")
    report = robot.record()
    assert 'take_0001 as "soft": 0.3 s, 30 joint states at 100 Hz, largest gap 10 ms' in report
    assert 'soft 1, hard 0, left 0, right 0. Try "hard" next' in report
    [take] = robot.recorder.dataset
    assert take.words == ("soft",)
    np.testing.assert_array_equal(take.scene.image, picture())


def test_a_word_may_come_during_or_after_its_take(robot):
    robot.begin()
    robot.recorder.set_word("hard")
    robot.recorder.stop()
    robot.record()
    robot.recorder.set_word("left", last_take=True)
    with pytest.raises(SpecError, match="purple"):
        robot.recorder.set_word("purple")
    robot.record()
    assert [take.words for take in robot.recorder.dataset] == [("hard",), ("left",), ("hard",)]


def test_discarding_can_be_undone(robot):
    recorder = robot.recorder
    robot.record()
    robot.begin()
    assert "set aside as discarded" in recorder.discard()
    assert "Dropped take_0001" in recorder.discard()
    assert len(recorder.dataset) == 0
    recorder.restore()
    recorder.restore()
    assert (len(list(recorder.dataset)), recorder.dataset.dropped) == (2, [])


def test_commands_out_of_turn_are_refused_and_harm_no_take(robot):
    for command in (robot.recorder.stop, robot.recorder.discard, robot.recorder.restore):
        with pytest.raises(DataError):
            command()
    robot.begin()
    with pytest.raises(DataError, match="A take is running"):
        robot.recorder.start(look)
    assert "30 joint states" in robot.recorder.stop()


@pytest.mark.parametrize(
    ("count", "effort", "cause"),
    [
        (0, (1, 1), "No joint states are coming on /joint_states"),
        (9, (1, np.nan), "effort on /joint_states is empty or NaN for b"),
        (9, (0, 0), "stays zero while the arm moves"),
    ],
)
def test_no_take_starts_without_usable_joint_states(robot, count, effort, cause):
    robot.move(count, effort)
    with pytest.raises(DataError, match=cause):
        robot.recorder.start(look)


def test_a_head_that_spoke_before_the_take_is_in_it(robot):
    robot.recorder.hear(joint_state(EPOCH, ["head"], [0.7]).data)
    robot.move(300)
    robot.record()
    [take] = robot.recorder.dataset
    assert (take.scene.posture, len(take.motion.time)) == ({"head": 0.7}, 30)


def test_a_take_whose_robot_fell_silent_is_set_aside(robot):
    robot.begin()
    robot.now += 3 * 10**9
    with pytest.raises(DataError, match=r"No joint states.*set aside as unfinished"):
        robot.recorder.stop()
    assert (robot.recorder.dataset.names, robot.recorder.recording) == ([], False)


def test_a_forgotten_take_ends_at_the_limit(robot):
    robot.begin()
    robot.now += 599 * 10**9
    with pytest.raises(DataError, match=r"Nobody stopped.*set aside as unfinished"):
        robot.recorder.tick()


def test_after_a_crash_the_unfinished_take_is_named_and_recording_resumes(robot):
    robot.recorder.set_word("soft")
    robot.record()
    robot.begin()
    robot.recorder.set_word("left")
    assert "set aside as unfinished" in robot.crash()
    assert robot.recorder.counts["soft"] == 1
    robot.record()
    robot.recorder.restore()
    takes = [(take.words, len(take.motion.time)) for take in robot.recorder.dataset]
    assert takes == [(("soft",), 30), ((), 30), (("left",), 30)]


def test_a_crash_just_after_storing_does_not_store_the_take_twice(robot):
    robot.begin()
    journal = robot.recorder.dataset.path / JOURNAL
    content = journal.read_bytes()
    robot.recorder.stop()
    journal.write_bytes(content)
    assert (robot.crash(), robot.recorder.dataset.dropped) == ("", [])


def test_a_journal_cut_anywhere_gives_a_usable_beginning(robot, tmp_path):
    robot.begin()
    content = (robot.recorder.dataset.path / JOURNAL).read_bytes()
    lengths = []
    for size in [*range(0, len(content), 23), len(content)]:
        (tmp_path / "cut").write_bytes(content[:size])
        recording = read_journal(tmp_path / "cut")
        lengths.append(len(recording.take("", (), SEEING).motion.time) if recording else 0)
    assert lengths == sorted(lengths)
    assert set(lengths) == {0, *range(2, 31)}


def test_a_full_disk_loses_no_take(robot):
    recorder = robot.recorder
    recorder.set_word("soft")
    robot.record()
    robot.begin()
    with full_disk(room=1000):
        with pytest.raises(DataError, match="goes on in memory"):
            robot.move()
        robot.move()
        with pytest.raises(DataError, match=r"Make room.*stop it again"):
            recorder.stop()
        assert len(list(recorder.dataset)) == 1
    recorder.set_word("hard")
    robot.now += 60 * 10**9
    assert 'as "soft": 0.9 s, 90 joint states' in recorder.stop()
    assert not list(recorder.dataset.path.glob("*.scratch"))


def test_ending_on_a_full_disk_leaves_the_journal_for_the_next_recorder(robot):
    robot.begin()
    with full_disk(room=1000), pytest.raises(DataError, match=JOURNAL):
        robot.recorder.close()
    assert "set aside as unfinished" in robot.crash()


def test_simulated_and_real_takes_never_mix(robot):
    robot.record()
    robot.recorder.close()
    with pytest.raises(DataError, match="another robot or simulation"):
        Recorder(robot.recorder.dataset.path, None, simulated=True)
    assert DataSet.open(robot.recorder.dataset.path).origin == {}
