"""Learning a preference among paths, and storing it."""

import cv2
import numpy as np
import pytest
import shapely
import torch
from kitchens import picture_of, preference, truth

from dab_lfd.errors import DabError, DataError, ModelError
from dab_lfd.preference import kitchen
from dab_lfd.preference.curves import bezier
from dab_lfd.preference.examples import Examples
from dab_lfd.preference.model import Preference
from dab_lfd.preference.networks import batches
from dab_lfd.preference.zones import Zones


def dots(count, paths, seed):
    """Small oblong pictures: keep 14 px from the blue dot's centre, and never mind the green."""
    rng = np.random.default_rng(seed)
    pictures = np.full((count, 48, 72, 3), 120, np.uint8)
    controls = rng.uniform(-0.2, 1.2, (count, paths, 2))
    places = rng.integers(6, [66, 42], (count, 2, 2))
    for picture, (green, blue) in zip(pictures, places.tolist(), strict=True):
        cv2.circle(picture, green, 3, (20, 220, 20), -1)
        cv2.circle(picture, blue, 3, (20, 20, 220), -1)
    pixels = bezier(controls) * [72, -48] + [-0.5, 47.5]
    valid = np.linalg.norm(pixels - places[:, None, None, 1], axis=-1).min(axis=-1) > 14
    scene = np.arange(count).repeat(paths)
    return Examples(pictures, scene, controls.reshape(-1, 2), valid.ravel())


def test_the_default_learns_a_rule_in_pictures_unlike_the_kitchens():
    check = Preference.train(dots(200, 4, seed=0), steps=200).test(dots(40, 10, seed=1))
    assert check.accuracy > 0.92 > 0.7 > check.guessing


def test_the_papers_model_fits_its_examples():
    examples = dots(8, 16, seed=0)
    assert Preference.train(examples, "paper", epochs=100).test(examples).accuracy > 0.8


@pytest.mark.parametrize("options", [{"steps": 3, "width": 0.5}, {"preset": "paper", "epochs": 1}])
def test_a_seed_gives_one_model_and_a_file_keeps_it(options, tmp_path):
    examples = dots(50, 2, seed=0)
    first, again, other = (Preference.train(examples, seed=seed, **options) for seed in (1, 1, 2))
    again.save(tmp_path / "model")
    loaded = Preference.load(tmp_path / "model")
    scores = [m.log_score(examples.pictures[0], examples.controls) for m in (first, loaded, other)]
    assert np.array_equal(scores[0], scores[1])
    assert not np.array_equal(scores[0], scores[2])
    assert (loaded.width, loaded.check) == (options.get("width"), first.check)
    assert (first.check.scenes, first.check.paths) == (5, 10)


def test_a_model_of_format_one_opens_and_agrees_with_its_teacher():
    controls = np.random.default_rng(0).uniform(*kitchen.CONTROL_RANGE, (30, 20, 2))
    agrees = [
        (preference().score(picture, paths) > 0.5) == truth(items, paths)
        for (items, picture), paths in zip(kitchen.scenes(30, seed=7), controls, strict=True)
    ]
    assert np.mean(agrees) > 0.975
    assert preference().width == 0.8


def test_the_size_of_a_picture_does_not_change_its_scores():
    picture, controls = picture_of(kitchen.Item("knife", 0.3, 0.5)), [[0, 1], [0.4, 0.6], [1, 0]]
    large = picture.repeat(4, axis=0).repeat(4, axis=1)
    assert preference().score(large, controls) == pytest.approx(
        preference().score(picture, controls)
    )


def test_the_margin_is_the_distance_to_the_nearest_disc():
    rng = np.random.default_rng(0)
    centres, radii = rng.uniform(0.3, 0.7, (40, 2)), np.repeat([0.05, 0.1, -0.3], [1, 2, 37])
    curves = bezier(rng.uniform(-0.5, 1.5, (200, 2)))
    exact = shapely.distance(shapely.linestrings(curves)[:, None], shapely.points(centres)) - radii
    zones = Zones(torch.tensor(centres[None]).float(), torch.tensor(radii[None]).float())
    clear = exact.min(axis=1) > -0.02
    assert 20 < clear.sum() < 180
    assert (zones.margin(curves[~clear]) < 0).all()
    assert zones.margin(curves[clear]) == pytest.approx(exact[clear].min(axis=1), abs=0.005)


def test_batches_keep_each_path_with_its_own_picture_however_many_it_has():
    rng = np.random.default_rng(0)
    scene = rng.permutation(np.arange(5).repeat([1, 2, 7, 16, 40]))
    pictures = np.arange(5, dtype=np.uint8).reshape(5, 1, 1, 1)
    examples = Examples(pictures, scene, np.column_stack([scene, range(66)]), scene % 2 == 0)
    stream, rows = batches(examples, 2, rng), set()
    for _ in range(60):
        seen, controls, valid = next(stream)
        assert (controls[..., 0] == seen[:, 0, 0]).all()
        assert (valid == (seen[:, 0, 0] % 2 == 0)).all()
        rows.update(controls[..., 1].ravel())
    assert len(rows) == 66


@pytest.mark.parametrize(
    ("picture", "control", "cause"),
    [
        (np.zeros((9, 9, 3)), (0, 0), "uint8"),
        (np.zeros((9, 9), np.uint8), (0, 0), "RGB"),
        (np.zeros((9, 9, 3), np.uint8), (np.nan, 0), "two numbers"),
        (np.zeros((9, 9, 3), np.uint8), (0, 0, 0), "two numbers"),
        (np.zeros((9, 9, 3), np.uint8), (40, 60), "not in pixels"),
    ],
)
def test_what_cannot_be_scored_is_refused(picture, control, cause):
    with pytest.raises(DabError, match=cause):
        preference().score(picture, control)


def test_a_width_in_centimetres_is_refused():
    with pytest.raises(DataError, match="in metres"):
        Preference.train(dots(5, 5, seed=0), width=80)


def test_a_file_that_is_no_preference_model_is_refused(tmp_path):
    (tmp_path / "model").write_text("image,control_x")
    with pytest.raises(ModelError, match="no model"):
        Preference.load(tmp_path / "model")
