"""Takes as section VI-A of the paper prepares them: padded, split and augmented."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from dab_lfd.arrays import Array, Image
from dab_lfd.demos.take import Take
from dab_lfd.errors import SceneError
from dab_lfd.learning.model import Dab
from dab_lfd.robot.signals import interpolate
from dab_lfd.robot.trajectory import Trajectory

PICTURE_SIZE = 128
STEPS = 240
COPIES = 10
"""Of each take after augmentation, itself included."""

_NOISE = 0.05
"""Of each channel's standard deviation."""
_LONGEST_SHIFT = STEPS // 10


@dataclass(frozen=True, eq=False)
class Format:
    """How takes become the networks' inputs, and their outputs become motions."""

    duration: float
    """s: that of the longest take."""
    mean: Array
    scale: Array
    """Both (2 × joints,): the positions' channels, then the efforts'."""
    has_camera: bool

    @classmethod
    def fit(cls, takes: Sequence[Take]) -> Self:
        """The format in which each channel of these takes is standardised."""
        duration = max(take.motion.duration for take in takes)
        rows = np.concatenate([_padded(take.motion, duration) for take in takes])
        has_camera = takes[0].scene.image is not None
        return cls(duration, rows.mean(axis=0), np.maximum(rows.std(axis=0), 1e-3), has_camera)

    def trajectory(self, motion: Trajectory) -> Array:
        """x, (2 × joints, 240)."""
        return ((_padded(motion, self.duration) - self.mean) / self.scale).T.astype(np.float32)

    def picture(self, image: Image | None) -> Array:
        """I, (3, 128, 128) in [0, 1]; empty for a task with no camera."""
        if not self.has_camera:
            return np.zeros(0, np.float32)
        if image is None:
            raise SceneError("This model was trained with pictures. Give it one of the scene.")
        square = cv2.resize(image, (PICTURE_SIZE, PICTURE_SIZE), interpolation=cv2.INTER_AREA)
        return square.transpose(2, 0, 1).astype(np.float32) / 255

    def dab(self, trajectory: Array) -> Dab:
        """The motion that x, (2 × joints, 240), stands for."""
        position, effort = np.hsplit(trajectory.T * self.scale + self.mean, 2)
        return Dab(np.linspace(0, self.duration, STEPS), position, effort)


def validation_split(takes: Sequence[Take], rng: np.random.Generator) -> Array:
    """(takes,) bool: a tenth of the takes, drawn evenly from all words."""
    by_word = sorted(rng.permutation(len(takes)), key=lambda index: takes[index].words)
    return np.isin(np.arange(len(takes)), by_word[5::10])


def augment(trajectory: Array, rng: np.random.Generator) -> list[Array]:
    """x, (channels, 240), and nine copies, each either noisy or slid towards its start."""
    copies = [trajectory]
    while len(copies) < COPIES:
        if rng.random() < 0.5:
            copies.append(trajectory + _NOISE * rng.standard_normal(trajectory.shape, np.float32))
        else:
            later = np.arange(STEPS) + rng.integers(1, _LONGEST_SHIFT, endpoint=True)
            copies.append(trajectory[:, np.minimum(later, STEPS - 1)])
    return copies


def _padded(motion: Trajectory, duration: float) -> Array:
    """(240, 2 × joints), with the last values held until `duration`."""
    channels = np.hstack([motion.position, motion.effort])
    return interpolate(np.linspace(0, duration, STEPS), motion.time, channels)
