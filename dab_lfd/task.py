"""The task file: all that changes from one lab to the next."""

from collections import Counter
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import (
    Field,
    PositiveFloat,
    ValidationError,
    field_validator,
    model_validator,
)

from dab_lfd.errors import TaskError
from dab_lfd.files import CONFIG, URDF
from dab_lfd.sections import Section, Word, explain, read_yaml

DEFAULT_TASK = "pr2_dab"


class Topics(Section):
    """Where the robot publishes and listens. A task with no `image` has no camera."""

    joint_states: str = "/joint_states"
    image: str | None = None
    """The raw topic; its `/compressed` sibling serves as well."""
    camera_info: str | None = None
    wrench: str | None = None
    """A force sensor at the wrist (WrenchStamped), on which the controller closes its loop."""
    command: str | None = None
    """Where the arm takes its commands, of the type that `Control.output` says."""
    command_wrench: str | None = None
    """Where a Cartesian controller takes a force (WrenchStamped), if it takes one."""

    @field_validator("image")
    @classmethod
    def _raw(cls, topic: str | None) -> str | None:
        return topic and topic.removesuffix("/compressed")


class Robot(Section):
    """The arm's geometry. The surface that it presses faces along the base frame's z axis."""

    urdf: str = Field(repr=False)
    """The URDF's text. A task file gives a path instead, which `Task.load` reads."""
    base_frame: str
    tool_frame: str
    camera_frame: str | None = None
    """An optical frame: z forward, x right, y down."""
    compensates_gravity: bool
    """Whether the arm floats under a torque command of zero."""
    posture: dict[str, float] = Field(default_factory=dict)
    """Where the joints outside the task stand (rad or m) if the joint states do not say."""


class Limits(Section):
    """What neither a sample nor a teacher may exceed, beside the URDF's own limits."""

    force: PositiveFloat = 30.0
    """N, at the tool."""
    tool_speed: PositiveFloat = 1.0
    """m/s."""
    workspace: tuple[tuple[float, float, float], tuple[float, float, float]] | None = None
    """The lowest and the highest corner of the box that holds the tool; m, base frame."""
    collision_force: PositiveFloat = 10.0
    """N: a sudden force where the tool should touch nothing stops a dab."""
    tracking_error: PositiveFloat = 0.04
    """m between the tool and where it should be."""


class Control(Section):
    """How the arm is commanded, and how it feels for the surface."""

    output: Literal["torque", "pose", "position"] = "torque"
    """Float64MultiArray in the task's order, PoseStamped for the tool, or JointTrajectory."""
    stiffness: PositiveFloat = 800.0
    """N/m of the Cartesian controller that takes a `pose` output."""
    search_range: PositiveFloat = 0.03
    """m above and below a sample's own surface within which the real one is felt for."""
    search_speed: PositiveFloat = 0.02
    """m/s."""


class Task(Section):
    """An arm, its topics, and the words that a teacher says about its takes."""

    joints: tuple[str, ...] = Field(min_length=1)
    topics: Topics = Topics()
    robot: Robot | None = None
    effort: Literal["torque", "current", "none"] = "torque"
    """What the joint states' `effort` holds."""
    torque_constants: tuple[float, ...] | None = None
    """N·m at each joint for one unit of `effort`; needed if that is a current."""
    groups: dict[str, tuple[Word, ...]] = Field(min_length=1)
    """Words that exclude each other. Each group becomes a latent axis."""
    synonyms: dict[Word, tuple[Word, ...]] = Field(default_factory=dict)
    fillers: tuple[Word, ...] = ()
    """Words that a spec may hold and that mean nothing."""
    limits: Limits = Limits()
    lab: str = "main"
    """The shipped lab that simulates the robot, unless `--lab` names another."""
    control: Control = Control()

    @property
    def group_of(self) -> dict[str, str]:
        """Each word's group."""
        return {word: group for group, words in self.groups.items() for word in words}

    @classmethod
    def load(cls, path: str | Path = DEFAULT_TASK) -> Self:
        """Read a task file, or the shipped task of that name, with its URDF."""
        shipped = CONFIG / f"{path}.yaml"
        file = Path(path) if Path(path).is_file() or not shipped.is_file() else shipped
        fields = read_yaml(file)
        match fields:
            case {"robot": {"urdf": str(name)} as robot}:
                fields["robot"] = {**robot, "urdf": _read_urdf(name, file)}
        return cls.of(fields, source=str(file))

    @classmethod
    def of(cls, fields: Any, source: str) -> Self:
        """Check a task's fields, the URDF's text among them. `source` names them in errors."""
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            raise TaskError(f"{source}: {explain(error)}. Correct the task file.") from error

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        for group, words in self.groups.items():
            if len(words) < 2:
                raise ValueError(f"the group {group!r} needs two words or more")
        if strangers := set(self.synonyms) - set(self.group_of):
            raise ValueError(f"synonyms are given for {sorted(strangers)}, which no group has")
        vocabulary = [*self.groups.values(), *self.synonyms.values(), self.fillers]
        for names in (self.joints, [word for words in vocabulary for word in words]):
            if twice := [name for name, count in Counter(names).items() if count > 1]:
                raise ValueError(f"{twice[0]!r} is listed twice")
        if self.effort == "current" and self.torque_constants is None:
            raise ValueError("an effort that is a current needs torque_constants")
        if self.torque_constants is not None and len(self.torque_constants) != len(self.joints):
            raise ValueError("torque_constants needs one value for each joint")
        return self


def _read_urdf(name: str, task_file: Path) -> str:
    for folder in (task_file.parent, URDF):
        if (folder / name).is_file():
            return (folder / name).read_text(encoding="utf-8", errors="replace")
    raise TaskError(
        f"{task_file} names the URDF {name}, which is neither beside it nor shipped. "
        "Give its path relative to the task file."
    )
