"""An exam's results. A figure that cannot be had for a task is None."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from dab_lfd.arrays import Array
from dab_lfd.evaluation.answers import Answer, ask
from dab_lfd.evaluation.exam import PLACE_AXES, Exam
from dab_lfd.evaluation.judge import Reading
from dab_lfd.progress import Progress, silent
from dab_lfd.task import Task

_COPY = 0.1
"""A sample this near a take, as a share of the usual distance between neighbouring takes."""


@dataclass(frozen=True)
class WordScore:
    """A column of the paper's Tables II and III, and what the word does to the other groups."""

    samples: int
    accuracy: float | None
    pixel_mae: float | None
    """How far the misses lie from the word's side, in picture widths and heights."""
    disturbance: dict[str, float | None]
    """The shift of each other group's mean, in the takes' standard deviations."""


@dataclass(frozen=True)
class Scores:
    """Accuracies are shares of the samples that were asked for."""

    method: str
    words: dict[str, WordScore]
    mean: float | None
    worst: float | None
    """`mean` and `worst` are over the words' accuracies."""
    combinations: dict[int, float | None]
    """The accuracy of specs with this many words."""
    measures: dict[str, str]
    """What each group is judged by."""
    spread: dict[str, float | None]
    """A group's standard deviation within a scene when it is left out, over that of the takes."""
    lowest_point_p95: float | None
    """m between a sample's lowest point and the takes' median one."""
    takes_lowest_point_p95: float | None
    """The same for the takes themselves."""
    copies: int
    samples: int
    refused: int
    notes: tuple[str, ...]


def score(task: Task, exam: Exam, progress: Progress = silent) -> Scores:
    """Put the exam's specs to its models, and sum up."""
    answers = ask(exam, progress)
    words = {word: _word_score(word, group, exam, answers) for word, group in task.group_of.items()}
    accuracies = [each.accuracy for each in words.values() if each.accuracy is not None]
    readings = [reading for answer in answers for reading in answer.readings]
    refusals = [answer for answer in answers if answer.refusal]
    notes = [*exam.notes, *dict.fromkeys(f"Refused: {answer.refusal}" for answer in refusals)]
    if unjudged := [word for word, each in words.items() if not each.samples]:
        notes.append(f"Not judged, for lack of takes to hold out: {', '.join(unjudged)}.")
    return Scores(
        method=exam.method,
        words=words,
        mean=_mean(accuracies),
        worst=min(accuracies, default=None),
        combinations={
            length: _mean(ok for a in answers if len(a.spec) == length for ok in a.obeyed)
            for length in sorted({len(answer.spec) for answer in answers} - {0, 1})
        },
        measures=exam.measures,
        spread={group: _spread(group, exam, answers) for group in exam.measures},
        lowest_point_p95=_lowest_point(readings, exam),
        takes_lowest_point_p95=_lowest_point(exam.readings, exam),
        copies=_copies(readings, exam.readings),
        samples=sum(len(answer.obeyed) for answer in answers),
        refused=sum(len(answer.obeyed) for answer in refusals),
        notes=tuple(notes),
    )


def _word_score(word: str, group: str, exam: Exam, answers: Sequence[Answer]) -> WordScore:
    own = [answer for answer in answers if answer.spec == {group: word}]
    unprompted = {answer.trial: answer for answer in answers if not answer.spec}
    disturbance = {}
    for other in exam.measures:
        if other != group:
            pairs = [
                (_values(a, other, exam), _values(unprompted[a.trial], other, exam)) for a in own
            ]
            shifts = [a.mean(axis=0) - b.mean(axis=0) for a, b in pairs if len(a) and len(b)]
            disturbance[other] = float(np.linalg.norm(np.mean(shifts, axis=0))) if shifts else None
    obeyed = [ok for answer in own for ok in answer.obeyed]
    pixels = _mean(miss for answer in own for miss in _pixel_misses(answer, exam))
    return WordScore(len(obeyed), _mean(obeyed), pixels, disturbance)


def _pixel_misses(answer: Answer, exam: Exam) -> Iterable[float]:
    """For each miss of a spatial word, the way to the boundary in normalised pixels."""
    ((group, word),) = answer.spec.items()
    ruler, arm = answer.trial.rulers[group], exam.judge.arm
    camera = arm and answer.trial.scene.camera(arm)
    if not camera or ruler.measure not in PLACE_AXES:
        return
    for reading in answer.readings:
        if ruler.word_for(reading) not in (word, None):
            place = [*(reading.values[name][0] for name in PLACE_AXES), reading.lowest]
            ends = np.array([place, place])
            ends[1, PLACE_AXES[ruler.measure]] = ruler.boundary(word, reading)[0]
            pixels = camera.project(ends) / (camera.intrinsics.width, camera.intrinsics.height)
            if np.isfinite(pixels).all():
                yield float(np.linalg.norm(pixels[1] - pixels[0]))


def _values(answer: Answer, group: str, exam: Exam) -> Array:
    """(samples, size): a group's measure, in the takes' standard deviations."""
    measure = exam.measures[group]
    values = [reading.values[measure] for reading in answer.readings if measure in reading.values]
    return np.array(values) / (exam.deviations[group] or 1)


def _spread(group: str, exam: Exam, answers: Sequence[Answer]) -> float | None:
    free = [_values(answer, group, exam) for answer in answers if group not in answer.spec]
    variance = _mean(values.var(axis=0, ddof=1).sum() for values in free if len(values) > 1)
    return variance and variance**0.5


def _lowest_point(readings: Sequence[Reading], exam: Exam) -> float | None:
    if not (readings and exam.judge.gauges_force):
        return None
    usual = np.median([reading.lowest for reading in exam.readings])
    return float(np.percentile([abs(reading.lowest - usual) for reading in readings], 95))


def _copies(samples: Sequence[Reading], takes: Sequence[Reading]) -> int:
    if not samples:
        return 0
    demonstrated = [take.joints for take in takes]
    neighbours = np.sort(cdist(demonstrated, demonstrated), axis=1)[:, 1]
    nearest = cdist([sample.joints for sample in samples], demonstrated).min(axis=1)
    return int(np.sum(nearest <= _COPY * np.median(neighbours)))


def _mean(values: Iterable[float]) -> float | None:
    known = list(values)
    return float(np.mean(known)) if known else None
