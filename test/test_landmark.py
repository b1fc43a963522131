from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from sketches import (
    ARM,
    BLUE,
    DOWN,
    GREEN,
    INTRINSICS,
    ORANGE,
    RED,
    TABLE,
    TASK,
    Studio,
    reaching,
    somewhere,
)

from dab_lfd.demos.pictures import read_picture
from dab_lfd.errors import SceneError
from dab_lfd.learning.discovery import discover
from dab_lfd.learning.gaps import gaps_among
from dab_lfd.learning.reduction import shrink
from dab_lfd.learning.setting import Setting
from dab_lfd.robot.scene import Scene

SETTING = Setting(TASK, Scene(None, INTRINSICS, ARM.posture), np.zeros(7), None, True)
HERE = np.array([0.56, -0.2])


def learn(studio, setting=SETTING, where=somewhere, related=True):
    rng = np.random.default_rng(0)
    landmarks = np.array([where(rng) for _ in range(50)])
    scenes = [shrink(Scene(studio.picture(rng, landmark))) for landmark in landmarks]
    places = (landmarks if related else landmarks[::-1] + 0.3) + rng.uniform(-0.1, 0.1, (50, 2))
    found = discover(scenes, DOWN + rng.normal(0, 0.1, (50, 7)), places, TABLE, setting)
    return found and found[0]


def locate(landmark, picture, setting=SETTING, **posture):
    return landmark.locate(shrink(Scene(picture, None, posture)), setting)


def picture(studio, landmark=HERE, **options):
    return studio.picture(np.random.default_rng(1), landmark, **options)


@pytest.fixture(scope="module")
def cube():
    return learn(Studio())


@pytest.mark.parametrize("colour", [BLUE, GREEN, (15, 15, 15), (250, 250, 250)])
def test_the_landmark_is_the_thing_that_the_takes_go_to_whatever_its_colour(colour):
    studio = Studio(colour, others=(RED, ORANGE))
    assert locate(learn(studio), picture(studio)) == pytest.approx(HERE, abs=0.004)


def test_a_twin_that_stands_far_from_the_takes_is_ignored():
    def picture_with_twin(rng, landmark):
        shelf = Studio().picture(rng, np.array([0.56, 0.1]), light=1.0)
        return Studio(background=shelf).picture(rng, landmark)

    studio = SimpleNamespace(picture=picture_with_twin)
    assert locate(learn(studio), picture(studio)) == pytest.approx(HERE, abs=0.004)


def test_a_sponge_that_waits_above_each_dab_is_not_taken_for_the_landmark():
    rng, camera = np.random.default_rng(0), SETTING.scene.camera(ARM)
    landmarks = np.array([somewhere(rng) for _ in range(50)])
    places = landmarks + rng.uniform(-0.1, 0.1, (50, 2))
    tools = np.column_stack([places, np.full(50, TABLE + 0.12)])
    pictures = [Studio().picture(rng, landmark) for landmark in landmarks]
    for seen, pixel in zip(pictures, camera.project(tools).round().astype(int), strict=True):
        cv2.circle(seen, pixel.tolist(), 7, GREEN, cv2.FILLED)
    scenes, starts = [shrink(Scene(seen)) for seen in pictures], np.array([*map(reaching, tools)])
    landmark, _ = discover(scenes, starts, places, TABLE, SETTING)
    assert locate(landmark, picture(Studio())) == pytest.approx(HERE, abs=0.004)


def test_a_landmark_beside_which_the_arm_always_waits_is_still_found():
    rng = np.random.default_rng(0)
    landmarks = np.array([somewhere(rng) for _ in range(50)])
    scenes = [shrink(Scene(Studio().picture(rng, landmark))) for landmark in landmarks]
    starts = np.array([reaching(np.array([x, y - 0.1, TABLE + 0.15])) for x, y in landmarks])
    landmark, _ = discover(scenes, starts, landmarks + rng.normal(0, 0.05, (50, 2)), TABLE, SETTING)
    assert locate(landmark, picture(Studio())) == pytest.approx(HERE, abs=0.004)


def test_the_landmark_is_found_on_a_real_kitchen_counter(samples):
    (photo,) = (samples / "pr2-head-images").glob("rgb_*.png")
    studio = Studio(background=cv2.resize(read_picture(photo), (480, 270)))
    landmark = learn(studio)
    assert locate(landmark, picture(studio)) == pytest.approx(HERE, abs=0.004)
    with pytest.raises(SceneError):
        locate(landmark, picture(studio, None))


@pytest.mark.parametrize("light", [0.35, 1.5, (1.15, 1.0, 0.7), (0.75, 0.9, 1.15)])
def test_other_lighting_and_new_objects_do_not_fool_it(cube, light):
    seen = picture(Studio(others=(ORANGE, BLUE, GREEN)), light=np.array(light))
    assert locate(cube, seen) == pytest.approx(HERE, abs=0.004)


@pytest.mark.parametrize("size", [(1920, 1080), (240, 135), (640, 480), (128, 128)])
def test_a_resized_picture_gives_the_same_place(cube, size):
    resized = cv2.resize(picture(Studio()), size, interpolation=cv2.INTER_AREA)
    assert locate(cube, resized) == pytest.approx(HERE, abs=0.005)


@pytest.mark.parametrize(
    ("seen", "message"),
    [
        (picture(Studio(others=(ORANGE, BLUE)), None), "no landmark"),
        (picture(Studio())[..., ::-1], "no landmark"),
        (np.zeros((270, 480, 3), np.uint8), "no landmark"),
        (np.random.default_rng(0).integers(0, 256, (270, 480, 3), np.uint8), "no landmark"),
        (picture(Studio(), np.array([0.56, 0.1])), "far outside"),
        (np.minimum(picture(Studio()), picture(Studio(), HERE - 0.08)), "Two things"),
    ],
)
def test_a_picture_that_does_not_say_where_to_go_is_refused(cube, seen, message):
    with pytest.raises(SceneError, match=message):
        locate(cube, seen)


def test_the_real_head_pictures_hold_no_red_cube(cube, samples):
    for photo in (samples / "pr2-head-images").glob("*.png"):
        with pytest.raises(SceneError):
            locate(cube, read_picture(photo))


@pytest.mark.parametrize(
    "scene", [Scene(None, None, ARM.posture), Scene(None, INTRINSICS, {"head_tilt_joint": 0.3})]
)
def test_a_missing_or_wrong_calibration_is_replaced_by_what_the_takes_show(scene):
    setting = replace(SETTING, scene=scene)
    landmark = learn(Studio(), setting)
    assert locate(landmark, picture(Studio()), setting) == pytest.approx(HERE, abs=0.03)
    with pytest.raises(SceneError, match="head_tilt_joint has moved"):
        locate(landmark, picture(Studio()), setting, head_tilt_joint=1.0)


def test_a_landmark_that_never_moved_is_learned_and_must_stay():
    landmark = learn(Studio(), where=lambda rng: HERE)
    assert locate(landmark, picture(Studio())) == pytest.approx(HERE, abs=0.004)
    with pytest.raises(SceneError, match="far outside"):
        locate(landmark, picture(Studio(), HERE + 0.1))


def test_among_things_that_never_moved_the_most_distinct_is_the_landmark():
    studio = Studio()
    cv2.circle(studio.background, (250, 160), 30, (90, 95, 110), cv2.FILLED)
    landmark = learn(studio, where=lambda rng: HERE + 0.06)
    assert locate(landmark, picture(studio, HERE + 0.06)) == pytest.approx(HERE + 0.06, abs=0.004)


def test_a_thing_that_the_takes_ignore_is_no_landmark():
    assert learn(Studio(), related=False) is None


@pytest.mark.parametrize("misplaced", [0.0, 0.01, 0.02, 0.08, 0.3])
def test_places_are_kept_out_of_the_gap_that_the_takes_leave(misplaced):
    places = np.random.default_rng(0).uniform(-0.14, 0.14, (1200, 2))
    takes = places[np.abs(places).max(axis=1) > 0.06][:150] + misplaced
    places += misplaced
    for gap in gaps_among(takes):
        places = gap.clear(places)
        assert gap.clear(takes) == pytest.approx(takes)
    assert np.abs(places - misplaced).max(axis=1).min() > 0.05
