"""The keyboard node: keys for the recorder and, in a simulation, a hand to demonstrate with."""

import math
import time

import numpy as np
from std_srvs.srv import Trigger

from dab_lfd.nodes.hand import Button, HandPublisher
from dab_lfd.nodes.remote import Remote
from dab_lfd.nodes.runner import DabNode, run
from dab_lfd.nodes.terminal import Terminal
from dab_lfd.nodes.witness import NEW_SCENE

_RECORDER_KEYS = (
    "Keys: space starts and stops a take, x discards it, u undoes that, n sets the next word, "
    "Enter the suggested one, q quits."
)
_HAND_KEYS = "The arrows move the tool, s lowers and presses it, w lifts it, c changes the scene."
_MOVES = {
    "up": (1, 0, 0),
    "down": (-1, 0, 0),
    "left": (0, 1, 0),
    "right": (0, -1, 0),
    "w": (0, 0, 0.5),
    "s": (0, 0, -0.5),
}
_PERIOD = 0.02  # s
_GLIDE = 0.2  # of the remaining way in each period, which smooths the keys' steps.
_LET_GO_AFTER = 5.0  # s: a terminal tells when a key goes down, but not when it comes up.


class KeyboardNode(DabNode):
    """Without a terminal it stays idle, and the recorder's services still serve."""

    def __init__(self) -> None:
        super().__init__("keyboard")
        drive = self.parameter("drive", False, "Whether keys move the arm. Only for simulations.")
        self._step = self.parameter("step", 0.01, "m for a key; up and down go half as far.")
        self._remote = Remote(self)
        self._publisher = HandPublisher(self) if drive else None
        self._scenery = self.create_client(Trigger, NEW_SCENE)
        self._hand, self._goal, self._moved = np.eye(4), np.zeros(3), -math.inf
        self._terminal: Terminal | None = None
        try:
            self._terminal = terminal = Terminal()
        except OSError:
            self.get_logger().info("No terminal, so no keys. Call the services under /recorder.")
            return
        self.create_timer(_PERIOD, lambda: self._act(terminal.keys()))
        terminal.keys()
        self.get_logger().info(f"{_RECORDER_KEYS} {_HAND_KEYS * drive}")

    def close(self) -> None:
        """Give the terminal back."""
        if self._terminal is not None:
            self._terminal.close()

    def _act(self, keys: list[str]) -> None:
        if self._publisher is not None:
            # The hand sets off a period after the clutch closes, or its first step would be lost.
            held = time.monotonic() - self._moved < _LET_GO_AFTER
            self._publisher.publish(self._hand, np.eye(4), [Button.DEAD_MAN] * held)
            self._hand[:3, 3] += _GLIDE * (self._goal - self._hand[:3, 3]) * held
        for key in keys:
            match key:
                case " ":
                    self._remote.toggle()
                case "x":
                    self._remote.call("discard")
                case "u":
                    self._remote.call("restore")
                case "n":
                    self._remote.next_word()
                case "\n" | "\r":
                    self._remote.call("set_word", word=self._remote.status.suggestion)
                case "c" if self._scenery.service_is_ready():
                    self._scenery.call_async(Trigger.Request()).add_done_callback(
                        lambda done: self.get_logger().info(done.result().message)
                    )
                case "q":
                    self.end()
                case _ if key in _MOVES:
                    self._goal += self._step * np.array(_MOVES[key])
                    self._moved = time.monotonic()


if __name__ == "__main__":
    run(KeyboardNode)
