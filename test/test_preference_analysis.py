"""Clusters, explanations and causes, against the simulated teacher's own rule."""

from dataclasses import replace

import numpy as np
import PIL.Image
import pytest
import shapely
from kitchens import picture_of, preference, truth

from dab_lfd.evaluation.preference_report import write_report
from dab_lfd.preference import kitchen
from dab_lfd.preference.causal import analyse
from dab_lfd.preference.clusters import sample_paths
from dab_lfd.preference.estimates import Estimate
from dab_lfd.preference.explanation import explain
from dab_lfd.preference.kitchen import Item
from dab_lfd.preference.paths import Paths, read_objects

MIDDLE = Item("knife", 0.4, 0.4, yaw=0.8)


def test_samples_pass_on_both_sides_of_a_knife_and_never_between():
    samples = sample_paths(preference(), picture_of(MIDDLE), 40, seed=0)
    above = samples.controls[:, 1] > samples.controls[:, 0]
    assert len(samples.clusters) == 2
    assert above.sum() == 20
    assert truth([MIDDLE], samples.controls).all()
    assert samples.controls.std(axis=0).min() > 0.2
    typical = [cluster.typical for cluster in samples.clusters]
    assert truth([MIDDLE], typical).all()
    assert not truth([MIDDLE], [np.mean(typical, axis=0)]).any()


def test_the_boundaries_enclose_the_paths_that_the_teacher_accepts():
    items = [Item("knife", 0.3, 0.45), Item("plate", 0.6, 0.45)]
    clusters = sample_paths(preference(), picture_of(*items)).clusters
    controls = np.random.default_rng(0).uniform(*kitchen.CONTROL_RANGE, (500, 2))
    inside = shapely.contains_xy(shapely.union_all([c.boundary for c in clusters]), controls)
    assert np.mean(inside == truth(items, controls)) > 0.96


def test_a_knife_at_the_start_leaves_no_path():
    samples = sample_paths(preference(), picture_of(Item("knife", 0.09, 0.09, yaw=0.8)))
    assert (samples.controls.shape, samples.clusters) == ((0, 2), [])


def test_an_explanation_names_each_cause_in_turn_and_no_bystander():
    items = [Item("plate", 0.62, 0.62), Item("cube", 0.4, 0.4), Item("knife", 0.2, 0.2, yaw=2.4)]
    things = [item.detected for item in [*items, Item("plate", 0.15, 0.65)]]
    picture = picture_of(*items, Item("plate", 0.15, 0.65))
    explanation = explain(preference(), picture, (0.5, 0.5), things)
    knife, plate = explanation.causes
    assert (knife.thing, plate.thing) == (things[2], things[0])
    # Along the diagonal, each object's half width and clearance, over 0.8 × √2 m.
    assert knife.stretch == pytest.approx((0.25 - 0.08, 0.25 + 0.08), abs=0.03)
    assert plate.stretch == pytest.approx((0.775 - 0.1, 0.775 + 0.1), abs=0.03)
    assert explanation.p_valid < 0.1 < 0.9 < explanation.p_without


def test_with_no_objects_listed_an_explanation_names_a_region():
    picture = picture_of(Item("knife", 0.66, 0.66, yaw=2.4))
    assert "picture's top right" in str(explain(preference(), picture, (0.5, 0.5)))
    assert "not listed" in str(explain(preference(), picture, (0.5, 0.5), things=[]))
    assert str(explain(preference(), picture_of(MIDDLE), (-0.2, 1.2))).startswith("Valid")


def test_intervals_cover_the_true_mean_as_often_as_they_claim():
    rng, covered = np.random.default_rng(0), []
    for _ in range(60):
        estimate = Estimate.of(rng.normal(size=(20, 1)) + rng.normal(size=(1, 20)))
        covered.append(estimate.low < 0 < estimate.high)
    assert 0.85 <= np.mean(covered) < 1


def test_the_analysis_recovers_the_teacher_and_its_report_keeps_names_as_text(tmp_path):
    paths = Paths.read(kitchen.simulate(tmp_path, 40, seed=2))
    odd = "<b>$cube$"
    objects = {
        file: [replace(thing, kind=thing.kind.replace("cube", odd)) for thing in things]
        for file, things in read_objects(tmp_path / "objects.csv").items()
    }
    analysis = analyse(preference(), paths, objects)
    effects = {kind.name: kind.effect.matters for kind in analysis.kinds}
    assert list(effects.items()) == [("knife", True), ("plate", True), (odd, False)]
    assert all(edge.matters for edge in analysis.edges.values())
    assert analysis.observed.low < paths.verdicts().mean() < analysis.observed.high
    straight = [truth(items, [(0.5, 0.5)]) for items, _ in kitchen.scenes(40, seed=2)]
    assert analysis.do_path.value == pytest.approx(np.mean(straight), abs=0.06)

    write_report(tmp_path / "report.html", preference(), analysis, objects)
    page = (tmp_path / "report.html").read_text()
    assert page.count("<img") == 6
    assert "&lt;b&gt;$cube$" in page
    assert odd not in page


def test_with_no_objects_listed_the_analysis_finds_the_region(tmp_path):
    paths = Paths.read(kitchen.simulate(tmp_path, 5))
    for index, file in enumerate(paths.scenes):
        PIL.Image.fromarray(picture_of(Item("knife", 0.4, 0.67, yaw=index))).save(file)
    analysis = analyse(preference(), paths)
    assert [kind.name for kind in analysis.kinds if kind.effect.matters] == ["top"]
