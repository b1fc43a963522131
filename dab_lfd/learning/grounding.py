"""Letting the labels choose what each latent axis reads.

A few labels cannot shape a free-form encoder, but they are plenty to pick one measure from a bank.
Every take, labelled or not, then has a value on every axis.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, compress

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.learning.measures import Measure, Space
from dab_lfd.learning.model import FEWEST_TAKES, Axis, Meaning
from dab_lfd.learning.separation import moments, separation
from dab_lfd.learning.words import probabilities

_FOLDS = 5
_APART = 2.5  # deviations between two words that an axis tells apart


@dataclass(frozen=True, eq=False)
class Evidence:
    """The takes that grounding learns from, and what their words might be about."""

    names: Sequence[str]
    words: Sequence[tuple[str, ...]]
    forms: Array
    """(takes, size)."""
    bank: list[Measure]
    spaces: list[Space]
    frames: Sequence[list[Measure]] = ([],)
    """Further measures, in lists of which all groups must use the same one."""


@dataclass(frozen=True, eq=False)
class _Choice:
    measure: Measure
    readings: Array
    """(takes,), in the measure's scale."""
    trust: Array
    """(takes,): how likely each label is right; 0 for takes with no word of the group."""
    score: float
    """Nats."""
    lead: float
    """Nats by which it beat the next measure."""


def ground(groups: dict[str, tuple[str, ...]], evidence: Evidence) -> list[tuple[Axis, Measure]]:
    """An axis for each group with a word to learn; more if its words do not lie along one line."""
    labels = {group: _labels(words, evidence.words) for group, words in groups.items()}
    labels = {group: marks for group, marks in labels.items() if marks.any()}
    evidence = replace(evidence, bank=[*_frame(labels.values(), evidence), *evidence.bank])
    chosen: dict[str, list[_Choice]] = {}
    # The surest group chooses first, so that a doubtful one cannot take its measure.
    for group in sorted(labels, key=lambda g: -_best(labels[g], evidence, []).lead):
        taken = [choice for choices in chosen.values() for choice in choices]
        chosen[group] = _choose(labels[group], evidence, taken)

    grounded = []
    for group, marks in labels.items():
        axes = [_axis(group, groups[group], marks, choice) for choice in chosen[group]]
        own = _chance_of_own_word(axes, groups[group], marks)
        suspects = tuple(compress(evidence.names, own < 0.05))
        accuracy = _cross_validate(groups[group], marks, evidence)
        for axis, choice in zip(axes, chosen[group], strict=True):
            grounded.append((replace(axis, accuracy=accuracy, suspects=suspects), choice.measure))
    return grounded


def _labels(words: tuple[str, ...], said: Sequence[tuple[str, ...]]) -> Array:
    """(takes, words) booleans; the column of a word with too few takes is empty."""
    marks = np.array([[word in label for word in words] for label in said])
    return marks & (marks.sum(axis=0) >= FEWEST_TAKES)


def _frame(labels: Collection[Array], evidence: Evidence) -> list[Measure]:
    """The frame in which the words part best. "Left" and "behind" turn together, so both count."""

    def support(frame: list[Measure]) -> float:
        framed = replace(evidence, bank=[*frame, *evidence.bank], spaces=[])
        return sum(_best(marks, framed, []).score for marks in labels)

    return max(evidence.frames, key=support)


def _choose(marks: Array, evidence: Evidence, taken: list[_Choice]) -> list[_Choice]:
    """The group's best measure, and one more for each pair of words that those before confuse."""
    choices = [_best(marks, evidence, taken)]
    known = np.flatnonzero(marks.any(axis=0))
    for pair in map(list, combinations(known, 2)):
        if len(choices) >= len(known) - 1:
            break
        if not any(_tells_apart(choice, marks[:, pair]) for choice in choices):
            extra = _best(marks[:, pair], evidence, taken + choices)
            if _tells_apart(extra, marks[:, pair]):
                trust = np.where(marks[:, pair].any(axis=1), extra.trust, choices[0].trust)
                choices.append(replace(extra, trust=trust))
    return choices


def _tells_apart(choice: _Choice, pair: Array) -> bool:
    means, variances = moments(choice.readings[:, None], pair, choice.trust[:, None])
    return bool(np.ptp(means) > _APART * np.sqrt(variances.mean()))


def _best(marks: Array, evidence: Evidence, taken: list[_Choice]) -> _Choice:
    """The measure that best tells the words apart."""
    marks = marks[:, marks.any(axis=0)]
    lines = (s.contrast(*pair) for s in evidence.spaces for pair in combinations(marks.T, 2))
    contrasts = list(filter(None, lines))
    measures = [*evidence.bank, *(measure for measure, _ in contrasts)]
    readings = evidence.forms @ np.array([measure.weights for measure in measures]).T
    fair = np.column_stack(
        [readings[:, : len(evidence.bank)], *(held_out for _, held_out in contrasts)]
    )

    scores, trust = separation(fair, marks)
    # The handicap grows with the labels, so a far-fetched measure must be better take for take.
    scores -= np.array([m.handicap for m in measures]) * (1 + marks.sum() / 20)
    if taken:
        scores -= 1e6 * (_explained(readings, np.array([c.readings for c in taken]).T) > 0.95)
    best, lead = int(scores.argmax()), float(np.ptp(np.sort(scores)[-2:]))
    return _Choice(measures[best], readings[:, best], trust[:, best], float(scores[best]), lead)


def _explained(readings: Array, others: Array) -> Array:
    """The share of each column's variance that `others` account for."""
    readings, others = readings - readings.mean(axis=0), others - others.mean(axis=0)
    fitted = others @ np.linalg.lstsq(others, readings, rcond=None)[0]
    return fitted.var(axis=0) / (readings.var(axis=0) + 1e-18)


def _axis(group: str, words: tuple[str, ...], marks: Array, choice: _Choice) -> Axis:
    """Section IV-B: each word's Gaussian, weighted by how likely each label is right."""
    centre, scale = choice.readings.mean(), choice.readings.std() + 1e-12
    values = (choice.readings - centre) / scale
    known = np.flatnonzero(marks.any(axis=0))
    means, variances = moments(values[:, None], marks[:, known], choice.trust[:, None])
    meanings, typicals = {}, choice.measure.quantities(centre + scale * means[:, 0])
    for word, (mean,), (variance,), typical in zip(known, means, variances, typicals, strict=True):
        trust, takes = choice.trust[marks[:, word]], int(marks[:, word].sum())
        trusted = values[marks[:, word]][trust >= trust.max() / 2]
        deviation = np.sqrt((takes * variance + 2 * variances.mean()) / (takes + 1))
        meanings[words[word]] = Meaning(
            mean=float(mean),
            deviation=max(float(deviation), 1e-3),
            low=float(trusted.min()),
            high=float(trusted.max()),
            takes=takes,
            typical=typical if choice.measure.unit else None,
        )
    return Axis(group, choice.measure.name, meanings, values)


def _chances(axes: list[Axis], words: tuple[str, ...]) -> Array:
    """(takes, words): the probability of each word for each training take."""
    chances = probabilities(axes, np.array([axis.values for axis in axes]).T)
    return np.array([chances.get(word, 0 * axes[0].values) for word in words]).T


def _chance_of_own_word(axes: list[Axis], words: tuple[str, ...], marks: Array) -> Array:
    """(takes,); 1 for takes with no word of the group."""
    return np.where(marks.any(axis=1), (_chances(axes, words) * marks).sum(axis=1), 1.0)


def _cross_validate(words: tuple[str, ...], marks: Array, evidence: Evidence) -> float | None:
    """The share of hidden labels that are guessed right, the measure being chosen anew."""
    if marks.any(axis=0).sum() < 2:
        return None
    folds = (marks.cumsum(axis=0) * marks).sum(axis=1) % _FOLDS
    right = 0
    for fold in range(_FOLDS):
        hidden = marks & (folds == fold)[:, None]
        shown = marks & ~hidden
        axes = [_axis("", words, shown, choice) for choice in _choose(shown, evidence, [])]
        right += hidden[np.arange(len(marks)), _chances(axes, words).argmax(axis=1)].sum()
    return float(right / marks.sum())
