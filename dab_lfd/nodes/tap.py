"""A subscription that suits whoever publishes, and knows how old its last message is."""

import math
import time
from collections.abc import Callable
from typing import Any

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

Callback = Callable[[Any], None]


class Tap:
    """Keeps a topic's last message and, if there is a `callback`, passes each one on.

    No fixed QoS will do. A reliable subscriber hears nothing from a best-effort publisher, a
    best-effort one loses most of a reliable publisher's large pictures, and a volatile one misses
    a CameraInfo that was latched. So a tap asks for the most that every publisher offers.
    """

    def __init__(
        self,
        node: Node,
        kind: type,
        topic: str,
        callback: Callback | None = None,
        depth: int = 1,
        raw: bool = False,
    ) -> None:
        """With `raw`, messages stay serialised bytes, which costs next to nothing."""
        self.kind, self.topic = kind, topic
        self.last: Any = None
        self._node, self._callback, self._depth, self._raw = node, callback, depth, raw
        self._received = -math.inf
        self._subscription: Any = None
        self._timer = node.create_timer(0.1, self._match)

    @property
    def age(self) -> float:
        """s since the last message came, whatever its sender's clock says; else infinite."""
        return time.monotonic() - self._received

    def pause(self) -> None:
        """Unsubscribe, so that the publisher need not send."""
        self._timer.cancel()
        self._unsubscribe()

    def resume(self) -> None:
        """Subscribe again, if paused."""
        if self._timer.is_canceled():
            self._timer.reset()

    def close(self) -> None:
        """Unsubscribe for good."""
        self._node.destroy_timer(self._timer)
        self._unsubscribe()

    def _match(self) -> None:
        offers = [info.qos_profile for info in self._node.get_publishers_info_by_topic(self.topic)]
        if not offers:
            return
        qos = QoSProfile(depth=self._depth)
        if any(offer.reliability != ReliabilityPolicy.RELIABLE for offer in offers):
            qos.reliability = ReliabilityPolicy.BEST_EFFORT
        elif all(offer.durability == DurabilityPolicy.TRANSIENT_LOCAL for offer in offers):
            qos.durability = DurabilityPolicy.TRANSIENT_LOCAL
        if self._subscription is None or self._subscription.qos_profile != qos:
            self._unsubscribe()
            self._subscription = self._node.create_subscription(
                self.kind, self.topic, self._receive, qos, raw=self._raw
            )

    def _unsubscribe(self) -> None:
        if self._subscription is not None:
            self._node.destroy_subscription(self._subscription)
            self._subscription = None

    def _receive(self, message: Any) -> None:
        self.last, self._received = message, time.monotonic()
        if self._callback is not None:
            self._callback(message)
