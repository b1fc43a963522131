import signal
import subprocess

import numpy as np
import pytest
from fake_robot import fake_robot, lost
from kills import await_recorder, kill_repeatedly
from made_bags import SEEING
from ros_helpers import DEADLINE, probing, running
from std_srvs.srv import Trigger

from dab_lfd.demos.dataset import DataSet
from dab_lfd.errors import SceneError
from dab_lfd.nodes.inputs import SceneInput
from dab_lfd.nodes.processes import Program
from dab_lfd.srv import SetWord


@pytest.fixture
def dataset(tmp_path):
    return DataSet.create(tmp_path / "demos", SEEING)


def recorder(dataset):
    return Program("recorder", {"into": str(dataset.path)})


def live_scene(inputs):
    try:
        scene = inputs.scene()
    except SceneError:
        return None
    return scene if scene.intrinsics and scene.posture else None


@pytest.mark.parametrize("publishing", [("raw", "reliable"), ("compressed", "best_effort")])
def test_a_bag_and_the_live_topics_give_the_same_model_input(dataset, publishing):
    with running(recorder(dataset)), probing() as probe:
        refusal = probe.call(Trigger, "/recorder/start")
        assert not refusal.success and "/joint_states" in refusal.message
        with fake_robot(200, 64, *publishing):
            statuses, _ = await_recorder(probe)
            inputs = SceneInput(probe, SEEING)
            live = probe.until(lambda: live_scene(inputs))
            assert probe.call(SetWord, "/recorder/set_word", word="soft").success
            assert probe.call(Trigger, "/recorder/start").success
            probe.spin(0.5)
            assert "joint states at" in probe.call(Trigger, "/recorder/stop").message
            probe.until(lambda: statuses[-1].takes == 1)
    assert (list(statuses[-1].counts), statuses[-1].suggestion) == ([1, 0, 0, 0], "hard")
    [take] = dataset
    np.testing.assert_array_equal(take.scene.image, live.image)
    assert take.scene.image[..., 0].mean() > 150 > take.scene.image[..., 2].mean()
    assert (take.scene.intrinsics, take.scene.posture) == (live.intrinsics, live.posture)
    assert take.motion.position[0, 0] == inputs.joints.last.position[0]
    np.testing.assert_array_equal(take.motion.effort[0], inputs.joints.last.effort)


def test_a_second_recorder_is_refused_and_ctrl_c_sets_the_running_take_aside(dataset):
    with fake_robot(), running(recorder(dataset)) as nodes, probing() as probe:
        await_recorder(probe)
        assert probe.call(Trigger, "/recorder/start").success
        command = recorder(dataset).command
        second = subprocess.run(command, capture_output=True, text=True, timeout=DEADLINE)
        assert second.returncode == 1 and "Another recorder is recording" in second.stderr
        nodes.running["recorder"].send_signal(signal.SIGINT)
        assert nodes.running["recorder"].wait(DEADLINE) == 0
    assert (dataset.names, dataset.dropped) == ([], ["unfinished"])
    dataset.restore("unfinished")
    assert lost(dataset.read("unfinished")) == 0


def test_kills_at_random_moments_lose_no_finished_take(dataset):
    with fake_robot(), probing() as probe:
        counts = kill_repeatedly(probe, dataset.path, kills=2)
    assert (counts["confirmed"], counts["confirmed_and_lost"]) == (2, 0)
    assert counts["stored_unconfirmed"] + counts["set_aside"] >= 1
