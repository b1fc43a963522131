"""The CVAE's decoder: from the aligned axes, the landmark and the free axes to a take's form.

It is built so that a decoded form reads back exactly the conditions that it was given. A linear
part puts them in place, and the network only moves in directions that leave them alone.
"""

from dataclasses import dataclass
from typing import Any

from dab_lfd.arrays import Array


@dataclass(frozen=True, eq=False)
class Decoder:
    """The conditions are the aligned axes, then the landmark, each standardised."""

    mean: Array
    """(size,): the average form."""
    reader: Array
    """(conditions, size): the encoder of the conditions."""
    linear: Array
    """(conditions, size)."""
    basis: Array
    """(components, size): the directions that `reader` cannot see."""
    weights: dict[str, Array]
    """Of `network`."""

    @property
    def free(self) -> int:
        """How many free axes there are."""
        return len(self.weights["skip"])

    def read(self, forms: Array) -> Array:
        """The conditions, (n, conditions), of `forms` (n, size)."""
        return (forms - self.mean) @ self.reader.T

    def __call__(self, conditions: Array, free: Array) -> Array:
        """Forms (n, size) for `conditions` (n, conditions) and `free` (n, free)."""
        components = network(self.weights, conditions, free)
        return self.mean + conditions @ self.linear + components @ self.basis


def network(weights: dict[str, Any], given: Any, main: Any) -> Any:
    """A linear map of `main`, plus one hidden layer that also sees `given`.

    Only operators are used, so torch trains the very code that NumPy samples with.
    """
    hidden = given @ weights["given"] + main @ weights["main"] + weights["bias"]
    return main @ weights["skip"] + (hidden / (1 + abs(hidden))) @ weights["out"]
