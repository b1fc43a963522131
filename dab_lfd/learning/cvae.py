"""Fitting the decoder, and the encoder of the free axes, by the variational lower bound."""

import numpy as np
import torch

from dab_lfd.arrays import Array
from dab_lfd.learning.decoder import Decoder, network
from dab_lfd.progress import Progress

_COMPONENTS = 32
_HIDDEN = 32
_STEPS = 300
_BATCH = 256
_NOISE = 0.3  # the fixed σ of equation 3, in the forms' scales
_WEIGHT_PRIOR = 0.15  # the deviation of the hidden layer's output weights


def fit_decoder(
    forms: Array,
    scales: Array,
    reader: Array,
    *,
    free: int,
    seed: int,
    device: str,
    progress: Progress,
) -> Decoder:
    """Fit to `forms` (takes, size), measured in `scales` (size,), with at most `free` free axes.

    `reader` (conditions, size) gives the standardised conditions of a centred form.
    """
    mean = forms.mean(axis=0)
    conditions, units = (forms - mean) @ reader.T, (forms - mean) / scales

    # The least change of form that moves each condition by one; then, what else moves with it.
    least = np.linalg.pinv(reader * scales).T
    gram = conditions.T @ conditions + 0.5 * np.eye(len(reader))
    linear = least + np.linalg.solve(gram, conditions.T @ (units - conditions @ least))
    residuals = units - conditions @ linear

    _, spreads, directions = np.linalg.svd(residuals, full_matrices=False)
    spreads = spreads[:_COMPONENTS] / np.sqrt(len(forms))
    basis = directions[: max(np.count_nonzero(spreads > 1e-4), 1)] * (spreads[0] > 1e-4)
    weights = _maximise_elbo(
        conditions, residuals @ basis.T, min(free, len(basis)), seed, device, progress
    )
    return Decoder(mean, reader, linear * scales, basis * scales, weights)


def _maximise_elbo(
    conditions: Array, components: Array, free: int, seed: int, device: str, progress: Progress
) -> dict[str, Array]:
    """Equation 10 without its label term, which grounding has settled. Gives the decoder's weights.

    Training starts at probabilistic PCA, which is the optimum of a linear VAE, so its steps go
    into what is not linear. A prior on the weights keeps a few takes from being learned by heart.
    """
    rng = np.random.default_rng(seed)

    def tensor(values: Array) -> torch.Tensor:
        return torch.tensor(values, dtype=torch.float32, device=device)

    def layers(skip: Array) -> dict[str, torch.Tensor]:
        start = {
            "skip": skip,
            "given": rng.normal(0, 0.5, (conditions.shape[1], _HIDDEN)),
            "main": rng.normal(0, 0.1, (len(skip), _HIDDEN)),
            "bias": rng.normal(0, 0.7, _HIDDEN),
            "out": np.zeros((_HIDDEN, skip.shape[1])),
        }
        return {name: tensor(values).requires_grad_() for name, values in start.items()}

    variance = np.maximum(components.var(axis=0)[:free], 1.01 * _NOISE**2)
    loading = np.eye(free, components.shape[1]) * np.sqrt(variance - _NOISE**2)[:, None]
    decoder, encoder = layers(loading), layers(loading.T / variance)
    log_variance = tensor(np.log(_NOISE**2 / variance)).requires_grad_()
    optimiser = torch.optim.Adam([*decoder.values(), *encoder.values(), log_variance], lr=0.01)

    for step in range(_STEPS):
        batch = rng.permutation(len(components))[:_BATCH]
        given, target = tensor(conditions[batch]), tensor(components[batch])
        centre = network(encoder, given, target)
        code = centre + (log_variance / 2).exp() * tensor(rng.normal(size=centre.shape))
        misfit = ((network(decoder, given, code) - target) / _NOISE).square().sum(1).mean()
        divergence = (centre.square() + log_variance.exp() - log_variance - 1).sum(1).mean()
        prior = sum((part["out"] / _WEIGHT_PRIOR).square().sum() for part in (decoder, encoder))
        optimiser.zero_grad()
        ((misfit + divergence + prior / len(components)) / 2).backward()
        optimiser.param_groups[0]["lr"] = 0.01 * (1 - step / _STEPS)
        optimiser.step()
        progress("Fitting the CVAE", (step + 1) / _STEPS)
    return {name: weight.detach().cpu().double().numpy() for name, weight in decoder.items()}
