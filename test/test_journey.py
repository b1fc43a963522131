"""From simulated takes to an executed dab, over real ROS, with each node a process."""

import shutil

import numpy as np
import pytest
from ros_helpers import probing, running
from sensor_msgs.msg import CompressedImage
from std_msgs.msg import Float64MultiArray

from dab_lfd.msg import Execution
from dab_lfd.nodes.images import compressed_message
from dab_lfd.nodes.processes import Program
from dab_lfd.nodes.runner import LATCHED
from dab_lfd.nodes.trajectories import EXECUTION
from dab_lfd.nodes.witness import Witness
from dab_lfd.sim.lab import Lab
from dab_lfd.skill import Skill
from dab_lfd.srv import GenerateDab


def ask(probe, spec="", **fields):
    return probe.call(GenerateDab, "/generate_dab", spec=spec, **fields)


def test_a_spec_moves_the_arm_only_when_asked_and_is_then_obeyed(model, task):
    given = {"model": str(model)}
    programs = [Program(name, given) for name in ("generator", "simulator")]
    programs.append(Program("controller", {**given, "simulated": True}))
    with running(*programs), probing() as probe:
        commands = probe.listen(Float64MultiArray, task.topics.command)
        reports, witness = probe.listen(Execution, EXECUTION, LATCHED), Witness(probe)
        probe.until(lambda: probe.count_publishers(task.topics.command) and ask(probe).success)

        drawn = ask(probe, "soft, left", samples=3, seed=1)
        assert [t.joint_names for t in drawn.trajectories] == [list(task.joints)] * 3
        assert drawn.trajectories[0] != drawn.trajectories[1]
        for spec, remedy in (("sofft", 'mean "soft"'), ("soft hard", "Choose one")):
            refused = ask(probe, spec, execute=True)
            assert (refused.success, refused.trajectories) == (False, [])
            assert remedy in refused.message
        probe.spin(0.3)
        assert commands == []

        probe.destroy_subscription(next(probe.subscriptions))

        def start():
            response = ask(probe, "soft, left, short, quick", execute=True, seed=1)
            return response.success and response

        executed = probe.until(start)
        probe.until(lambda: reports and reports[-1].phase in ("done", "stopped"), deadline=180)

    assert reports[-1].phase == "done", reports[-1].message
    truth, lab = witness.measure(), Lab.of(task)
    assert all(lab.obeys(word, truth) for word in ("soft", "left", "short", "quick")), truth
    predicted = dict(
        zip(executed.predictions[0].measures, executed.predictions[0].values, strict=True)
    )
    assert truth["force"] == pytest.approx(predicted["force"], abs=1.5)
    assert 100 * truth["sideways"] == pytest.approx(predicted["y from the landmark"], abs=1.0)


def test_the_service_says_what_is_missing_and_recovers(model, task, tmp_path):
    path, picture = tmp_path / "model", Skill.load(model).takes[0].scene.image
    with running(Program("generator", {"model": str(path)})), probing() as probe:
        assert "train a model first" in ask(probe).message
        shutil.copy(model, path)
        assert "No picture came on /kinect2/qhd/image_color_rect" in ask(probe).message

        camera = probe.create_publisher(CompressedImage, f"{task.topics.image}/compressed", 1)

        def show(image, **fields):
            camera.publish(compressed_message(image))
            return ask(probe, **fields)

        probe.until(lambda: "no landmark" in show(np.zeros_like(picture)).message)
        probe.until(lambda: show(picture).success)
        assert "at most" in show(picture, samples=10**6).message
        probe.until(lambda: "No joint states" in show(picture, execute=True).message)

        path.write_bytes(b"half a copy")
        probe.until(lambda: show(picture).success)
        probe.until(lambda: "stale" in ask(probe).message)
