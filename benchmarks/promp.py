"""The classical baseline: a ProMP from `movement_primitives` for each word."""

import numpy as np
from movement_primitives.promp import ProMP

from dab_lfd.arrays import Array
from dab_lfd.robot.arm import Arm
from dab_lfd.robot.scene import Scene
from dab_lfd.robot.signals import interpolate
from dab_lfd.robot.trajectory import Trajectory
from dab_lfd.sim.lab import Lab
from dab_lfd.skill import Skill
from dab_lfd.spec import parse_label

STEPS = 240
WEIGHTS = 20


class WordPrimitives:
    """Fitted to the takes of a skill from the main lab, and asked like one.

    A ProMP reads no pictures, so it is handed the red cube's place, on which its weights depend
    linearly. The words of a spec add their offsets from the mean of all takes.
    """

    def __init__(self, skill: Skill) -> None:
        self._task, self._arm = skill.task, Arm(skill.task)
        lab = Lab.of(skill.task, skill.origin)
        self._cube_height = lab.table_height + lab.landmark.height / 2
        self._phase = np.linspace(0, 1, STEPS)
        self._promp = ProMP(2 * len(skill.task.joints) + 1, WEIGHTS)
        weights = np.array([self._weights(take.motion) for take in skill.takes])
        cubes = np.array([self._cube(take.scene) for take in skill.takes])
        self._slope = np.linalg.lstsq(cubes, weights, rcond=None)[0]
        self._residuals = weights - cubes @ self._slope
        self._bearers = {
            word: self._residuals[[word in take.words for take in skill.takes]]
            for word in skill.task.group_of
        }

    def sample(self, spec: str, scene: Scene, n: int, seed: int) -> list[Trajectory]:
        """As `Skill.sample`."""
        groups = [self._bearers[word] for word in parse_label(spec, self._task)]
        groups = groups or [self._residuals]
        mean = self._cube(scene) @ self._slope
        covariance = np.mean([np.cov(group.T) for group in groups], axis=0)
        # Twenty takes leave it singular, and LAPACK's SVD then sometimes fails to converge.
        covariance += 1e-10 * np.eye(len(covariance))
        self._promp.from_weight_distribution(mean + sum(g.mean(axis=0) for g in groups), covariance)
        samples = self._promp.sample_trajectories(self._phase, n, np.random.default_rng(seed))
        return [
            Trajectory(self._phase * np.exp(sample[:, -1].mean()), *np.hsplit(sample[:, :-1], 2))
            for sample in samples
        ]

    def _weights(self, motion: Trajectory) -> Array:
        """Of the positions, the efforts and, as one more dimension, the log of the duration."""
        duration = np.full_like(motion.time, np.log(motion.duration))
        channels = np.column_stack([motion.position, motion.effort, duration])
        even = interpolate(self._phase * motion.duration, motion.time, channels)
        return self._promp.weights(self._phase, even)

    def _cube(self, scene: Scene) -> Array:
        """(x, y, 1), from the middle of the red pixels."""
        red, green, blue = np.moveaxis(scene.image.astype(int), 2, 0)
        pixel = np.argwhere(red > 2 * np.maximum(green, blue) + 20).mean(axis=0)[::-1]
        return np.append(scene.camera(self._arm).on_plane(pixel, self._cube_height)[:2], 1)
