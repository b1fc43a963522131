"""How well each of many measures tells a group's words apart, when some labels are wrong.

`readings` is (takes, measures), and `marks` (takes, words) says which takes bear which word.
"""

import numpy as np

from dab_lfd.arrays import Array

_WRONG_LABELS = 0.05  # the share that is expected, until the takes show otherwise
_IMAGINED = 6  # ordinary takes that are added to each estimate, since a few can crowd by luck
_USUAL_WIDTH = 0.12  # the deviation of a word's ranks


def separation(readings: Array, marks: Array) -> tuple[Array, Array]:
    """Each measure's score in nats, (measures,), and its trust in each label, (takes, measures)."""
    labelled = marks.any(axis=1)
    ranks = ((readings.argsort(axis=0).argsort(axis=0) + 0.5) / len(readings))[labelled]
    marks = marks[labelled]
    likelihood, trust = _crowding(ranks, marks)
    if marks.shape[1] > 1:
        # A teacher who shows "left" and "right" goes neither forward nor back. Such takes crowd
        # on a measure that they are not about, but all in one place.
        together, _ = _crowding(ranks, np.ones((len(marks), 1), bool))
        likelihood -= np.maximum(together, 0)
    # Ranks cannot tell a wide gap from a narrow one, so the gap breaks ties.
    means, variances = moments(readings[labelled], marks, trust)
    gap = np.log1p(means.var(axis=0) / (variances.mean(axis=0) + 1e-12))
    everywhere = np.zeros_like(readings)
    everywhere[labelled] = trust
    return likelihood + 0.1 * trust.sum(axis=0) * gap, everywhere


def moments(readings: Array, marks: Array, trust: Array) -> tuple[Array, Array]:
    """Each word's mean and variance, (words, measures), with the takes weighted by `trust`."""
    counts = marks.T @ trust
    means = marks.T @ (trust * readings) / counts
    return means, marks.T @ (trust * (readings - marks @ means) ** 2) / counts


def _crowding(ranks: Array, marks: Array) -> tuple[Array, Array]:
    """Nats by which a Gaussian for each word explains `ranks` better than chance, and the trust.

    Ranks among all takes are uniform if a word has nothing to do with a measure, and so are those
    of takes whose label is wrong. The mixture of the two is fitted by expectation maximisation.
    """
    means = np.array([np.median(ranks[word], axis=0) for word in marks.T])
    variances, wrong = np.full_like(means, _USUAL_WIDTH**2), np.full(means.shape[1], 0.2)
    for _ in range(8):
        spread = marks @ variances
        density = np.exp(-((ranks - marks @ means) ** 2) / (2 * spread))
        right = (1 - wrong) * density / np.sqrt(2 * np.pi * spread)
        trust = right / (right + wrong) + 1e-9
        likelihood = np.log(right + wrong).sum(axis=0) + _IMAGINED * np.log(1 - wrong)
        wrong = ((1 - trust).sum(axis=0) + _IMAGINED * _WRONG_LABELS) / (len(marks) + _IMAGINED)
        means, variances = moments(ranks, marks, trust)
        counts = marks.T @ trust
        variances = (counts * variances + _IMAGINED * _USUAL_WIDTH**2) / (counts + _IMAGINED)
    return likelihood, trust
