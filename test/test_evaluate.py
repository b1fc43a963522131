"""Exams, scores and the report. Models with a known fault must lose the marks that it costs."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest
from sketches import TASK, Studio
from test_paper import ARCS, arcs
from typer.testing import CliRunner

from dab_lfd.cli.main import app
from dab_lfd.errors import SceneError
from dab_lfd.evaluation import answers
from dab_lfd.evaluation.held_out import held_out_exam
from dab_lfd.evaluation.report import write_report
from dab_lfd.evaluation.scores import score
from dab_lfd.evaluation.simulated import simulated_exam
from dab_lfd.evaluation.tables import tables
from dab_lfd.skill import Skill
from dab_lfd.task import Task


@pytest.fixture(autouse=True)
def few_combinations(monkeypatch):
    monkeypatch.setattr(answers, "_COMBINATIONS", 4)


@pytest.fixture(scope="module")
def skill(model):
    return Skill.load(model)


@pytest.fixture(scope="module")
def exam(skill):
    return simulated_exam(skill, scenes=2)


def scores_of(exam, sample):
    trials = [replace(trial, sample=sample) for trial in exam.trials]
    return score(TASK, replace(exam, trials=trials))


def mishearing(skill, **heard):
    def sample(spec, *arguments):
        words = [heard.get(word, word) for word in spec.split(", ")]
        return skill.sample(" ".join(words), *arguments)

    return sample


def test_a_trained_model_passes_in_new_scenes(skill, exam):
    scores = score(skill.task, exam)
    assert scores.mean > 0.95
    assert list(scores.combinations) == [2, 5]
    assert scores.lowest_point_p95 < 0.005
    assert min(scores.spread.values()) > 0.5
    assert scores.copies == scores.refused == 0


def test_a_swapped_word_fails_and_one_that_drags_another_along_disturbs_it(skill, exam):
    words = scores_of(exam, mishearing(skill, left="right", soft="soft long")).words
    assert words["left"].accuracy == 0
    assert 0.02 < words["left"].pixel_mae < 0.1
    assert words["right"].pixel_mae is None
    assert words["soft"].disturbance["hold"] > words["hard"].disturbance["hold"] + 0.2


def test_replaying_one_take_shows_as_copies_with_no_spread(skill, exam):
    scores = scores_of(exam, lambda spec, scene, n, seed: [skill.takes[0].motion] * n)
    assert scores.mean == 0.5
    assert scores.copies == scores.samples
    assert max(scores.spread.values()) < 1e-6


def test_a_refusal_is_a_miss_and_gives_its_reason(exam):
    def refuse(*arguments, **scene):
        raise SceneError("No landmark.")

    scores = scores_of(exam, refuse)
    assert scores.mean == 0
    assert scores.combinations == {2: 0, 5: 0}
    assert scores.refused == scores.samples
    assert scores.notes == ("Refused: No landmark.",)
    assert len(tables(scores)) == 3


def test_the_report_holds_all_its_figures_and_fetches_nothing(skill, exam, tmp_path):
    exam = replace(exam, trials=exam.trials[:1])
    scores = score(skill.task, exam)
    write_report(tmp_path / "report.html", "model", skill, exam, scores, tables(scores))
    sources = re.findall(r'(?:src|href)="(.{11})', (tmp_path / "report.html").read_text())
    assert sources == ["data:image/"] * (5 + 1 + 5)


def test_recorded_presses_are_judged_one_factor_at_a_time(monkeypatch):
    skill = Skill.fit(TASK, Studio().takes(80))
    folds = []
    # One model stands in for the four folds', which are slow to train.
    monkeypatch.setattr(Skill, "fit", lambda task, takes, seed: folds.append(takes) or skill)
    exam = held_out_exam(skill)
    assert exam.measures == {group: group for group in TASK.groups}
    exam = replace(exam, trials=exam.trials[:20])
    assert len(folds[0]) == 60
    assert not {trial.scene for trial in exam.trials} & {take.scene for take in folds[0]}
    assert score(TASK, exam).mean > 0.9
    words = scores_of(exam, mishearing(skill, left="right", soft="hard")).words
    assert words["left"].accuracy < 0.1
    assert words["soft"].accuracy < 0.1


def test_the_papers_presets_are_judged_by_their_validation_takes():
    skill = Skill.fit(ARCS, arcs(20), preset="vae", epochs=1)
    exam = held_out_exam(skill)
    unseen = [
        r for t, r in zip(exam.takes, exam.readings, strict=True) if t.name in skill.model.held_out
    ]
    assert len(exam.trials) == len(unseen) == 2
    marks = exam.trials[0].rulers["arc"].marks
    assert np.array_equal(marks, [reading.values["path"] for reading in unseen])


def test_the_command_judges_recordings_and_keeps_their_words_text(tmp_path):
    names = {"up": "<b>up", "down": "_down$^$"}
    task = Task(joints=("a", "b"), groups={"<i>": (*names.values(), "unsaid")})
    takes = [replace(take, words=(names[take.words[0]],)) for take in arcs(16)]
    Skill.fit(task, takes).save(tmp_path / "model")
    page = tmp_path / "report.html"
    command = ["evaluate", str(tmp_path / "model"), "--json", "--report", str(page)]
    result = CliRunner().invoke(app, command, catch_exceptions=False)
    scores = json.loads(result.stdout)
    assert result.exit_code == 0
    assert scores["worst"] > 0.9
    assert scores["words"]["unsaid"]["accuracy"] is None
    assert "&lt;b&gt;up" in page.read_text()
    assert not re.search("<[bi]>", page.read_text())


def test_a_report_never_replaces_a_file_of_another_kind(tmp_path):
    (model := tmp_path / "model").write_text("weights")
    result = CliRunner().invoke(app, ["evaluate", str(model), "--report", str(model)])
    assert result.exit_code == 2
    assert model.read_text() == "weights"
