"""Following things through the takes' pictures by their looks alone."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.learning import blobs as vision
from dab_lfd.learning.landmark import UNLIKE, Appearance
from dab_lfd.learning.subsets import spread_out

_AMPLE = 12.0  # px across, beyond which a thing is found no more surely
_ROAMING = 30.0  # px by which a thing may well stand elsewhere in the next picture


@dataclass(frozen=True, eq=False)
class Track:
    """One thing, followed through the pictures; NaN where it was not found."""

    appearance: Appearance
    pixels: Array
    """(pictures, 2)."""

    @property
    def seen(self) -> Array:
        """(pictures,) booleans."""
        return ~np.isnan(self.pixels[:, 0])

    @property
    def haunt(self) -> Array:
        """(2,) px: where it usually is."""
        return np.nanmedian(self.pixels, axis=0)

    @property
    def size(self) -> float:
        """px."""
        return float(np.exp(self.appearance.looks[vision.SIZE]))

    @property
    def solidity(self) -> float:
        """High for a large, filled patch of strong colour that is seldom missed."""
        colour, looks = self.appearance.colour, self.appearance.looks
        strength = np.linalg.norm(vision.shifted(colour, looks))
        return float(strength * looks[vision.FILL] * min(self.size, _AMPLE) * self.seen.mean() ** 4)

    def accompanies(self, other: "Track") -> bool:
        """Whether the two are mostly seen at one place."""
        apart = np.linalg.norm(self.pixels - other.pixels, axis=1)
        return bool(np.mean(apart[self.seen] < max(self.size, other.size)) > 0.7)


def candidates(pictures: list[Array]) -> Iterator[Track]:
    """The striking things of a few `pictures`, from `colours_of`, that most of the others show."""
    tried: list[Array] = []
    for index in spread_out(range(len(pictures)), 4):
        for colour in vision.striking_colours(pictures[index], most=8):
            if any(np.linalg.norm(colour - c) < 0.2 * np.linalg.norm(c) for c in tried):
                continue
            tried.append(colour)
            found = [vision.find_blobs(picture, colour) for picture in pictures]
            looks, pixels = found[index].looks, found[index].pixels
            for seed in np.argsort(-looks[:, vision.SIZE])[:4]:
                track = follow(found, colour, looks[seed], pixels[seed])
                if track.seen.mean() > 0.5:
                    yield track


def recentred(track: Track, pictures: list[Array]) -> Appearance:
    """By the thing's mean colour instead of one pixel's, unless that finds it less often."""
    colour = vision.shifted(track.appearance.colour, track.appearance.looks)
    found = [vision.find_blobs(picture, colour) for picture in pictures]
    looks = np.concatenate([[1, 0, 0], track.appearance.looks[3:]])
    anew = follow(found, colour, looks, track.haunt)
    no_worse = anew.seen.sum() >= track.seen.sum() and track.accompanies(anew)
    return (anew if no_worse else track).appearance


def follow(found: list[vision.Blobs], colour: Array, looks: Array, haunt: Array) -> Track:
    """Pick the likest blob of each picture, learn the looks from those, and pick again.

    Of two that look alike, that nearer to the pixel `haunt` (2,) is taken.
    """
    appearance = Appearance(colour, looks, 2 * vision.LEAST_SPREAD)
    for _ in range(3):
        picks = np.full((len(found), 2 + len(looks)), np.nan)
        for pick, blobs in zip(picks, found, strict=True):
            unlikeness = appearance.unlikeness(blobs)
            if (alike := unlikeness < UNLIKE).any():
                astray = (((blobs.pixels - haunt) / _ROAMING) ** 2).sum(axis=1)
                best = np.where(alike, unlikeness + astray, np.inf).argmin()
                pick[:2], pick[2:] = blobs.pixels[best], blobs.looks[best]
        seen = picks[~np.isnan(picks[:, 0])]
        if len(seen):
            haunt, looks = np.split(np.median(seen, axis=0), [2])
            spread = np.quantile(np.abs(seen[:, 2:] - looks), 0.8, axis=0)
            appearance = Appearance(colour, looks, np.maximum(spread, vision.LEAST_SPREAD))
    return Track(appearance, picks[:, :2])
