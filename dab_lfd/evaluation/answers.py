"""Putting an exam's specs to a model."""

import math
from dataclasses import dataclass

import numpy as np

from dab_lfd.errors import DabError
from dab_lfd.evaluation.exam import Exam, Trial
from dab_lfd.evaluation.judge import Reading
from dab_lfd.progress import Progress

_SAMPLES = 10
"""Of each spec in each trial."""
_COMBINATIONS = 40
"""The least number of specs of each length above one word."""


@dataclass(frozen=True, eq=False)
class Answer:
    """What the judge read in the samples of one spec."""

    trial: Trial
    spec: dict[str, str]
    """The word for each group that was mentioned."""
    readings: list[Reading]
    """Empty after a refusal."""
    refusal: str | None = None

    @property
    def obeyed(self) -> list[bool]:
        """Whether each sample obeys every word. One that was refused does not."""
        rulers = self.trial.rulers
        return [
            all(rulers[group].word_for(reading) == word for group, word in self.spec.items())
            for reading in self.readings
        ] or [False] * _SAMPLES


def ask(exam: Exam, progress: Progress) -> list[Answer]:
    """In each trial: the empty spec, each word, and random specs of two and of the most words."""
    rng, answers = np.random.default_rng(0), []
    most = max((len(trial.rulers) for trial in exam.trials), default=0)
    lengths = sorted({2, most} - {0, 1})
    for number, trial in enumerate(exam.trials):
        group_of = {word: group for group, ruler in trial.rulers.items() for word in ruler.words}
        singles = [{group_of[word]: word} for word in trial.words]
        # These share a seed, so that what differs between them is the word's doing.
        answers += [_answer(exam, trial, spec, number) for spec in [{}, *singles]]
        for length in lengths * math.ceil(_COMBINATIONS / len(exam.trials)):
            if length <= len(trial.rulers):
                groups = rng.choice(list(trial.rulers), length, replace=False).tolist()
                spec = {g: str(rng.choice(sorted(set(trial.rulers[g].words)))) for g in groups}
                answers.append(_answer(exam, trial, spec, int(rng.integers(2**32))))
        progress("Judging samples", (number + 1) / len(exam.trials))
    return answers


def _answer(exam: Exam, trial: Trial, spec: dict[str, str], seed: int) -> Answer:
    scene, text = trial.scene, ", ".join(spec.values())
    try:
        motions = trial.sample(text, scene, _SAMPLES, seed)
    except DabError as error:
        return Answer(trial, spec, [], str(error))
    return Answer(trial, spec, exam.judge.read(motions, scene.posture))
