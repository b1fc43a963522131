"""Reading pictures ahead must never give a request an older scene than reading on demand would."""

from types import SimpleNamespace

import numpy as np
import pytest
from ros_helpers import probing
from sensor_msgs.msg import Image, JointState

from dab_lfd.errors import SceneError
from dab_lfd.nodes.images import image_message
from dab_lfd.nodes.lookout import Lookout
from dab_lfd.nodes.trajectories import from_message, to_message
from dab_lfd.robot.scene import Scene
from dab_lfd.robot.trajectory import Trajectory
from dab_lfd.skill import Skill


@pytest.fixture
def watching(model, task):
    skill = Skill.load(model)
    with probing() as probe:
        lookout = Lookout(probe, skill)
        camera = probe.create_publisher(Image, task.topics.image, 1)
        joints = probe.create_publisher(JointState, task.topics.joint_states, 1)
        probe.until(camera.get_subscription_count)

        def show(picture):
            camera.publish(image_message(picture))
            probe.until(lambda: np.array_equal(latest(lookout), picture))

        yield SimpleNamespace(**locals())


def latest(lookout):
    try:
        return lookout.inputs.scene().image
    except SceneError:
        return None


def positions(skill, scene):
    return skill.sample("left", scene, seed=0)[0].position


def test_each_picture_is_read_once_and_a_bad_one_hides_the_good_one_before_it(watching):
    skill, lookout = watching.skill, watching.lookout
    for take in skill.takes[:3]:
        watching.show(take.scene.image)
        assert lookout.view() is lookout.view()
        expected = positions(skill, Scene(take.scene.image))
        assert np.array_equal(positions(skill, lookout.view()), expected)
    watching.show(np.zeros_like(take.scene.image))
    with pytest.raises(SceneError, match="no landmark"):
        lookout.view()


def test_a_head_that_turns_after_the_picture_came_is_allowed_for(watching):
    skill, lookout = watching.skill, watching.lookout
    watching.show(picture := skill.takes[0].scene.image)
    before, posture = (
        lookout.view(),
        {"head_pan_joint": skill.scene.posture["head_pan_joint"] + 0.02},
    )
    watching.joints.publish(JointState(name=list(posture), position=list(posture.values())))
    watching.probe.until(lambda: lookout.inputs.joints.posture)
    after = positions(skill, lookout.view())
    assert np.array_equal(after, positions(skill, Scene(picture, posture=posture)))
    assert not np.allclose(after, positions(skill, before), atol=1e-3)


@pytest.mark.parametrize("count", [3, 5, 8])
def test_a_message_that_is_written_over_keeps_nothing_of_the_last(count):
    rng = np.random.default_rng(count)
    old = Trajectory(np.arange(5.0), *rng.normal(size=(2, 5, 3)))
    new = Trajectory(np.arange(count) / 4, *rng.normal(size=(2, count, 2)))
    read = from_message(to_message(new, "ab", used=to_message(old, "xyz")), "ab")
    np.testing.assert_equal(vars(read), vars(new))
