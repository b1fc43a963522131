"""Fewer takes, for the steps of training that do not need them all."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

T = TypeVar("T")


def spread_out(items: Sequence[T], most: int) -> list[T]:
    """At most `most` of the items, evenly spaced."""
    return [items[i] for i in np.linspace(0, len(items) - 1, min(most, len(items))).astype(int)]
