"""Records takes into a data set, as its services say."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from sensor_msgs.msg import CameraInfo, Image, JointState
from std_srvs.srv import Trigger

from dab_lfd.demos.messages import CAMERA_INFO, COMPRESSED_IMAGE, IMAGE, Message
from dab_lfd.demos.recorder import Recorder
from dab_lfd.errors import DabError, SceneError, SetupError
from dab_lfd.msg import RecorderStatus
from dab_lfd.nodes.inputs import PictureInput
from dab_lfd.nodes.runner import LATCHED, DabNode, run
from dab_lfd.nodes.tap import Tap
from dab_lfd.srv import SetWord
from dab_lfd.task import Task

_QUEUE = 4000
"""Joint states that may wait while this process stalls: four seconds' worth at 1 kHz."""


class RecorderNode(DabNode):
    """Messages stay serialised from the wire to the bag."""

    def __init__(self) -> None:
        super().__init__("recorder")
        into = self.parameter("into", "", "The data set's folder, new or to add to.")
        task = self.parameter("task", "", "A task file. Empty: the data set's, else the default.")
        simulated = self.parameter("simulated", False, "Whether the robot is the simulator.")
        if not into:
            raise SetupError("The recorder has no folder to record into. Set the parameter `into`.")
        recorder = Recorder(Path(into).expanduser(), Task.load(task) if task else None, simulated)
        self._recorder, self._ready, self._problem = recorder, False, ""
        self._status = self.create_publisher(RecorderStatus, "~/status", LATCHED)
        self._tell(recorder.recover() or f"Takes go into {into}.")

        topics = recorder.task.topics
        Tap(self, JointState, topics.joint_states, recorder.hear, _QUEUE, raw=True)
        self._pictures = PictureInput(self, topics.image) if topics.image else None
        self._info = topics.camera_info and Tap(self, CameraInfo, topics.camera_info, raw=True)

        self._serve(Trigger, "start", lambda _: recorder.start(self._look))
        self._serve(Trigger, "stop", lambda _: recorder.stop())
        self._serve(Trigger, "discard", lambda _: recorder.discard())
        self._serve(Trigger, "restore", lambda _: recorder.restore())
        self._serve(SetWord, "set_word", lambda ask: recorder.set_word(ask.word, ask.last_take))
        self.create_timer(0.1, self._tick)
        self.create_timer(0.5, self._watch)

    def close(self) -> None:
        """A take that is still running is set aside."""
        if news := self._recorder.close():
            self._tell(news)

    def _serve(self, kind: type, name: str, command: Callable[[Any], str]) -> None:
        def respond(request: Any, response: Any) -> Any:
            try:
                response.success, response.message = True, command(request)
            except DabError as error:
                response.success, response.message = False, str(error)
            self._tell(response.message, bad=not response.success)
            return response

        self.create_service(kind, f"~/{name}", respond)

    def _look(self) -> tuple[Message | None, Message | None]:
        picture = info = None
        if self._pictures:
            tap = self._pictures.fresh()
            picture = Message(IMAGE if tap.kind is Image else COMPRESSED_IMAGE, 0, tap.last)
        if self._info:
            if self._info.last is None:
                raise SceneError(
                    f"No CameraInfo came on {self._info.topic}. "
                    "Start the camera's driver, or correct `topics.camera_info` in the task file."
                )
            info = Message(CAMERA_INFO, 0, self._info.last)
        return picture, info

    def _tick(self) -> None:
        try:
            self._recorder.tick()
        except DabError as error:
            self._tell(str(error), bad=True)

    def _watch(self) -> None:
        """Between takes, say when it becomes possible or impossible to start one."""
        if self._recorder.recording:
            return
        try:
            self._recorder.check(self._look)
        except DabError as error:
            # Only the age of a stale picture changes from one look to the next.
            problem = "".join(letter for letter in str(error) if not letter.isdigit())
            if problem != self._problem:
                self._ready, self._problem = False, problem
                self._tell(f"Not ready. {error}", bad=True)
        else:
            if not self._ready:
                self._ready, self._problem = True, ""
                self._tell(f"Ready. {self._recorder.tally()}")

    def _tell(self, news: str, bad: bool = False) -> None:
        if bad:
            self.get_logger().warning(news)
        else:
            self.get_logger().info(news)
        recorder = self._recorder
        status = RecorderStatus(
            recording=recorder.recording,
            ready=self._ready,
            word=recorder.label,
            suggestion=recorder.suggestion,
            words=list(recorder.counts),
            counts=list(recorder.counts.values()),
            takes=len(recorder.dataset),
            message=news,
        )
        self._status.publish(status)


if __name__ == "__main__":
    run(RecorderNode)
