"""What both presets' networks share: how they are fed, and how they are stored."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Generic, TypeVar, cast

import numpy as np
import torch
from torch import nn

from dab_lfd.arrays import Array, Image
from dab_lfd.errors import ModelError
from dab_lfd.preference.examples import Examples

Network = TypeVar("Network", bound=nn.Module)
_PATHS_A_SCENE = 16


@dataclass(frozen=True, eq=False)
class Stored(Generic[Network]):
    """A trained network as plain arrays, which an archive can hold."""

    architecture: ClassVar[type[nn.Module]]
    weights: dict[str, Array]

    @cached_property
    def network(self) -> Network:
        """The network, ready to answer."""
        network = self.architecture()
        try:
            network.load_state_dict({name: torch.tensor(w) for name, w in self.weights.items()})
        except RuntimeError as error:
            raise ModelError("The model's weights do not fit its preset. Train again.") from error
        return cast(Network, network.eval())


def weights_of(network: nn.Module) -> dict[str, Array]:
    """What `Stored` keeps of a network."""
    return {name: tensor.contiguous().numpy() for name, tensor in network.state_dict().items()}


def batches(
    examples: Examples, size: int, rng: np.random.Generator
) -> Iterator[tuple[Image, Array, Array]]:
    """Without end: pictures (B, H, W, 3), and controls (B, N, 2) and verdicts (B, N) for each.

    Looking at a picture costs far more than judging a path, so its paths go together.
    """
    rows = np.argsort(examples.scene, kind="stable")
    counts = np.bincount(examples.scene)
    first = np.cumsum(counts) - counts
    paths = np.arange(min(counts.max(), _PATHS_A_SCENE))
    controls, valid = examples.controls.astype(np.float32), examples.valid.astype(np.float32)
    while True:
        for scenes in np.array_split(rng.permutation(len(counts)), -(-len(counts) // size)):
            start, count = rng.integers(counts[scenes])[:, None], counts[scenes, None]
            chosen = rows[first[scenes, None] + (start + paths) % count]
            yield examples.pictures[scenes], controls[chosen], valid[chosen]
