"""The test's side of steamvr/sitecustomize.py: a hand and a headset, in OpenVR's own axes."""

import json
import os
from pathlib import Path

import numpy as np

TRIGGER, TOUCHPAD, GRIP, MENU = 33, 32, 2, 1
OUT_OF_RANGE = 201


class FakeVive:
    def __init__(self, folder, monkeypatch):
        """Nodes that start after this find SteamVR running."""
        self._folder = folder
        monkeypatch.setenv("FAKE_STEAMVR", str(folder))
        monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent / "steamvr"), os.pathsep)
        self.hand, self.headset = np.eye(4), np.eye(4)
        self.hand[:3, 3], self.headset[:3, 3] = (0.2, 1.0, -0.5), (0, 1.7, 0)
        (folder / "pulses").touch()
        self.show()

    def show(self, *buttons, tracking=200):
        poses = {"hand": self.hand.tolist(), "headset": self.headset.tolist()}
        draft = self._folder / "draft.json"
        draft.write_text(json.dumps({**poses, "buttons": buttons, "tracking": tracking}))
        draft.replace(self._folder / "state.json")

    @property
    def pulses(self):
        return (self._folder / "pulses").read_text().split()
