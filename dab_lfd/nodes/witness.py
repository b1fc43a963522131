"""What truly happened in the simulator, for the nodes that work with it."""

from collections.abc import Callable

import numpy as np
from rclpy.node import Node

from dab_lfd.msg import Truth
from dab_lfd.nodes.points import point_array
from dab_lfd.nodes.stamps import seconds_of
from dab_lfd.sim.factors import measure

TRUTH, NEW_SCENE = "/sim/truth", "/sim/new_scene"


class Witness:
    """Collects the simulator's truth in `seen`. Clear that before a dab, and measure after it."""

    def __init__(self, node: Node, callback: Callable[[], None] | None = None) -> None:
        self.seen: list[Truth] = []
        self._callback = callback
        node.create_subscription(Truth, TRUTH, self._receive, 1000)

    def measure(self) -> dict[str, float] | None:
        """The factors of the dab in `seen`, as `sim.factors` defines them; None if it has none."""
        if not self.seen:
            return None
        stamps = [truth.header.stamp for truth in self.seen]
        return measure(
            time=np.array([seconds_of(stamp) for stamp in stamps]),
            force=np.array([truth.force for truth in self.seen]),
            place=np.array([point_array(truth.place) for truth in self.seen]),
            landmark=point_array(self.seen[-1].landmark),
        )

    def _receive(self, truth: Truth) -> None:
        self.seen.append(truth)
        if self._callback is not None:
            self._callback()
