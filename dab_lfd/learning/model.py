"""What every preset's model gives to `Skill`, and the types that they share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.demos.take import Take
from dab_lfd.learning.setting import Setting
from dab_lfd.robot.scene import Scene
from dab_lfd.robot.trajectory import Trajectory
from dab_lfd.spec import Spec

FEWEST_TAKES = 3
"""A word with fewer takes is not learned."""


@dataclass(frozen=True)
class Quantity:
    """A value with its unit."""

    value: float
    unit: str

    def __str__(self) -> str:
        return f"{self.value:.3g} {self.unit}".strip()


@dataclass(frozen=True, eq=False)
class Dab(Trajectory):
    """A generated motion."""

    predicted: dict[str, Quantity] = field(default_factory=dict)
    """What it is expected to do, by measure: "force", "hold" and so on."""


@dataclass(frozen=True)
class Meaning:
    """A word's Gaussian on its axis (section IV-B of the paper), in the axis's own scale."""

    mean: float
    deviation: float
    low: float
    high: float
    """`low` and `high` bound the takes that bear the word."""
    takes: int
    typical: Quantity | None = None
    """The mean in the unit of the axis's measure, if it reads one."""


@dataclass(frozen=True, eq=False)
class Axis:
    """A latent axis that is aligned with a group of words."""

    group: str
    measure: str
    """What the axis reads, in words."""
    meanings: dict[str, Meaning]
    """For the group's words that have enough takes."""
    values: Array
    """(takes,): where the training takes lie on it."""
    accuracy: float | None = None
    """The share of labelled takes that get their own word back when held out."""
    suspects: tuple[str, ...] = ()
    """Takes that look mislabelled."""

    @cached_property
    def span(self) -> Array:
        """(2,): the range of `values`, less the odd take at either end."""
        return np.quantile(self.values, [0.01, 0.99])


class Model(Protocol):
    """A dataclass of arrays and plain values, so that `archive` can store it."""

    @property
    def setting(self) -> Setting: ...

    @property
    def axes(self) -> Sequence[Axis]: ...

    @property
    def notes(self) -> Sequence[str]:
        """What training found that the user should know, such as takes that it left out."""

    def look(self, scene: Scene) -> Any:
        """What samples are conditioned on in a scene: the `sight` of the next two methods."""

    def sample(self, spec: Spec, sight: Any, n: int, rng: np.random.Generator) -> list[Dab]:
        """Equations 8 and 9. Each word of `spec` has a meaning on one of the axes."""

    def sweep(self, axis: int, values: Array, sight: Any) -> list[Dab]:
        """One motion for each of `values` (n,) on `axes[axis]`, all other latents being 0."""

    def describe(self, take: Take) -> dict[str, dict[str, float]]:
        """Equation 7: for each group, the probability of each word."""


Trainer = Callable[..., Model]
"""A preset's training: `train(setting, takes, *, seed, device, progress)`, on conformed takes."""
