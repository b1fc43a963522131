"""A skill that reads each picture as it arrives, so that a request need not wait for that."""

import time
from contextlib import suppress

from rclpy.node import Node

from dab_lfd.errors import DabError
from dab_lfd.nodes.inputs import SceneInput
from dab_lfd.robot.scene import Scene
from dab_lfd.skill import Skill, View

_SHARE = 0.25  # of a core, at most. A picture that it leaves unread is read on request.
_STILL = 2e-4  # rad or m: a joint that moved less moved the tool's target by about 0.2 mm.


class Lookout:
    """`view` is always of the scene now; looking ahead changes only how soon it returns."""

    def __init__(self, node: Node, skill: Skill) -> None:
        self.skill, self.inputs = skill, SceneInput(node, skill.task, self._look_ahead)
        self._node = node
        self._view: View | None = None
        self._rests_until = 0.0

    def adopt(self, skill: Skill) -> None:
        """Go on with another skill. The subscriptions stay, if its task allows."""
        if skill.task != self.skill.task:
            self.inputs.close()
            self.inputs = SceneInput(self._node, skill.task, self._look_ahead)
        self.skill, self._view = skill, None

    def view(self) -> View:
        """Raises a `SceneError` if the camera is silent, or the skill cannot use its picture."""
        scene = self.inputs.scene()
        if self._view is None or self._differ(self._view.scene, scene):
            self._view = self.skill.look(scene)
        return self._view

    def _differ(self, old: Scene, new: Scene) -> bool:
        if new.image is None or new.image is not old.image or new.intrinsics != old.intrinsics:
            return True
        return any(
            abs(new.posture.get(name, usual) - old.posture.get(name, usual)) > _STILL
            for name, usual in self.skill.scene.posture.items()
        )

    def _look_ahead(self, _: bytes) -> None:
        if (began := time.monotonic()) >= self._rests_until:
            with suppress(DabError):  # A request will meet it again, and pass it on.
                self.view()
            self._rests_until = began + (time.monotonic() - began) / _SHARE
