"""A remote control for the recorder, which the Vive's buttons and the terminal's keys share."""

from collections.abc import Callable
from typing import Any

from rclpy.node import Node
from std_srvs.srv import Trigger

from dab_lfd.msg import RecorderStatus
from dab_lfd.nodes.runner import LATCHED
from dab_lfd.srv import SetWord

Answer = Callable[[str, bool], None]
"""Called with the service's name, such as "start", and whether it succeeded."""


class Remote:
    """No call waits: the outcome goes to `answer`. The recorder logs its own replies."""

    def __init__(self, node: Node, answer: Answer = lambda *_: None) -> None:
        self.status = RecorderStatus()
        self._answer, self._logger = answer, node.get_logger()
        kinds = dict.fromkeys(["start", "stop", "discard", "restore"], Trigger)
        self._clients = {
            name: node.create_client(kind, f"/recorder/{name}")
            for name, kind in {**kinds, "set_word": SetWord}.items()
        }
        node.create_subscription(RecorderStatus, "/recorder/status", self._note, LATCHED)

    def toggle(self) -> None:
        """Start a take, or stop the one that is running."""
        self.call("stop" if self.status.recording else "start")

    def next_word(self) -> None:
        """Go round the task's words."""
        words = list(self.status.words) or [""]
        at = words.index(self.status.word) if self.status.word in words else -1
        self.call("set_word", word=words[(at + 1) % len(words)])

    def call(self, name: str, **request: Any) -> None:
        """Call one of the recorder's services."""
        client = self._clients[name]
        if not client.service_is_ready():
            self._logger.warning("The recorder is not running yet.")
            self._answer(name, False)
            return
        client.call_async(client.srv_type.Request(**request)).add_done_callback(
            lambda done: self._answer(name, done.result().success)
        )

    def _note(self, status: RecorderStatus) -> None:
        self.status = status
