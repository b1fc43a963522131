"""What RViz shows: the latest request's samples, their overlay, and the path that the arm took."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rclpy.node import Node
from sensor_msgs.msg import Image
from visualization_msgs.msg import Marker, MarkerArray

from dab_lfd.arrays import Array
from dab_lfd.drawing.overlay import camera_of, draw_overlay, write_caption
from dab_lfd.drawing.strokes import caption, force_colours, strokes_of
from dab_lfd.msg import Execution
from dab_lfd.nodes.images import image_message
from dab_lfd.nodes.inputs import JointInput
from dab_lfd.nodes.markers import line, sample_markers
from dab_lfd.nodes.runner import LATCHED
from dab_lfd.nodes.trajectories import EXECUTION
from dab_lfd.robot.scene import Scene
from dab_lfd.robot.trajectory import Trajectory
from dab_lfd.skill import Skill

SAMPLES, OVERLAY, EXECUTED = "dab_markers", "dab_overlay", "dab_executed_path"

_DELAY = 0.05  # s
_UNWATCHED = 1.0  # s: with nobody looking, a drawing would only hold up the next request.
_REDRAW = 0.25  # s


@dataclass(frozen=True, eq=False)
class _Request:
    skill: Skill
    spec: str
    dabs: Sequence[Trajectory]
    rejected: Sequence[Array]
    scene: Scene
    joints: JointInput


class Display:
    """All its topics are latched, so an RViz that opens late sees the same."""

    def __init__(self, node: Node) -> None:
        self._clock = node.get_clock()
        self._samples = node.create_publisher(MarkerArray, SAMPLES, LATCHED)
        self._overlay = node.create_publisher(Image, OVERLAY, LATCHED)
        self._executed = node.create_publisher(Marker, EXECUTED, LATCHED)
        self._request: _Request | None = None
        self._asked = 0.0
        self._run, self._running, self._traced = 0, False, 0.0
        self._trace: list[Array] = []
        self._later = node.create_timer(_DELAY, self._draw_if_due)
        self._later.cancel()
        node.create_subscription(Execution, EXECUTION, self._follow, LATCHED)

    def show(
        self,
        skill: Skill,
        spec: str,
        dabs: Sequence[Trajectory],
        scene: Scene,
        joints: JointInput,
        rejected: Sequence[Array] = (),
    ) -> None:
        """Replace what is shown. Drawing is left for later, so that no reply waits for it.

        `rejected` holds a preference model's routes, each (K, 3) m. A refusal has no `dabs`.
        """
        self._request = _Request(skill, caption(spec), dabs, rejected, scene, joints)
        self._asked = time.monotonic()
        self._later.reset()

    def _draw_if_due(self) -> None:
        watched = any(out.get_subscription_count() for out in (self._samples, self._overlay))
        if self._request and (watched or time.monotonic() > self._asked + _UNWATCHED):
            self._later.cancel()
            self._draw(self._request)

    def _draw(self, request: _Request) -> None:
        skill, scene, robot = request.skill, request.scene, request.skill.task.robot
        strokes, limit = strokes_of(skill, request.dabs, scene), skill.task.limits.force
        markers = [Marker(action=Marker.DELETEALL)]
        if strokes or request.rejected:
            markers += sample_markers(request.spec, strokes, limit, request.rejected)
        for marker in markers:
            marker.header.frame_id = robot.base_frame if robot else ""
        self._samples.publish(MarkerArray(markers=markers))
        if not self._running:
            self._executed.publish(markers[0])
        if robot and scene.image is not None and (camera := camera_of(skill, scene)):
            overlay = draw_overlay(scene.image, camera, strokes, limit, request.rejected)
            write_caption(overlay, request.spec)
            message = image_message(overlay)
            message.header.stamp = self._clock.now().to_msg()
            message.header.frame_id = robot.camera_frame
            self._overlay.publish(message)

    def _follow(self, report: Execution) -> None:
        """The controller's reports say when a dab runs, and how hard it presses."""
        self._running = report.phase not in ("done", "stopped")
        if report.run != self._run:
            self._run, self._trace = report.run, []
        if (request := self._request) is None or (joints := request.joints.last) is None:
            return
        task, arm = request.skill.task, request.skill.model.setting.arm
        if task.robot is None or arm is None:
            return
        place = arm.at(request.joints.posture).path(joints.position)
        self._trace.append(np.append(place, report.force))
        if len(self._trace) > 1 and (
            not self._running or time.monotonic() > self._traced + _REDRAW
        ):
            trace, self._traced = np.array(self._trace), time.monotonic()
            colours = force_colours(trace[:, 3], task.limits.force)
            marker = line("executed", 0, trace[:, :3], colours, 0.006)
            marker.header.frame_id = task.robot.base_frame
            self._executed.publish(marker)
