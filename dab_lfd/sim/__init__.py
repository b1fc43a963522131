"""A MuJoCo world, and a scripted demonstrator who teaches in it."""

import os
import sys
from ctypes.util import find_library

# MuJoCo chooses its renderer on import, and its own choice needs a screen. OSMesa comes first
# because it needs no GPU either, and so draws the same picture everywhere.
if sys.platform == "linux" and "MUJOCO_GL" not in os.environ:
    os.environ["MUJOCO_GL"] = next(
        (name.lower() for name in ("OSMesa", "EGL") if find_library(name)), "glfw"
    )
