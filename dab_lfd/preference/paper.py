"""The model of Angelov and Ramamoorthy as published: a β-VAE whose code feeds a classifier."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from dab_lfd.arrays import Array, Image
from dab_lfd.preference.examples import Examples, resize
from dab_lfd.preference.networks import Stored, batches, weights_of
from dab_lfd.progress import Progress

LATENTS = 15
_SHAPE = (100, 100)
_SCENES_A_STEP = 32
_HIDDEN = 64  # The paper gives neither the classifier's width nor the convolutions' stride.


class _Network(nn.Module):
    """Figure 3."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder = nn.Sequential(
            *(nn.Conv2d(3, 16, 3, 2, 1), nn.ReLU()),
            *(nn.Conv2d(16, 8, 3, 2, 1), nn.ReLU()),
            *(nn.Conv2d(8, 4, 3, 2, 1), nn.ReLU()),
            *(nn.Flatten(), nn.Linear(4 * 13 * 13, 2 * LATENTS)),
        )
        self.decoder = nn.Sequential(
            *(nn.Linear(LATENTS, 4 * 13 * 13), nn.ReLU(), nn.Unflatten(1, (4, 13, 13))),
            *(nn.ConvTranspose2d(4, 8, 3, 2, 1), nn.ReLU()),
            *(nn.ConvTranspose2d(8, 16, 3, 2, 1, output_padding=1), nn.ReLU()),
            nn.ConvTranspose2d(16, 3, 3, 2, 1, output_padding=1),
        )
        self.classifier = nn.Sequential(
            *(nn.Linear(LATENTS + 2, _HIDDEN), nn.ReLU()),
            *(nn.Linear(_HIDDEN, _HIDDEN), nn.ReLU()),
            nn.Linear(_HIDDEN, 1),
        )

    def encode(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        """q(z_I | I): its mean and log variance, each (B, LATENTS)."""
        mean, log_variance = self.encoder(2 * pictures - 1).chunk(2, dim=1)
        return mean, log_variance

    def classify(self, code: Tensor, controls: Tensor) -> Tensor:
        """C(z) as log odds (B, N), for `code` (B, LATENTS) and `controls` (B, N, 2)."""
        code = code[:, None].expand(-1, controls.shape[1], -1)
        return self.classifier(torch.cat([code, 4 * controls - 2], dim=-1))[..., 0]


@dataclass(frozen=True, eq=False)
class PaperModel(Stored[_Network]):
    """The `paper` preset."""

    architecture = _Network

    @classmethod
    def train(
        cls,
        examples: Examples,
        rng: np.random.Generator,
        progress: Progress,
        *,
        alpha: float = 1.0,
        beta: float = 10.0,
        gamma: float = 1e7,
        epochs: int = 150,
    ) -> Self:
        """Minimise Equation 1. The paper's ablation has α = β = 0 and γ = 1."""
        network = _Network().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        optimiser = torch.optim.Adam(network.parameters(), lr=1e-3)
        schedule = torch.optim.lr_scheduler.StepLR(optimiser, step_size=20, gamma=0.95)
        stream = batches(examples, _SCENES_A_STEP, rng)
        for epoch in range(epochs):
            for _ in range(-(-len(examples.pictures) // _SCENES_A_STEP)):
                seen, controls, valid = next(stream)
                pictures = _tensor(seen)
                mean, log_variance = network.encode(pictures)
                code = mean + torch.randn_like(mean) * (log_variance / 2).exp()
                odds = network.classify(code, torch.from_numpy(controls))
                loss = gamma * _surprise(odds, torch.from_numpy(valid)) / controls.shape[1]
                loss += beta * (mean**2 + log_variance.exp() - 1 - log_variance).sum() / 2
                if alpha:
                    loss += alpha * _surprise(network.decoder(code), pictures)
                optimiser.zero_grad()
                (loss / len(pictures)).backward()
                optimiser.step()
            schedule.step()
            progress("Training", (epoch + 1) / epochs)
        return cls(weights_of(network))

    @torch.inference_mode()
    def log_valid(self, picture: Image, controls: Array) -> Array:
        """(N,): the log probability that the teacher accepts each of `controls` (N, 2)."""
        code, _ = self.network.encode(_tensor(picture[None]))
        odds = self.network.classify(code, torch.tensor(controls[None], dtype=torch.float32))
        return functional.logsigmoid(odds[0].double()).numpy()


def _tensor(pictures: Image) -> Tensor:
    square = np.stack([resize(picture, _SHAPE) for picture in pictures])
    return torch.from_numpy(square).permute(0, 3, 1, 2) / 255


def _surprise(odds: Tensor, truth: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(odds, truth, reduction="sum")
