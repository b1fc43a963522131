"""One demonstration."""

from dataclasses import dataclass

from dab_lfd.robot.scene import Scene
from dab_lfd.robot.trajectory import Trajectory


@dataclass(frozen=True, eq=False)
class Take:
    """A motion, the scene at its start, and what the teacher said about it."""

    name: str
    motion: Trajectory
    """At the real stamps, with no jumps of a whole turn."""
    scene: Scene
    words: tuple[str, ...]
    """Words of the task: none, one, or one from each of several groups."""
