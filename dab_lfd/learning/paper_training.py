"""The paper's training: Equation 10 under the settings of Appendix B, then section IV-B."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from dab_lfd.arrays import Array
from dab_lfd.demos.take import Take
from dab_lfd.learning.model import FEWEST_TAKES, Axis, Meaning
from dab_lfd.learning.paper import PaperModel
from dab_lfd.learning.paper_data import COPIES, Format, augment, validation_split
from dab_lfd.learning.paper_network import Network
from dab_lfd.learning.setting import Setting
from dab_lfd.progress import Progress

ALPHA = 1.0
BETA = 0.1
UNLABELLED = -1

_BATCH = 8
_LEARNING_RATE = 1e-3


def train(
    setting: Setting,
    takes: Sequence[Take],
    *,
    seed: int,
    device: str,
    progress: Progress,
    gamma: float = 25.0,
    epochs: int = 100,
) -> PaperModel:
    """Fit the model. `gamma` weighs the labels; at 0 this is the paper's baseline VAE."""
    task, rng = setting.task, np.random.default_rng(seed)
    pictured = [take for take in takes if take.scene.image is not None] or takes
    notes = [
        f"{take.name} was left out: it has no picture." for take in takes if take not in pictured
    ]
    takes = pictured
    # The split comes first, or copies of one take would lie on both sides of it.
    held_out = validation_split(takes, rng)
    form = Format.fit(list(compress(takes, ~held_out)))
    copies = np.array([augment(form.trajectory(take.motion), rng) for take in takes])
    pictures = np.array([form.picture(take.scene.image) for take in takes])
    labels = np.array([[_label(take, words) for words in task.groups.values()] for take in takes])

    torch.manual_seed(seed)
    network = Network(task, form.has_camera).to(device)
    data = [torch.tensor(part[~held_out], device=device) for part in (copies, pictures, labels)]
    _optimise(network, data, gamma, epochs, progress)
    network.cpu()

    mean, sigma = np.stack(list(map(network.posterior, copies, pictures)), axis=1)
    codes = (mean + sigma * rng.standard_normal(mean.shape))[~held_out].reshape(-1, network.axes)
    weights, guesses = network.likelihoods(codes), network.likelihoods(mean[:, 0])
    axes = []
    for j, (group, words) in enumerate(task.groups.items()):
        values = mean[:, 0, j].astype(float)
        meanings = {
            word: _meaning(codes[:, j], weights[j][:, i], values[labels[:, j] == i])
            for i, word in enumerate(words)
            if np.sum(labels[:, j] == i) >= FEWEST_TAKES
        }
        right = (guesses[j].argmax(axis=1) == labels[:, j])[held_out & (labels[:, j] != UNLABELLED)]
        accuracy = float(right.mean()) if right.size else None
        axes.append(Axis(group, f"latent {j}", meanings, values, accuracy))
    names = tuple(take.name for take in compress(takes, held_out))
    return PaperModel(setting, form, network.weights(), tuple(axes), names, tuple(notes))


def loss(
    network: Network, trajectories: Tensor, pictures: Tensor, labels: Tensor, gamma: float
) -> Tensor:
    """Equation 10, summed within each sample and averaged over the batch.

    `labels` (B, groups) holds each word's place in its group, or `UNLABELLED`.
    """
    context = network.see(pictures)
    mean, log_sigma = network.encode(trajectories, context)  # Equation 6
    codes = mean + log_sigma.exp() * torch.randn_like(mean)
    divergence = (mean.square() + (2 * log_sigma).exp() - 1 - 2 * log_sigma).sum() / 2
    error = (network.decode(codes, context) - trajectories).square().sum()  # Equation 3
    entropy = sum(  # Equation 7; its indicator is `ignore_index`
        functional.cross_entropy(logits, words, ignore_index=UNLABELLED, reduction="sum")
        for logits, words in zip(network.classify(codes), labels.T, strict=True)
    )
    return (BETA * divergence + ALPHA * error + gamma * entropy) / len(trajectories)


def _optimise(
    network: Network, data: Sequence[Tensor], gamma: float, epochs: int, progress: Progress
) -> None:
    """`data` is trajectories (takes, copies, channels, 240), and each take's picture and labels."""
    copies, pictures, labels = data
    optimiser = torch.optim.Adam(network.parameters(), lr=_LEARNING_RATE)
    for epoch in range(epochs):
        batches = torch.randperm(len(copies) * COPIES).to(copies.device).split(_BATCH)
        for done, batch in enumerate(batches, start=1):
            take, copy = batch // COPIES, batch % COPIES
            optimiser.zero_grad()
            loss(network, copies[take, copy], pictures[take], labels[take], gamma).backward()
            optimiser.step()
            progress("Training", (epoch + done / len(batches)) / epochs)


def _label(take: Take, words: Sequence[str]) -> int:
    return next((words.index(word) for word in take.words if word in words), UNLABELLED)


def _meaning(samples: Array, likelihood: Array, labelled: Array) -> Meaning:
    """Section IV-B: the likeliest Gaussian of samples that are weighted by a word's likelihood."""
    mean = np.average(samples, weights=likelihood)
    deviation = np.sqrt(np.average((samples - mean) ** 2, weights=likelihood))
    return Meaning(float(mean), float(deviation), labelled.min(), labelled.max(), len(labelled))
