"""The Vive node: SteamVR's poses and buttons as standard messages, and buzzes back."""

import time
from collections import deque
from typing import Any

import numpy as np
from sensor_msgs.msg import JoyFeedback

from dab_lfd.arrays import Array
from dab_lfd.errors import SetupError
from dab_lfd.nodes.hand import FEEDBACK, Button, HandPublisher
from dab_lfd.nodes.runner import DabNode, run

# OpenVR has x right, y up and z backwards; ROS has x forward, y left and z up.
_TO_ROS = np.array([[0, 0, -1, 0], [-1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0, 1.0]])
_ROLES = {"left": 1, "right": 2}
# The trigger, the touchpad's click, the grip and the menu button.
_BITS = {Button.DEAD_MAN: 33, Button.TAKE: 32, Button.DISCARD: 2, Button.NEXT_WORD: 1}
_PULSE = 3500  # µs; a buzz is one of these on every poll.
_BETWEEN_BUZZES = 0.15  # s
_WITHOUT = "To do without a Vive, record with the teacher hand or external, or simulate."


class ViveNode(DabNode):
    """A pose is published only while it is fully tracked."""

    def __init__(self) -> None:
        super().__init__("vive")
        hand = self.parameter("hand", "right", "Which controller: left or right.").lower()
        rate = self.parameter("rate", 100.0, "Hz, 50 to 200.")
        if hand not in _ROLES or not 50 <= rate <= 200:
            raise SetupError("Give the Vive a hand of left or right, and a rate of 50 to 200 Hz.")
        self._hand = hand
        self._openvr, self._system = _connect()
        self._poses = (self._openvr.TrackedDevicePose_t * self._openvr.k_unMaxTrackedDeviceCount)()
        self._buzzes: deque[tuple[float, float]] = deque(maxlen=8)
        self._publisher = HandPublisher(self)
        self.create_subscription(JoyFeedback, FEEDBACK, self._queue_buzz, 10)
        self.create_timer(1 / rate, self._poll)

    def close(self) -> None:
        """Let go of the dead-man button, and of SteamVR."""
        self._publisher.publish(None, None, ())
        self._openvr.shutdown()

    def _poll(self) -> None:
        openvr, system = self._openvr, self._system
        system.getDeviceToAbsoluteTrackingPose(openvr.TrackingUniverseStanding, 0, self._poses)
        headset = self._pose(openvr.k_unTrackedDeviceIndex_Hmd)
        # A controller that slept may wake under another index.
        index = system.getTrackedDeviceIndexForControllerRole(_ROLES[self._hand])
        if index == openvr.k_unTrackedDeviceIndexInvalid:
            self.get_logger().warning(
                f"SteamVR sees no {self._hand} controller. Switch it on, or set the other hand.",
                throttle_duration_sec=10.0,
            )
            self._publisher.publish(None, headset, ())
            return
        known, state = system.getControllerState(index)
        down = [b for b, bit in _BITS.items() if known and state.ulButtonPressed >> bit & 1]
        self._publisher.publish(self._pose(index), headset, down)
        if any(start <= time.monotonic() < end for start, end in self._buzzes):
            system.triggerHapticPulse(index, 0, _PULSE)

    def _pose(self, index: int) -> Array | None:
        pose = self._poses[index]
        tracked = pose.eTrackingResult == self._openvr.TrackingResult_Running_OK
        if not (pose.bDeviceIsConnected and pose.bPoseIsValid and tracked):
            return None
        matrix = np.eye(4)
        matrix[:3] = np.ctypeslib.as_array(pose.mDeviceToAbsoluteTracking.m)
        return _TO_ROS @ matrix @ _TO_ROS.T

    def _queue_buzz(self, feedback: JoyFeedback) -> None:
        """The motor has one strength, so intensity becomes length: 1 s at the most."""
        if 0 < feedback.intensity <= 1:
            free = self._buzzes[-1][1] + _BETWEEN_BUZZES if self._buzzes else 0.0
            start = max(time.monotonic(), free)
            self._buzzes.append((start, start + feedback.intensity))


def _connect() -> tuple[Any, Any]:
    try:
        import openvr
    except (ImportError, OSError) as error:
        raise SetupError(
            f'openvr does not load ({error}). Run pip install "dab_lfd[vive]". {_WITHOUT}'
        ) from error
    try:
        return openvr, openvr.init(openvr.VRApplication_Background)
    except openvr.error_code.OpenVRError as error:
        # Its message is often empty, but its class names the cause.
        remedy = "Start SteamVR with the headset plugged in, and update it if it is old."
        if not openvr.isRuntimeInstalled():
            remedy = "Install SteamVR through Steam, and start it."
        cause = f"{type(error).__name__} {error}".strip()
        raise SetupError(f"Cannot reach SteamVR ({cause}). {remedy} {_WITHOUT}") from error


if __name__ == "__main__":
    run(ViveNode)
