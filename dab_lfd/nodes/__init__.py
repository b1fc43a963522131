"""Thin rclpy nodes. No other code imports ROS."""

import os
import signal
import sys

# A node that is interrupted while it still imports has nothing to undo, and its traceback would
# bury the message of the node whose failure ended the launch. `runner.run` takes over from here.
if sys.argv[:1] == ["-m"] and any(word.startswith(f"{__name__}.") for word in sys.orig_argv):
    signal.signal(signal.SIGINT, lambda *_: os._exit(0))
