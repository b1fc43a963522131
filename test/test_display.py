"""What RViz would be sent, held against the rules by which RViz 2 rejects or hides messages."""

from types import SimpleNamespace

import numpy as np
import pytest
from ros_helpers import probing
from sensor_msgs.msg import Image
from visualization_msgs.msg import Marker, MarkerArray

from dab_lfd.demos.pictures import decode
from dab_lfd.files import CONFIG
from dab_lfd.msg import Execution
from dab_lfd.nodes.display import EXECUTED, OVERLAY, SAMPLES, Display
from dab_lfd.nodes.points import point_array
from dab_lfd.nodes.runner import LATCHED
from dab_lfd.nodes.trajectories import EXECUTION
from dab_lfd.robot.arm import Arm
from dab_lfd.sections import read_yaml
from dab_lfd.skill import Skill

KINDS = {SAMPLES: MarkerArray, EXECUTED: Marker, OVERLAY: Image}


def check_visible(marker):
    assert marker.header.frame_id == "base_link" and marker.action == Marker.ADD
    assert marker.header.stamp.sec == marker.lifetime.sec == marker.lifetime.nanosec == 0
    assert marker.pose.orientation.w == 1
    assert np.isfinite([point_array(p) for p in (marker.pose.position, *marker.points)]).all()
    assert all(0 <= min(c.r, c.g, c.b) <= c.a == 1 for c in (marker.color, *marker.colors))
    assert len(marker.colors) == len(marker.points)
    needed = {Marker.LINE_STRIP: "x", Marker.SPHERE: "xyz", Marker.TEXT_VIEW_FACING: "z"}
    assert all(getattr(marker.scale, axis) > 0 for axis in needed[marker.type])
    assert marker.type != Marker.LINE_STRIP or len(marker.points) > 1


@pytest.fixture
def shown(model):
    """A display that has been asked to show three samples and a rejected route."""
    skill = Skill.load(model)
    scene, joints = skill.takes[0].scene, SimpleNamespace(last=None, posture={})
    dabs = skill.generate("hard", scene.image, 3, 0)
    route = np.linspace([0.5, -0.5, 0.8], [0.6, 0, 0.7], 10)
    with probing() as probe:
        display = Display(probe)
        display.show(skill, " hard\n", dabs, scene, joints, [route])
        yield SimpleNamespace(**locals())


def test_a_late_rviz_gets_valid_markers_and_the_overlay(shown):
    probe = shown.probe
    early = probe.listen(Image, OVERLAY, LATCHED)
    probe.until(lambda: early)
    arrays, overlays = (probe.listen(KINDS[t], t, LATCHED) for t in (SAMPLES, OVERLAY))
    probe.until(lambda: arrays and overlays)

    clear, *markers = arrays[0].markers
    assert clear.action == Marker.DELETEALL and not clear.ns
    assert len({(m.ns, m.id) for m in arrays[0].markers}) == len(arrays[0].markers)
    for marker in markers:
        check_visible(marker)
    names = sorted(marker.ns for marker in markers)
    assert names == [*["dab"] * 3, *["path"] * 3, "rejected", "spec"]
    assert markers[-1].text == "hard"
    path = next(marker for marker in markers if marker.ns == "path")
    lowest = np.argmin([point.z for point in path.points])
    assert path.colors[lowest].b < 0.5 < path.colors[0].b
    assert overlays[0].encoding == "bgr8"
    assert 0.01 < (decode(overlays[0]) != shown.scene.image).any(axis=2).mean() < 0.3


def test_the_executed_path_follows_the_joints_until_a_new_request_clears_all(shown):
    probe, positions = shown.probe, shown.dabs[0].position[::40]
    paths, arrays = (probe.listen(KINDS[t], t, LATCHED) for t in (EXECUTED, SAMPLES))
    reports = probe.create_publisher(Execution, EXECUTION, LATCHED)
    probe.until(lambda: paths and reports.get_subscription_count())
    for count, position in enumerate(positions, 1):
        shown.joints.last = SimpleNamespace(position=position)
        reports.publish(Execution(run=1, phase="done"))
        probe.until(lambda count=count: len(shown.display._trace) == count)
    probe.until(lambda: len(paths[-1].points) == len(positions))
    check_visible(paths[-1])
    points = [point_array(point) for point in paths[-1].points]
    assert np.allclose(points, Arm(shown.skill.task).path(positions))

    shown.display.show(shown.skill, "", [], shown.scene, shown.joints)
    probe.until(lambda: paths[-1].action == Marker.DELETEALL and len(arrays[-1].markers) == 1)


def test_the_rviz_file_listens_to_each_topic_as_it_is_published(task):
    manager = read_yaml(CONFIG / "dab.rviz")["Visualization Manager"]
    assert manager["Global Options"]["Fixed Frame"] == task.robot.base_frame
    found = {}
    for display in manager["Displays"]:
        if topic := display.get("Topic") or display.get("Description Topic"):
            assert topic["Reliability Policy"] == "Reliable"
            assert topic["Durability Policy"] == "Transient Local"
            found[topic["Value"]] = display["Class"].removeprefix("rviz_default_plugins/")
    ours = {f"/{topic}": kind.__name__ for topic, kind in KINDS.items()}
    assert found == ours | {"/robot_description": "RobotModel"}
