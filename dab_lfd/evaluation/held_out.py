"""The exam of a model from recordings: samples are judged by takes that it was not fitted to."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from dab_lfd.arrays import Array
from dab_lfd.demos.take import Take
from dab_lfd.errors import DabError
from dab_lfd.evaluation.exam import PLACE_AXES, Exam, Ruler, Trial
from dab_lfd.evaluation.judge import Judge, Reading
from dab_lfd.learning.paper import PaperModel
from dab_lfd.progress import Progress, silent
from dab_lfd.skill import Skill

FOLDS = 4
_TRIALS_A_WORD = 12
_DOUBTFUL = 0.7
"""A measure that gives fewer takes their own word back is a poor judge."""


@dataclass(frozen=True, eq=False)
class _Evidence:
    """What one measure reads on the takes that bear a group's words."""

    measure: str
    takes: Array
    """(K,): their places among all takes."""
    words: Array
    """(K,)."""
    values: Array
    """(K, size)."""

    def agreement(self) -> float:
        """The share of takes that lie nearest their own word's mean, taken without them."""
        same = (self.words[:, None] == self.words).astype(float)
        others = same - np.eye(len(same))
        distances = cdist(self.values, same @ self.values / same.sum(axis=1)[:, None])
        own = others @ self.values / np.maximum(others.sum(axis=1), 1)[:, None]
        rival = np.where(same, np.inf, distances).min(axis=1)
        return float(np.mean(np.linalg.norm(self.values - own, axis=1) < rival))

    def ruler(self, held_out: Array, index: int, take: Take) -> Ruler | None:
        """The marks for the scene of one held-out take, if there are any for two words."""
        if take.scene.image is None or self.measure not in (*PLACE_AXES, "path"):
            kept = np.isin(self.takes, held_out)
            words = tuple(self.words[kept].tolist())
            return Ruler(self.measure, words, self.values[kept]) if len(set(words)) > 1 else None
        # Where a take goes depends on its scene, so other scenes' takes are no marks here. The
        # scene's own take marks its word, and the other words lie as far from it as on average.
        if index not in self.takes:
            return None
        words = tuple(np.unique(self.words).tolist())
        means = np.array([self.values[self.words == word].mean(axis=0) for word in words])
        own = self.takes.tolist().index(index)
        offset = self.values[own] - means[words.index(self.words[own])]
        return Ruler(self.measure, words, means + offset)


def held_out_exam(skill: Skill, seed: int = 0, progress: Progress = silent) -> Exam:
    """Cross-validate on the takes that a model carries. `seed` is that of the folds' training."""
    takes, judge = skill.takes, Judge(skill.task, skill.takes, skill.presses)
    readings = [judge.read([take.motion], take.scene.posture)[0] for take in takes]
    groups = {
        group: max(candidates, key=_Evidence.agreement)
        for group, words in skill.task.groups.items()
        if (candidates := list(_candidates(words, takes, readings)))
    }
    notes = [
        f"No measure of the judge tells the words of {group} apart well: the best, "
        f"{best.measure}, is right on {best.agreement():.0%} of the takes."
        for group, best in groups.items()
        if best.agreement() < _DOUBTFUL
    ]
    trials = []
    for model, held_out in _folds(skill, seed, notes, progress):
        asked: Counter[str] = Counter()
        for index in held_out:
            take = takes[index]
            rulers = {
                g: r for g, best in groups.items() if (r := best.ruler(held_out, index, take))
            }
            judged = {word for ruler in rulers.values() for word in ruler.words}
            words = [w for w in take.words if w in judged and asked[w] < _TRIALS_A_WORD / FOLDS]
            asked.update(words)
            if words:
                trials.append(Trial(model.sample, take.scene, tuple(words), rulers))
    split = f"in {FOLDS}-fold cross-validation" if skill.preset == "default" else "for validation"
    return Exam(
        method=f"Judged by the nearest take held out {split}, in {len(trials)} takes' scenes.",
        judge=judge,
        trials=trials,
        takes=takes,
        readings=readings,
        measures={group: best.measure for group, best in groups.items()},
        deviations={group: _deviation(best.measure, readings) for group, best in groups.items()},
        notes=tuple(dict.fromkeys(notes)),
    )


def _candidates(
    words: Sequence[str], takes: Sequence[Take], readings: Sequence[Reading]
) -> Iterator[_Evidence]:
    """Each measure that was read on takes of two of the words, the plainest first."""
    for measure in max((reading.values for reading in readings), key=len):
        rows = [
            (index, word, reading.values[measure])
            for index, (take, reading) in enumerate(zip(takes, readings, strict=True))
            for word in take.words
            if word in words and measure in reading.values
        ]
        if len({word for _, word, _ in rows}) > 1:
            yield _Evidence(measure, *map(np.array, zip(*rows, strict=True)))


def _deviation(measure: str, readings: Sequence[Reading]) -> float:
    values = [reading.values[measure] for reading in readings if measure in reading.values]
    return float(np.linalg.norm(np.std(values, axis=0)))


def _folds(
    skill: Skill, seed: int, notes: list[str], progress: Progress
) -> Iterator[tuple[Skill, Array]]:
    """Models, each with the places of the takes that it has not seen."""
    takes = skill.takes
    if isinstance(skill.model, PaperModel):
        yield skill, np.flatnonzero([take.name in skill.model.held_out for take in takes])
        return
    by_word = np.array(sorted(range(len(takes)), key=lambda index: takes[index].words))
    for fold in range(FOLDS):
        held_out = by_word[fold::FOLDS]
        rest = [take for index, take in enumerate(takes) if index not in held_out]
        try:
            yield Skill.fit(skill.task, rest, seed=seed), held_out
        except DabError as error:
            notes.append(f"A fold could not be trained. {error}")
        progress("Training without a quarter of the takes", (fold + 1) / FOLDS)
