"""Overlays, figures and the animation."""

import numpy as np
import PIL.Image
import pytest

from dab_lfd.drawing.figure import save_figure
from dab_lfd.drawing.overlay import draw_overlay
from dab_lfd.drawing.strokes import Stroke, strokes_of
from dab_lfd.robot.scene import Scene
from dab_lfd.sim.animation import save_animation
from dab_lfd.sim.lab import Lab
from dab_lfd.sim.simulate import CONTROL_RATE, demonstrate
from dab_lfd.sim.world import World
from dab_lfd.skill import Skill


def middle_of(mask):
    rows, columns = np.nonzero(mask)
    return np.array([columns.mean(), rows.mean()])


@pytest.mark.parametrize(
    "changes",
    [{}, {"picture": (640, 480), "posture": {"head_pan_joint": -0.5, "torso_lift_joint": 0.3}}],
)
def test_the_overlay_marks_the_rendered_sponge_within_two_pixels(task, changes):
    with World(Lab.load().but(**changes), task) as world:
        # The gripper hides part of the sponge, which would shift its middle.
        world.model.geom_rgba[world.model.geom_bodyid != world.model.body("sponge_tip").id, 3] = 0
        for seed in range(3):
            world.reset(seed)
            scene, pose = world.scene(), world.arm.pose(world.state().position)
            centre = (pose @ [-0.0175, 0, 0, 1])[None, :3]
            stroke = Stroke(np.zeros(1), centre, np.ones(1))
            drawn = draw_overlay(0 * scene.image, scene.camera(world.arm), [stroke], 30)
            miss = middle_of(drawn.any(axis=2)) - middle_of(scene.image.any(axis=2))
            assert np.linalg.norm(miss) < 2


def test_a_rejected_route_is_red_and_what_the_camera_cannot_see_is_left_out(task):
    world = World(Lab.load(), task)
    camera = Scene(None, world.intrinsics).camera(world.arm)
    black = np.zeros((540, 960, 3), np.uint8)
    across = np.linspace([0.5, -0.3, 0.7], [0.5, 0.0, 0.7], 9)
    assert draw_overlay(black, camera, [], 30, [across]).sum(axis=(0, 1)).argmax() == 0
    above = Stroke(np.arange(9), across + np.array([0, 0, 2]), np.ones(9))
    assert not draw_overlay(black, camera, [above], 30).any()


def test_a_stroke_shows_the_predicted_force_and_the_figure_takes_any_text(model, tmp_path):
    skill = Skill.load(model)
    scene = skill.takes[0].scene
    samples = {word: skill.generate(word, scene.image, 3, 0) for word in ("soft", "hard")}
    for dabs in samples.values():
        for dab, stroke in zip(dabs, strokes_of(skill, dabs, scene), strict=True):
            assert stroke.force.max() == pytest.approx(dab.predicted["force"].value, abs=1.5)
            assert stroke.dab_point[2] == pytest.approx(0.65, abs=0.015)
    samples[r"$\nonsense{$"] = samples["soft"]
    for name, seen in (("camera.png", scene), ("blind.png", Scene())):
        save_figure(tmp_path / name, skill, samples, seen)
        assert np.array(PIL.Image.open(tmp_path / name)).std() > 10


def test_the_animation_is_a_small_gif_in_which_the_arm_moves(task, tmp_path):
    with World(Lab.load(), task, CONTROL_RATE) as world:
        shown = demonstrate(world, "hard", np.random.default_rng(0))
    reach = slice(0, 200)
    clip = shown.take.motion.time[reach], shown.take.motion.position[reach], shown.force[reach]
    save_animation(tmp_path / "dab.gif", world.lab, task, shown.landmark, {"hard": clip})
    with PIL.Image.open(tmp_path / "dab.gif") as gif:
        first = np.array(gif.convert("RGB"))
        gif.seek(gif.n_frames - 1)
        assert (np.array(gif.convert("RGB")) != first).any(axis=2).mean() > 0.01
    assert (tmp_path / "dab.gif").stat().st_size < 200_000
