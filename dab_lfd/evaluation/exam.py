"""Where a model is questioned, and what counts as a right answer there."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.demos.take import Take
from dab_lfd.evaluation.judge import Judge, Reading
from dab_lfd.robot.scene import Scene
from dab_lfd.robot.trajectory import Trajectory

PLACE_AXES = {"forward": 0, "sideways": 1}
"""The measures that are coordinates in the base frame."""


@dataclass(frozen=True, eq=False)
class Ruler:
    """Marks along one of the judge's measures. A motion has the word of the nearest mark."""

    measure: str
    words: tuple[str, ...]
    marks: Array
    """(words, size). A word may have several."""

    def word_for(self, reading: Reading) -> str | None:
        """None for a motion that lacks the measure, because it never pressed."""
        if self.measure not in reading.values:
            return None
        return self.words[self._distances(reading).argmin()]

    def boundary(self, word: str, reading: Reading) -> Array:
        """(size,): where `word` begins, as seen from a motion that missed it."""
        distances = self._distances(reading)
        own = np.where(np.array(self.words) == word, distances, np.inf)
        return (self.marks[own.argmin()] + self.marks[distances.argmin()]) / 2

    def _distances(self, reading: Reading) -> Array:
        return np.linalg.norm(self.marks - reading.values[self.measure], axis=1)


@dataclass(frozen=True, eq=False)
class Trial:
    """A scene that the model has not seen."""

    sample: Callable[[str, Scene, int, int], Sequence[Trajectory]]
    """Called like `Skill.sample`."""
    scene: Scene
    words: tuple[str, ...]
    """What to ask for."""
    rulers: dict[str, Ruler]
    """For each group that can be judged in this scene."""


@dataclass(frozen=True, eq=False)
class Exam:
    """Trials, and the demonstrations that the answers are compared with."""

    method: str
    """A sentence on where the trials come from."""
    judge: Judge
    trials: list[Trial]
    takes: Sequence[Take]
    readings: list[Reading]
    """One for each take."""
    measures: dict[str, str]
    """What each group is judged by."""
    deviations: dict[str, float]
    """The standard deviation of each group's measure over the demonstrations."""
    notes: tuple[str, ...] = ()
