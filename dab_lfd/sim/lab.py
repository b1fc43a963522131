"""A simulated lab: its table, its robot's flaws, and what its teacher means by each word."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    Field,
    NonNegativeFloat,
    PositiveFloat,
    ValidationError,
    model_validator,
)

from dab_lfd.errors import TaskError
from dab_lfd.files import CONFIG
from dab_lfd.sections import Section, Word, explain, read_yaml
from dab_lfd.sim.factors import UNITS
from dab_lfd.task import Task

LABS = CONFIG / "labs"


Share = Annotated[float, Field(ge=0, le=1)]
Colour = tuple[Share, Share, Share]
Pixels = Annotated[int, Field(ge=16, le=4096)]


class Factor(Section):
    """A continuum, with a word for each end and a gap between them that neither word uses."""

    range: tuple[float, float]
    words: tuple[Word, Word]
    """For the low end, then for the high end."""
    gap: float = Field(0.2, ge=0, le=0.25)
    """As a share of the range."""

    @property
    def boundary(self) -> float:
        """The middle of the gap."""
        return sum(self.range) / 2

    def range_of(self, word: str | None) -> tuple[float, float]:
        """What a teacher does on saying `word`: any other word leaves the whole range."""
        low, high = self.range
        margin = self.gap * (high - low) / 2
        ends = (low, self.boundary - margin), (self.boundary + margin, high)
        return ends[self.words.index(word)] if word in self.words else self.range

    def word_for(self, value: float) -> str:
        """The word that `value` obeys."""
        return self.words[int(value > self.boundary)]


class Thing(Section):
    """Something on the table."""

    shape: Literal["cube", "cup", "ball", "plate", "knife"]
    colour: Colour
    size: PositiveFloat
    """m: its edge, its diameter or its length."""
    place: tuple[float, float, float] | None = None
    """x and y in m and yaw in rad. Without it, each scene draws one."""

    @property
    def height(self) -> float:
        """m."""
        return {"cup": 1.1 * self.size, "plate": 0.012, "knife": 0.014}.get(self.shape, self.size)


class Lab(Section):
    """All that the simulator knows and the robot's software does not. Lengths are in m."""

    table_height: float
    """In the base frame, like every place."""
    home: dict[str, float]
    """The task's joints with the sponge held level above the table; rad."""
    landmark: Thing
    landmark_area: tuple[tuple[float, float], tuple[float, float]]
    """The lowest and the highest (x, y) of the landmark's centre."""
    factors: dict[str, Factor]
    """One for each key of `UNITS`. `factors.measure` defines them."""
    distractors: tuple[Thing, ...] = ()
    table_colour: Colour = (0.72, 0.6, 0.45)
    light: tuple[PositiveFloat, PositiveFloat] = (0.65, 1.15)
    """The range of the room's brightness; 1 is normal."""
    picture: tuple[Pixels, Pixels] = (960, 540)
    """Width and height."""
    field_of_view: float = Field(53.5, gt=0, lt=180)
    """Vertical, in degrees."""
    posture: dict[str, float] = Field(default_factory=dict)
    """Where the head and torso stand, if not where the task says; rad or m."""
    pace: PositiveFloat = 1.0
    """How fast the teacher moves through the air."""

    contact_stiffness: float = Field(2000.0, ge=100, le=100_000)
    """N/m, of sponge and table together."""
    joint_friction: NonNegativeFloat = 0.3
    """N·m of dry friction in every joint."""
    mass_scale: PositiveFloat = 1.0
    """The arm's true masses and inertias over the URDF's."""
    damping_scale: NonNegativeFloat = 1.0
    """The joints' true damping over the URDF's."""
    residue: float = Field(0.025, ge=-1, le=1)
    """The share of its weight that an arm which compensates gravity leaves to its motors."""
    effort_noise: NonNegativeFloat = 0.05
    """N·m, one standard deviation."""
    wrench_noise: NonNegativeFloat = 0.1
    """N, one standard deviation."""
    watchdog: PositiveFloat = 0.1
    """s without a command after which the robot drops the last one and comes to rest."""

    @classmethod
    def load(cls, path: str | Path = "main") -> Self:
        """Read a lab file, or the shipped lab of that name.

        A file with `like: NAME` takes the keys that it leaves out from that shipped lab.
        """
        file = Path(path) if Path(path).is_file() else _shipped(path)
        match fields := read_yaml(file):
            case {"like": name, **changes}:
                fields = cls.load(_shipped(name)).model_dump() | changes
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            raise TaskError(f"{file}: {explain(error)}. Correct the lab file.") from error

    @classmethod
    def of(cls, task: Task, origin: dict[str, Any] | None = None) -> Self:
        """The lab that a data set's or a model's `origin` records, or else the task's own."""
        simulated = (origin or {}).get("simulated")
        return cls.model_validate(simulated) if simulated else cls.load(_shipped(task.lab))

    def but(self, **changes: Any) -> Self:
        """This lab with some fields changed."""
        return self.model_validate(self.model_dump() | changes)

    @property
    def clear_height(self) -> float:
        """Above this, the sponge passes over everything on the table."""
        return self.table_height + max(t.height for t in (self.landmark, *self.distractors))

    @property
    def factor_of(self) -> dict[str, str]:
        """Each word's factor."""
        return {word: name for name, factor in self.factors.items() for word in factor.words}

    def obeys(self, word: str, measured: dict[str, float]) -> bool:
        """Whether a dab lies on the word's side of the gap's middle."""
        name = self.factor_of[word]
        return self.factors[name].word_for(measured[name]) == word

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if set(self.factors) != set(UNITS):
            raise ValueError(f"the factors must be {', '.join(UNITS)}")
        for name, factor in self.factors.items():
            if factor.range[0] >= factor.range[1]:
                raise ValueError(f"the range of {name} must run from low to high")
            if UNITS[name] != "m" and factor.range[0] <= 0:
                raise ValueError(f"the range of {name} must be positive")
        return self


def _shipped(name: object) -> Path:
    labs = {file.stem: file for file in sorted(LABS.glob("*.yaml"))}
    if str(name) not in labs:
        raise TaskError(f"There is no lab {name}. The shipped ones are {', '.join(labs)}.")
    return labs[str(name)]
