"""Between words and values on the latent axes, in both directions."""

from collections.abc import Sequence

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.learning.model import Axis
from dab_lfd.spec import Wish

# Where a wish lies, in deviations outward from its word's mean. The ranges do not overlap, so
# the degrees keep their order, and they stay clear of the doubtful edge of a word.
_REACH = {"slightly": (-1.2, -0.8), "plain": (-0.6, 0.6), "very": (0.9, 1.5)}


def draw(axis: Axis, wish: Wish | None, n: int, rng: np.random.Generator) -> Array:
    """Equation 8: (n,) values that obey a wish or, with none, vary as the takes did."""
    if wish is None:
        values = axis.values[rng.integers(len(axis.values), size=n)] + rng.normal(0, 0.1, n)
        return values.clip(*axis.span)
    meaning = axis.meanings[wish.word]
    others = [other.mean for other in axis.meanings.values() if other is not meaning] or [0.0]
    # A word between two others, such as "medium", has no direction in which to be more so.
    outward = float(meaning.mean > max(others)) - float(meaning.mean < min(others))
    reach = rng.uniform(*_REACH[wish.degree if outward else "plain"], n) * (outward or 1)
    return np.clip(meaning.mean + reach * meaning.deviation, meaning.low, meaning.high)


def probabilities(axes: Sequence[Axis], values: Array) -> dict[str, Array]:
    """Equation 7: each word's probability, (n,), for `values` (n, axes) on one group's axes."""
    words = list(axes[0].meanings)
    means = np.array([[axis.meanings[word].mean for axis in axes] for word in words])
    deviations = np.array([[axis.meanings[word].deviation for axis in axes] for word in words])
    # Clipped, or the wider word would claim the far side of the narrower.
    values = np.clip(values, means.min(axis=0), means.max(axis=0))
    distances = (((values[:, None] - means) / deviations) ** 2 + 2 * np.log(deviations)).sum(axis=2)
    odds = np.exp((distances.min(axis=1, keepdims=True) - distances) / 2)
    return dict(zip(words, (odds / odds.sum(axis=1, keepdims=True)).T, strict=True))
