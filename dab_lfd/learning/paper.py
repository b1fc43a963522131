"""The model of the presets `paper` and `vae`, once trained. Equation numbers are the paper's."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.demos.take import Take
from dab_lfd.learning.model import Axis, Dab
from dab_lfd.learning.paper_data import Format
from dab_lfd.learning.setting import Setting
from dab_lfd.robot.scene import Scene
from dab_lfd.spec import Spec, Wish

if TYPE_CHECKING:
    from dab_lfd.learning.paper_network import Network

_SHIFTS = {"slightly": -1.0, "plain": 0.0, "very": 1.0}
"""Standard deviations away from the group's other words. The paper itself has no degrees."""


@dataclass(frozen=True, eq=False)
class PaperModel:
    """A conditional VAE over padded joint trajectories, given a picture."""

    setting: Setting
    format: Format
    weights: dict[str, Array]
    axes: tuple[Axis, ...]
    """One for each of the task's groups, in their order."""
    held_out: tuple[str, ...]
    """The validation takes, which no weight and no Gaussian was fitted to."""
    notes: tuple[str, ...]

    def look(self, scene: Scene) -> Array:
        """The picture I."""
        return self.format.picture(scene.image)

    def sample(self, spec: Spec, sight: Array, n: int, rng: np.random.Generator) -> list[Dab]:
        """Draw motions for a spec."""
        codes = rng.standard_normal((n, self._network.axes))  # Equation 8, first case
        for index, axis in enumerate(self.axes):
            if axis.group in spec:
                mean, deviation = _gaussian(axis, spec[axis.group])
                codes[:, index] = mean + deviation * codes[:, index]  # Equation 8, second case
        return self._decode(codes, sight)  # Equation 9

    def sweep(self, axis: int, values: Array, sight: Array) -> list[Dab]:
        """The motions of Figures 6 to 10."""
        return self._decode(np.outer(values, np.eye(self._network.axes)[axis]), sight)

    def describe(self, take: Take) -> dict[str, dict[str, float]]:
        """Equation 7, at the mean of the take's posterior."""
        trajectory = self.format.trajectory(take.motion)
        code, _ = self._network.posterior(trajectory[None], self.look(take.scene))
        groups = zip(self.setting.task.groups.items(), self._network.likelihoods(code), strict=True)
        return {
            group: dict(zip(words, chances[0].tolist(), strict=True))
            for (group, words), chances in groups
        }

    def _decode(self, codes: Array, picture: Array) -> list[Dab]:
        trajectories = self._network.generate(codes, picture)
        return [self.format.dab(trajectory) for trajectory in trajectories]

    @cached_property
    def _network(self) -> "Network":
        # Imported late, so that a model can be inspected without torch.
        from dab_lfd.learning.paper_network import Network

        network = Network(self.setting.task, self.format.has_camera)
        network.load(self.weights)
        return network


def _gaussian(axis: Axis, wish: Wish) -> tuple[float, float]:
    meaning = axis.meanings[wish.word]
    outwards = np.sign(meaning.mean - np.mean([other.mean for other in axis.meanings.values()]))
    return meaning.mean + _SHIFTS[wish.degree] * outwards * meaning.deviation, meaning.deviation
