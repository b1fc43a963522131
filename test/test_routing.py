"""Dabs that go round a knife: in the simulator's pictures and physics, and over real ROS."""

from dataclasses import replace

import numpy as np
import pytest
from kitchens import PREFERENCE, preference
from ros_helpers import probing, running
from visualization_msgs.msg import MarkerArray

from dab_lfd.control.plan import Sample
from dab_lfd.errors import ModelError, SceneError
from dab_lfd.evaluation.rig import Rig
from dab_lfd.nodes.display import SAMPLES
from dab_lfd.nodes.processes import Program
from dab_lfd.nodes.runner import LATCHED
from dab_lfd.preference import kitchen
from dab_lfd.preference.routing import Router
from dab_lfd.preference.survey import RouteError
from dab_lfd.preference.top_view import TopView
from dab_lfd.sim.factors import measure
from dab_lfd.sim.lab import Lab
from dab_lfd.sim.world import World
from dab_lfd.skill import Skill
from dab_lfd.srv import GenerateDab

LAB = Lab.load("kitchen")
KNIFE = kitchen.Item("knife", *LAB.distractors[0].place)


@pytest.fixture(scope="module")
def skill(model):
    return Skill.load(model)


@pytest.fixture(scope="module")
def shared_world(task):
    with World(LAB, task) as world:
        yield world


@pytest.fixture
def world(shared_world):
    shared_world.reset(0)
    return shared_world


def move_knife(world, x, y, yaw=0.0):
    places = world.layout.places.copy()
    places[1] = x, y, yaw
    world.arrange(replace(world.layout, places=places))


def route(skill, world, spec="left", n=1):
    return Router(preference()).generate(skill, spec, world.scene(), world.state().position, n, 0)


def unrouted(skill, world, spec="left"):
    """What the router chooses from."""
    return skill.generate(spec, world.scene().image, 41, seed=0)


def is_clear(path):
    return kitchen.judge([KNIFE], path[None, :, :2])[0]


def test_the_top_view_shows_things_where_they_lie_and_not_the_arm(world):
    middle = np.array([0.6, -0.2, LAB.table_height])
    view = TopView.of(world.scene(), world.arm, world.state().position, middle, 0.01, 100)
    red, green, blue = view.picture.astype(int).transpose(2, 0, 1)
    rows, columns = np.nonzero((blue > view.table[2] + 50) & (np.arange(100) > 60))
    on_table = (rows < 40) & (columns < 95)
    plate = view.corner + 0.01 * np.array([columns + 0.5, 99.5 - rows])[:, on_table].mean(axis=1)
    assert plate == pytest.approx(LAB.distractors[1].place[:2], abs=0.015)
    sponge = (np.minimum(red, green) > 3 * blue) & (green > 80)
    assert not sponge.any()
    assert view.sees(np.array([[0.6, -0.2], [0.6, 3.0]])).tolist() == [True, False]


def test_an_executed_dab_keeps_the_clearance_and_still_obeys(skill, world):
    spec = "soft, left, short"
    assert not is_clear(world.arm.path(unrouted(skill, world, spec)[0].position))
    routed = route(skill, world, spec)
    run = Rig(world).run(Sample(routed.dabs[0], skill.presses, skill.efforts, world.arm.posture))
    assert is_clear(run.place)
    measured = measure(run.time, run.force, run.place, world.landmark)
    assert all(LAB.obeys(word, measured) for word in spec.split(", ")), measured
    assert not is_clear(routed.rejected[0])


def test_the_press_and_the_heights_are_unchanged(skill, world):
    (after,), drawn = route(skill, world).dabs, unrouted(skill, world)
    (before,) = (dab for dab in drawn if dab.predicted == after.predicted)
    assert after.duration > before.duration
    heights = world.arm.path(before.position)[:, 2]
    press = heights < heights.min() + 0.04
    assert np.array_equal(after.position[press], before.position[press])
    assert np.array_equal(after.effort[press], before.effort[press])
    assert np.diff(after.time[press]) == pytest.approx(np.diff(before.time[press]))
    assert world.arm.path(after.position)[:, 2] == pytest.approx(heights, abs=0.006)


def test_with_nothing_in_the_way_there_is_no_detour(skill, world):
    move_knife(world, 1.0, -0.4)
    before, routed = unrouted(skill, world)[0], route(skill, world)
    assert routed.rejected == []
    assert routed.dabs[0].duration == pytest.approx(before.duration, rel=0.1)


def test_an_arm_that_stands_elsewhere_starts_from_there_and_returns(skill, world):
    world.reset(0, world.state().position + np.array([-0.25, 0, 0, 0, 0, 0, 0]))
    for dab in route(skill, world, n=3).dabs:
        path = world.arm.path(dab.position)
        assert np.abs(path[[0, -1], :2] - world.contact().place[:2]).max() < 0.005
        assert is_clear(path)


def test_a_knife_where_the_dab_should_land_is_refused_with_its_place(skill, world):
    move_knife(world, *world.landmark[:2] + np.array([0.0, 0.08]))
    with pytest.raises(RouteError, match=r"would land too near .* around \(0\.") as refusal:
        route(skill, world)
    assert refusal.value.rejected


def test_a_knife_under_the_waiting_tool_is_refused(skill, world):
    move_knife(world, *world.contact().place[:2] + np.array([0.0, 0.04]))
    with pytest.raises(RouteError, match="already stands too near"):
        route(skill, world)


def test_routing_needs_a_scale_and_a_calibrated_picture(world):
    with pytest.raises(ModelError, match="--width"):
        Router(replace(preference(), width=None))
    with pytest.raises(SceneError, match="calibration"):
        scene = replace(world.scene(), intrinsics=None)
        TopView.of(scene, world.arm, world.state().position, np.zeros(3), 0.01, 100)


def test_the_service_routes_its_samples_and_shows_what_it_rejected(model, world):
    generator = Program("generator", {"model": str(model), "preference": str(PREFERENCE)})
    simulator = Program("simulator", {"model": str(model), "lab": "kitchen"})
    with running(generator, simulator), probing() as probe:
        shown = probe.listen(MarkerArray, SAMPLES, LATCHED)

        def ask():
            response = probe.call(GenerateDab, "/generate_dab", spec="left", samples=2, seed=1)
            assert "Refused" not in response.message
            return response.trajectories

        trajectories = probe.until(ask)
        probe.until(lambda: shown)
    assert len(trajectories) == 2
    for trajectory in trajectories:
        assert is_clear(world.arm.path(np.array([point.positions for point in trajectory.points])))
    assert any(marker.ns == "rejected" for marker in shown[-1].markers)
