"""The scripted teacher at work, through teleoperation, controller, simulator and recorder."""

import os

from dab_lfd.demos.dataset import DataSet
from dab_lfd.nodes import stack
from dab_lfd.nodes.choices import Teacher
from dab_lfd.robot.arm import Arm


def test_the_script_records_a_labelled_dab_over_the_vives_topics_and_ends(tmp_path, task):
    parameters = tmp_path / "parameters.yaml"
    parameters.write_text("demonstrator: {ros__parameters: {takes: 1}}")
    session = stack.record(tmp_path / "demos", sim=True, teacher=Teacher.script)
    with session.running(parameters) as nodes:
        assert nodes.running["demonstrator"].wait(timeout=270) == os.EX_OK
    (take,) = DataSet.open(tmp_path / "demos")
    assert take.words == ("left",) and take.scene.image.shape == (540, 960, 3)
    assert 0.635 < Arm(task).path(take.motion.position)[:, 2].min() < 0.65
