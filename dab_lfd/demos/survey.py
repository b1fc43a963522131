"""All the takes of a data set in brief, with those flagged that are unlike the rest."""

from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
from scipy.spatial import KDTree

from dab_lfd.arrays import Array
from dab_lfd.demos.dataset import DataSet
from dab_lfd.demos.health import Health
from dab_lfd.errors import DataError
from dab_lfd.progress import Progress, silent
from dab_lfd.robot.arm import Arm
from dab_lfd.robot.efforts import EffortModel
from dab_lfd.robot.signals import smooth
from dab_lfd.robot.trajectory import Trajectory

_STEP = 0.04
"""s between the points of a sketch."""
_POINTS = 300
"""At most, in a sketch."""
_FITTED = 30
"""Takes from which the efforts of free motion are learned."""
_COMPANY = 8
"""Takes, below which none is called unlike the rest."""


@dataclass(eq=False)
class Entry:
    """One take, small enough to keep thousands."""

    name: str
    words: tuple[str, ...]
    health: Health
    sketch: Trajectory
    force: Array | None
    """N pressing down, over the sketch's time; None without a URDF or efforts."""
    picture: tuple[int, int] | None
    """Width and height; px."""
    flags: list[str]

    @property
    def peak_force(self) -> float | None:
        """N."""
        return None if self.force is None else float(self.force.max())


@dataclass(eq=False)
class Survey:
    """What `dab-lfd inspect` tells."""

    entries: list[Entry] = field(default_factory=list)
    damaged: dict[str, str] = field(default_factory=dict)
    """The error of each take that cannot be read."""


def survey(dataset: DataSet, names: list[str], progress: Progress = silent) -> Survey:
    """Read the named takes once, one at a time."""
    task, result = dataset.task, Survey()
    arm = Arm(task) if task.robot and task.effort != "none" else None
    efforts = _fit_efforts(dataset, arm) if arm else None
    for count, name in enumerate(names, start=1):
        progress("Reading takes", count / len(names))
        try:
            take = dataset.read(name)
        except DataError as error:
            result.damaged[name] = str(error)
            continue
        health, sketch, image = Health.of(take, task), _sketch(take.motion), take.scene.image
        force = None
        if arm and efforts:
            force = smooth(efforts.force(arm.at(take.scene.posture), sketch), 1.0)
        size = None if image is None else (image.shape[1], image.shape[0])
        result.entries.append(Entry(name, take.words, health, sketch, force, size, [*health.flags]))
    if len(result.entries) >= _COMPANY:
        for flag in (_flag_durations, _flag_forces, _flag_paths):
            flag(result.entries)
    return result


def _sketch(motion: Trajectory) -> Trajectory:
    return motion.resampled(max(_STEP, motion.duration / _POINTS))


def _fit_efforts(dataset: DataSet, arm: Arm) -> EffortModel | None:
    names, takes = dataset.names, []
    for name in names[:: len(names) // _FITTED + 1]:
        with suppress(DataError):
            takes.append(dataset.read(name, picture=False))
    if not takes:
        return None
    return EffortModel.fit(arm.at(takes[0].scene.posture), [_sketch(t.motion) for t in takes])


def _flag_durations(entries: list[Entry]) -> None:
    usual = np.median([entry.health.duration for entry in entries])
    for entry in entries:
        if not 1 / 3 < entry.health.duration / usual < 3:
            entry.flags.append(f"most takes last about {usual:.1f} s")


def _flag_forces(entries: list[Entry]) -> None:
    """Soft and hard takes differ manifold, so the bounds lie well outside the quartiles."""
    if entries[0].force is None:
        return
    peaks = np.array([entry.peak_force for entry in entries])
    low, high = np.percentile(peaks, [25, 75])
    for entry, peak in zip(entries, peaks, strict=True):
        if low > 2.0 and peak < low / 3:
            entry.flags.append("it hardly presses")
        elif peak > max(3 * high, 5.0):
            entry.flags.append("it presses far harder than the rest")


def _flag_paths(entries: list[Entry]) -> None:
    """Takes may form clusters, one for each word, so an odd take is one without neighbours."""
    angles = np.array([[*e.sketch.position.min(0), *e.sketch.position.max(0)] for e in entries])
    extents = np.hstack([np.sin(angles), np.cos(angles)])  # Whole turns make no difference.
    distances = KDTree(extents).query(extents, k=3)[0][:, -1]
    for index in np.flatnonzero(distances > max(4 * np.median(distances), 0.5)):
        entries[index].flags.append("it moves unlike any other")
