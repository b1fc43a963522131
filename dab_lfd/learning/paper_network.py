"""The networks of Table IV in Hristov and Ramamoorthy's "Separating Manners of Execution"."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.parametrizations import weight_norm

from dab_lfd.arrays import Array
from dab_lfd.learning.paper_data import PICTURE_SIZE, STEPS
from dab_lfd.task import Task

FREE_AXES = 3
"""Beside one axis for each word group: five groups give the paper's eight latents."""

_PICTURE_CODE = 4
_TRAJECTORY_CODE = 32


class Network(nn.Module):
    """Pictures are (B, 3, 128, 128) in [0, 1], trajectories (B, channels, 240), codes (B, axes)."""

    def __init__(self, task: Task, has_camera: bool) -> None:
        super().__init__()
        self.axes = len(task.groups) + FREE_AXES
        channels = 2 * len(task.joints)
        context = _PICTURE_CODE if has_camera else 0
        self.picture_encoder = _picture_encoder() if has_camera else None
        self.trajectory_encoder = _trajectory_encoder(channels)
        self.mlp = nn.Sequential(  # Table IV (c)
            *_activated(nn.Linear(context + _TRAJECTORY_CODE, 32), nn.Linear(32, 32)),
            nn.Linear(32, 2 * self.axes),
        )
        self.decoder = nn.Sequential(  # Table IV (d)
            TemporalBlock(context + self.axes + 1, 20, dilation=1),
            nn.LeakyReLU(),
            TemporalBlock(20, 20, dilation=2),
            nn.LeakyReLU(),
            TemporalBlock(20, channels, dilation=4),
        )
        self.classifiers = nn.ModuleList(nn.Linear(1, len(words)) for words in task.groups.values())

    def see(self, pictures: Tensor) -> Tensor:
        """The pictures' codes i: (B, 4), or (B, 0) for a task with no camera."""
        if self.picture_encoder is None:
            return pictures.new_zeros(len(pictures), 0)
        return self.picture_encoder(pictures)

    def encode(self, trajectories: Tensor, context: Tensor) -> tuple[Tensor, Tensor]:
        """μ and log σ of q(c | x, i); Equation 6."""
        both = torch.cat([context, self.trajectory_encoder(trajectories)], dim=1)
        mean, log_sigma = self.mlp(both).chunk(2, dim=1)
        return mean, log_sigma

    def decode(self, codes: Tensor, context: Tensor) -> Tensor:
        """The mean of p(x | c, i); Equation 3, with [i; c] tiled over time as in section V-B."""
        tiled = torch.cat([context, codes], dim=1)[:, :, None].expand(-1, -1, STEPS)
        time = torch.arange(1, STEPS + 1, device=codes.device) / STEPS
        return self.decoder(torch.cat([tiled, time.expand(len(codes), 1, STEPS)], dim=1))

    def classify(self, codes: Tensor) -> list[Tensor]:
        """Each group's logits, (B, words), from its own axis alone; π in Equation 7."""
        return [classify(codes[:, [axis]]) for axis, classify in enumerate(self.classifiers)]

    def load(self, weights: dict[str, Array]) -> None:
        """Take on what `weights` gave."""
        self.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})

    def weights(self) -> dict[str, Array]:
        """The parameters, free of any device."""
        return {name: tensor.cpu().numpy() for name, tensor in self.state_dict().items()}

    @torch.inference_mode()
    def posterior(self, trajectories: Array, picture: Array) -> tuple[Array, Array]:
        """μ and σ of the codes of trajectories that share one picture."""
        context = self.see(torch.tensor(picture[None])).expand(len(trajectories), -1)
        mean, log_sigma = self.encode(torch.tensor(trajectories), context)
        return mean.numpy(), log_sigma.exp().numpy()

    @torch.inference_mode()
    def generate(self, codes: Array, picture: Array) -> Array:
        """The trajectories of codes that share one picture."""
        context = self.see(torch.tensor(picture[None])).expand(len(codes), -1)
        return self.decode(torch.tensor(codes, dtype=torch.float32), context).numpy()

    @torch.inference_mode()
    def likelihoods(self, codes: Array) -> list[Array]:
        """Each group's probabilities, (B, words); Equation 7."""
        logits = self.classify(torch.tensor(codes, dtype=torch.float32))
        return [group.double().softmax(dim=1).numpy() for group in logits]


class TemporalBlock(nn.Module):
    """Two dilated causal convolutions and a skip connection, after Bai et al. (2018)."""

    def __init__(self, inputs: int, outputs: int, dilation: int, kernel: int = 5) -> None:
        super().__init__()
        self.past = (kernel - 1) * dilation
        self.first = weight_norm(nn.Conv1d(inputs, outputs, kernel, dilation=dilation))
        self.second = weight_norm(nn.Conv1d(outputs, outputs, kernel, dilation=dilation))
        self.skip = nn.Conv1d(inputs, outputs, 1) if inputs != outputs else nn.Identity()

    def forward(self, sequence: Tensor) -> Tensor:
        """(B, inputs, T) to (B, outputs, T)."""
        hidden = functional.leaky_relu(self.first(functional.pad(sequence, (self.past, 0))))
        hidden = functional.leaky_relu(self.second(functional.pad(hidden, (self.past, 0))))
        return hidden + self.skip(sequence)


def _picture_encoder() -> nn.Sequential:
    """Table IV (a)."""
    widths = pairwise([3, 32, 32, 64, 64, 64])
    return nn.Sequential(
        *_activated(*(nn.Conv2d(a, b, 3, stride=2, padding=1) for a, b in widths)),
        nn.Flatten(),
        *_activated(nn.Linear(64 * (PICTURE_SIZE // 2**5) ** 2, 256)),
        nn.Linear(256, _PICTURE_CODE),
    )


def _trajectory_encoder(channels: int) -> nn.Sequential:
    """Table IV (b), whose numbers of channels are cut off in print."""
    layers = zip(pairwise([channels, 32, 32, 32]), [7, 5, 3], strict=True)
    return nn.Sequential(
        *_activated(*(nn.Conv1d(a, b, k, stride=2, padding=k // 2) for (a, b), k in layers)),
        nn.Flatten(),
        *_activated(nn.Linear(32 * STEPS // 2**3, 256)),
        nn.Linear(256, _TRAJECTORY_CODE),
    )


def _activated(*layers: nn.Module) -> list[nn.Module]:
    return [module for layer in layers for module in (layer, nn.LeakyReLU())]
