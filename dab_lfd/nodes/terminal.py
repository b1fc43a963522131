"""Single keys from the controlling terminal, which needs no display and so works over SSH."""

import os
import re
import signal
import termios
import tty
from contextlib import suppress

# An arrow's escape sequence ends in a letter, which must not pass for that letter's key.
_KEY = re.compile(r"\x1b(?:[\[O][0-9;]*.|.)?|.", re.DOTALL)
_ARROWS = {"A": "up", "B": "down", "C": "right", "D": "left"}


class Terminal:
    """Opens /dev/tty, since `ros2 launch` gives its nodes no standard input. Raises if none."""

    def __init__(self) -> None:
        self._file = os.open("/dev/tty", os.O_RDONLY | os.O_NONBLOCK)
        self._usual: list | None = None
        # Without these, touching the terminal from the background would stop the whole job.
        signal.signal(signal.SIGTTIN, signal.SIG_IGN)
        signal.signal(signal.SIGTTOU, signal.SIG_IGN)

    def keys(self) -> list[str]:
        """What was typed since the last call: small letters, or names such as "up"."""
        try:
            if os.tcgetpgrp(self._file) != os.getpgrp():
                return []
            mode = termios.tcgetattr(self._file)
            if mode[tty.LFLAG] & termios.ICANON:  # At first, and after a shell has had it.
                self._usual = mode
                tty.setcbreak(self._file)
            typed = os.read(self._file, 256).decode(errors="ignore")
        except (OSError, termios.error):  # Nothing was typed, or the connection has dropped.
            return []
        return [_ARROWS.get(k[-1], "") if k[1:] else k.lower() for k in _KEY.findall(typed)]

    def close(self) -> None:
        """Leave the terminal as it was."""
        with suppress(termios.error):
            if self._usual is not None:
                termios.tcsetattr(self._file, termios.TCSANOW, self._usual)
        os.close(self._file)
