"""The default model: each place in a picture claims a clearance, and a path must respect all.

The network has only to recognise what lies at a place. Distances are computed, not learned,
which is why one path a scene is enough.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from dab_lfd.arrays import Array, Image
from dab_lfd.preference.curves import bezier
from dab_lfd.preference.examples import PIXELS, Examples
from dab_lfd.preference.networks import Stored, batches, weights_of
from dab_lfd.preference.rooms import relit, surroundings
from dab_lfd.preference.zones import SHARPNESS, Zones, log_odds
from dab_lfd.progress import Progress

_CELL = 4  # px of picture for each disc
_SCENES_A_STEP = 12
_LEARNING_RATE = 0.02
_FIRST_SHARPNESS = 30.0  # Blunt zones let far objects learn; sharp ones place the boundary.
_SETTLING = 0.6  # From here on, the statistics of a small batch no longer jitter the radii.
_SLIPS = 0.01  # The share of verdicts that a teacher is allowed to get wrong.
_NO_CLAIM = -12 / SHARPNESS


@dataclass(frozen=True)
class _Look:
    """A way to mirror and shift a picture. None changes what an object asks for."""

    mirror: int
    """Three bits: left for right, top for bottom, and rows for columns."""
    left: int
    top: int


_LOOKS = (_Look(0, 0, 0), _Look(3, 3, 1), _Look(5, 1, 3), _Look(6, 2, 2))


def _block(inputs: int, outputs: int, size: int, stride: int, dilation: int = 1) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, size, stride, dilation, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Network(nn.Module):
    bounds: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(_block(3, 16, 4, 2), _block(16, 24, 4, 2))
        self.context = nn.ModuleList(_block(24, 24, 3, 1, dilation) for dilation in (1, 2))
        self.claim = nn.Conv2d(24, 3, 1)
        self.bend = nn.Sequential(nn.Linear(2, 32), nn.ReLU(), nn.Linear(32, 32), nn.ReLU())
        self.taste = nn.Linear(32, 1)
        for parameter in (*self.claim.parameters(), *self.taste.parameters()):
            nn.init.zeros_(parameter)
        self.register_buffer("bounds", torch.zeros(2, 2))

    def discs(self, pictures: Tensor, look: _Look) -> tuple[Tensor, Tensor]:
        """Centres (B, K, 2) and radii (B, K), for `pictures` (B, 3, H, W) from `_contrast`."""
        height, width = pictures.shape[2:]
        seen = pictures.flip([axis for bit, axis in ((1, 3), (2, 2)) if look.mirror & bit])
        seen = seen.mT if look.mirror & 4 else seen
        sides = (look.left, _CELL - look.left, look.top, _CELL - look.top)
        seen = functional.pad(seen, sides, mode="replicate")
        features = self.stem(seen.contiguous(memory_format=torch.channels_last))
        for block in self.context:
            features = features + block(features)
        radius, across, down = self.claim(features).unbind(1)
        x = _CELL * (torch.arange(radius.shape[2]) + 0.5 + across) - look.left
        y = _CELL * (torch.arange(radius.shape[1])[:, None] + 0.5 + down) - look.top
        x, y = (y, x) if look.mirror & 4 else (x, y)
        x = width - x if look.mirror & 1 else x
        y = y if look.mirror & 2 else height - y
        # At first every radius is well below zero: nothing claims anything.
        return torch.stack([x, y], dim=-1).flatten(1, 2) / PIXELS, radius.flatten(1) / 10 - 0.15

    def shape_odds(self, controls: Tensor) -> Tensor:
        """Log odds (...) that `controls` (..., 2) would be accepted on a bare table."""
        known = controls.clamp(*self.bounds)
        return 4 + 10 * self.taste(self.bend(3 * (known - 0.5)))[..., 0]


@dataclass(frozen=True, eq=False)
class ClearanceModel(Stored[_Network]):
    """The `default` preset."""

    architecture = _Network

    @classmethod
    def train(
        cls, examples: Examples, rng: np.random.Generator, progress: Progress, *, steps: int = 1800
    ) -> Self:
        """Fit the verdicts, with a fixed amount of work however many there are.

        Pictures with a scale in metres are meant for the robot, so its camera is prepared for.
        """
        network = _Network().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        network.bounds[:] = torch.from_numpy(np.quantile(examples.controls, [0, 1], axis=0))
        optimiser = torch.optim.AdamW(
            network.parameters(), betas=(0.9, 0.99), weight_decay=0.05, foreach=True
        )
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimiser, _LEARNING_RATE, total_steps=steps, pct_start=0.15, cycle_momentum=False
        )
        stream = batches(examples, _SCENES_A_STEP, rng)
        for step, sharpness in enumerate(np.geomspace(_FIRST_SHARPNESS, SHARPNESS, steps)):
            if step == round(_SETTLING * steps):
                network.eval()
            pictures, controls, valid = next(stream)
            look = _Look(*rng.integers([8, _CELL + 1, _CELL + 1]).tolist())
            # Rooms at every step would cost precision on the teacher's own pictures.
            roomed = examples.width is not None and step % 3 == 0
            seen = _in_a_room(pictures, rng) if roomed else _contrast(pictures)
            centres, radii = network.discs(seen, look)
            curves = torch.from_numpy(curves_across(pictures[0], controls)).float()
            clear = log_odds(centres[: len(curves)], radii[: len(curves)], curves, sharpness)
            p = clear.sigmoid() * network.shape_odds(torch.from_numpy(controls)).sigmoid()
            p = _SLIPS + (1 - 2 * _SLIPS) * p
            disagreement = functional.binary_cross_entropy(p, torch.from_numpy(valid))
            false_claims = (radii[len(curves) :] - 1.5 * _NO_CLAIM).relu().square().sum()
            optimiser.zero_grad()
            (disagreement + 0.3 * false_claims).backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            progress("Training", (step + 1) / steps)
        return cls(weights_of(network))

    @torch.inference_mode()
    def zones(self, picture: Image, table: Array | None = None) -> Zones:
        """Where paths should not go, in a picture of any extent at the scale of the training.

        Give the `table`'s colour (3,) if it may fill less than half of the picture.
        """
        contrast = _contrast(picture[None], None if table is None else table[None])
        found = [self.network.discs(contrast, look) for look in _LOOKS]
        centres, radii = (torch.cat(parts) for parts in zip(*found, strict=True))
        radii, claims = radii.topk(max(int((radii > _NO_CLAIM).sum(1).max()), 1))
        return Zones(centres.gather(1, claims[..., None].expand(-1, -1, 2)), radii)

    @torch.inference_mode()
    def log_valid(self, picture: Image, controls: Array) -> Array:
        """(N,): the log probability that the teacher accepts each of `controls` (N, 2)."""
        clear = SHARPNESS * self.zones(picture).margin(curves_across(picture, controls))
        shape = self.network.shape_odds(torch.tensor(controls, dtype=torch.float32))
        return -np.logaddexp(0, -clear) - np.logaddexp(0, -shape.double().numpy())


def curves_across(picture: Image, controls: Array) -> Array:
    """The curves (..., points, 2) of `controls` (..., 2), in the units of the picture's zones."""
    return bezier(controls) * picture.shape[1::-1] / PIXELS


def _table_colours(pictures: Image) -> Array:
    return np.median(pictures[:, ::4, ::4], axis=(1, 2))


def _contrast(pictures: Image, tables: Array | None = None) -> Tensor:
    """(B, 3, H, W): how each pixel differs from its table's colour, (B, 3)."""
    tables = _table_colours(pictures) if tables is None else tables
    difference = np.subtract(pictures, tables[:, None, None], dtype=np.float32)
    return torch.from_numpy(difference).permute(0, 3, 1, 2) / 64


def _in_a_room(pictures: Image, rng: np.random.Generator) -> Tensor:
    """`_contrast` of the pictures in another light, and of one more that has nothing to avoid."""
    pictures = np.stack([relit(picture, rng) for picture in pictures])
    table = _table_colours(pictures[:1])
    bare = surroundings(pictures[0].shape, table[0], rng)
    return torch.cat([_contrast(pictures), _contrast(bare[None], table)])
