"""The hand's buttons work the recorder. A teacher cannot see the terminal, so it buzzes back."""

import time

from rclpy.node import Node
from sensor_msgs.msg import Joy, JoyFeedback

from dab_lfd.nodes.hand import FEEDBACK, Button, pressed
from dab_lfd.nodes.remote import Remote

_DISCARD_AFTER = 1.0  # s: a hand that merely tightens its grip must not discard a take.
_BUZZES = {"start": [0.2], "stop": [0.2] * 2, "discard": [0.2] * 3, "set_word": [0.05]}
_REFUSED = [1.0]


class Buttons:
    """Turns presses into service calls, and their replies into patterns of buzzes."""

    def __init__(self, node: Node) -> None:
        self._remote = Remote(node, self._buzz)
        self._feedback = node.create_publisher(JoyFeedback, FEEDBACK, 10)
        # A button that is down from the start has not been pressed.
        self._down = set(Button)
        self._discard_at: float | None = None

    def receive(self, joy: Joy) -> None:
        """Act on what has changed."""
        down, now = pressed(joy), time.monotonic()
        new, self._down = down - self._down, down
        if Button.TAKE in new:
            self._remote.toggle()
        if Button.NEXT_WORD in new:
            self._remote.next_word()
        if Button.DISCARD in new:
            self._discard_at = now + _DISCARD_AFTER
        if Button.DISCARD not in down or Button.DEAD_MAN in down:
            self._discard_at = None
        if self._discard_at is not None and now >= self._discard_at:
            self._discard_at = None
            self._remote.call("discard")

    def _buzz(self, service: str, success: bool) -> None:
        for intensity in _BUZZES[service] if success else _REFUSED:
            self._feedback.publish(JoyFeedback(type=JoyFeedback.TYPE_RUMBLE, intensity=intensity))
