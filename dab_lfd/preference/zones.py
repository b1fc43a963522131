"""Keep-out zones: what the default model reads in a picture, and how far a path stays from them.

The zones are a union of discs, which can take the shape of any clearance around any outline.
Lengths are in units of `PIXELS` pixels, from the picture's bottom left.
"""

from dataclasses import dataclass

import torch
from torch import Tensor

from dab_lfd.arrays import Array

SHARPNESS = 250.0
"""Log odds of being valid, for each unit of length that a path keeps clear of the zones."""

_NEAREST = 24
_COARSE = 4
_CURVES_AT_ONCE = 128


def log_odds(centres: Tensor, radii: Tensor, curves: Tensor, sharpness: float) -> Tensor:
    """(B, N): that `curves` (B, N, points, 2) miss every disc, (B, K, 2) and (B, K).

    The worst disc decides, softly. Only the discs that come nearest are measured exactly.
    """
    with torch.no_grad():
        coarse = curves[:, :, ::_COARSE]
        flat = coarse.flatten(1, 2)
        squares = torch.baddbmm(flat.square().sum(-1, keepdim=True), flat, centres.mT, alpha=-2)
        squares = squares.unflatten(1, coarse.shape[1:3]).amin(2)
        away = (squares + centres.square().sum(-1)[:, None]).clamp(min=0).sqrt()
        nearest = (radii[:, None] - away).topk(min(_NEAREST, radii.shape[1])).indices
    scenes = torch.arange(len(radii))[:, None, None]
    centres, radii = centres[scenes, nearest], radii[scenes, nearest]
    with torch.no_grad():
        closest = (curves.square().sum(-1)[:, :, None] - 2 * centres @ curves.mT).min(-1).indices
    points = curves.gather(2, closest[..., None].expand(-1, -1, -1, 2))
    return -torch.logsumexp(sharpness * (radii - (centres - points).norm(dim=-1)), dim=-1)


@dataclass(frozen=True, eq=False)
class Zones:
    """One picture's discs, as each of several looks at it found them."""

    centres: Tensor
    """(looks, K, 2)."""
    radii: Tensor
    """(looks, K); negative where nothing is to be avoided."""

    @torch.inference_mode()
    def margin(self, curves: Array) -> Array:
        """(N,): how far `curves` (N, points, 2) stay outside the zones; negative if they enter."""
        odds = [
            log_odds(self.centres, self.radii, some.expand(len(self.radii), -1, -1, -1), SHARPNESS)
            for some in torch.tensor(curves, dtype=torch.float32).split(_CURVES_AT_ONCE)
        ]
        return torch.cat(odds, dim=1).mean(0).double().numpy() / SHARPNESS
