"""SteamVR's stand-in. With this folder on PYTHONPATH, `openvr.init` succeeds in the Vive node.

The library's own structures and constants stay real. The devices' state is read from state.json
in the folder that FAKE_STEAMVR names, and each haptic pulse adds its time to `pulses` there.
"""

import json
import os
import sys
import time
from pathlib import Path

RIGHT_HAND = 3


class System:
    def __init__(self, folder):
        self._folder = folder

    def getDeviceToAbsoluteTrackingPose(self, universe, prediction, poses):
        self._state = json.loads((self._folder / "state.json").read_text())
        for index, device in ((0, "headset"), (RIGHT_HAND, "hand")):
            pose = poses[index]
            pose.bDeviceIsConnected = pose.bPoseIsValid = True
            pose.eTrackingResult = self._state["tracking"] if device == "hand" else 200
            for row, values in zip(
                pose.mDeviceToAbsoluteTracking.m, self._state[device], strict=False
            ):
                row[:] = values
        return poses

    def getTrackedDeviceIndexForControllerRole(self, role):
        return RIGHT_HAND if role == 2 else openvr.k_unTrackedDeviceIndexInvalid

    def getControllerState(self, index):
        buttons = sum(1 << bit for bit in self._state["buttons"])
        return True, openvr.VRControllerState_t(ulButtonPressed=buttons)

    def triggerHapticPulse(self, index, axis, microseconds):
        with (self._folder / "pulses").open("a") as file:
            print(time.monotonic(), file=file)


if "dab_lfd.nodes.vive" in sys.orig_argv:
    import openvr

    openvr.init = lambda application: System(Path(os.environ["FAKE_STEAMVR"]))
    openvr.shutdown = lambda: None
