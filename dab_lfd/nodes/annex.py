"""A second node with threads of its own, for actions: their callbacks may wait or work long."""

import threading
from collections.abc import Callable
from typing import Any

from rclpy.action import ActionServer, CancelResponse
from rclpy.action.server import ServerGoalHandle
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.executors import MultiThreadedExecutor
from rclpy.node import Node

_THREADS = 8
_PATIENCE = 3.0  # s


class Annex(Node):
    """Serves one action, whose goals can all be cancelled, from `open` until `close`."""

    def __init__(
        self, owner: Node, kind: type, action: str, serve: Callable[[ServerGoalHandle], Any]
    ) -> None:
        super().__init__(
            f"{owner.get_name()}_annex",
            context=owner.context,
            namespace=owner.get_namespace(),
            use_global_arguments=False,
            start_parameter_services=False,
        )
        self._server = ActionServer(
            self,
            kind,
            action,
            serve,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
            callback_group=ReentrantCallbackGroup(),
        )
        self._spinner = MultiThreadedExecutor(_THREADS, context=owner.context)
        self._thread = threading.Thread(target=self._spinner.spin, daemon=True)

    def open(self) -> None:
        """Begin to answer."""
        self._spinner.add_node(self)
        self._thread.start()

    def close(self) -> None:
        """Stop answering. A callback that still runs has a few seconds to end."""
        self._spinner.shutdown(timeout_sec=_PATIENCE)
        self._thread.join(_PATIENCE)
        self._server.destroy()
        self.destroy_node()
