"""The scripted teacher in the Vive's place: it teleoperates, and works the recorder."""

import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from std_srvs.srv import Trigger

from dab_lfd.errors import DabError, SetupError
from dab_lfd.msg import RecorderStatus
from dab_lfd.nodes.hand import TARGET, Button, HandPublisher
from dab_lfd.nodes.inputs import JointInput
from dab_lfd.nodes.points import point_array
from dab_lfd.nodes.runner import LATCHED, DabNode, run
from dab_lfd.nodes.witness import NEW_SCENE, Witness
from dab_lfd.robot.arm import Arm
from dab_lfd.sim import demonstrator as script
from dab_lfd.sim.world import Contact
from dab_lfd.srv import SetWord

_PATIENCE = 60.0  # s


class Demonstrator(DabNode):
    """Teaches the word that has the fewest takes, each time. It moves by the robot's clock."""

    def __init__(self) -> None:
        super().__init__("demonstrator")
        task, self._lab = self.load_lab()
        script.words_to_teach(self._lab, task)
        self._takes = self.parameter("takes", 10, "How many takes to record before ending.")
        self._seed = abs(self.parameter("seed", 0, "Decides the manner of each take."))
        self._arm = Arm(task).at(self._lab.posture)
        self._joints, self._hand = JointInput(self, task), HandPublisher(self)
        self._status = RecorderStatus()
        self.create_subscription(RecorderStatus, "/recorder/status", self._hear, LATCHED)
        self._service = {
            name: self.create_client(Trigger, name)
            for name in (NEW_SCENE, "/recorder/start", "/recorder/stop", "/recorder/discard")
        }
        self._service["/recorder/set_word"] = self.create_client(SetWord, "/recorder/set_word")
        self._session, self._witness = self._teach(), Witness(self, self._tick)
        self.create_timer(_PATIENCE, self._miss_simulator)

    def _hear(self, status: RecorderStatus) -> None:
        self._status = status

    def _miss_simulator(self) -> None:
        if self._joints.age > _PATIENCE / 2:
            self.end(SetupError("The simulator is silent. Start it beside the demonstrator."))

    def _tick(self) -> None:
        try:
            if not self.ending:
                next(self._session)
        except StopIteration:
            self.end()
        except DabError as error:
            self.end(error)

    def _teach(self) -> Iterator[None]:
        yield from self._until(lambda: self._status.ready and self._joints.last, "The recorder")
        yield from self._until(
            lambda: self.count_publishers(TARGET) and self.count_subscribers(TARGET),
            "Teleoperation",
        )
        for _ in range(self._takes):
            rng = np.random.default_rng([self._seed, self._status.takes])
            yield from self._record(self._status.suggestion, rng)

    def _record(self, word: str, rng: np.random.Generator) -> Iterator[None]:
        takes = self._status.takes
        yield from self._call("/recorder/set_word", word=word)
        for _ in range(script.ATTEMPTS):
            intent = script.draw_intent(self._lab, word, rng)
            yield from self._call(NEW_SCENE)
            yield from self._call("/recorder/start")
            yield from self._dab(intent, rng)
            measured = self._witness.measure()
            struck = any(truth.struck for truth in self._witness.seen)
            if measured and script.went_well(self._lab, word, intent, measured, struck):
                yield from self._call("/recorder/stop")
                yield from self._until(lambda: self._status.takes > takes, "The recorder")
                return
            yield from self._call("/recorder/discard")
        raise script.gave_up(word)

    def _dab(self, intent: dict[str, float], rng: np.random.Generator) -> Iterator[None]:
        seen = self._witness.seen
        del seen[:-1]

        def sense() -> Contact:
            return Contact(seen[-1].force, point_array(seen[-1].place), seen[-1].struck)

        tool = self._arm.pose(self._joints.fresh(_PATIENCE).position)
        landmark = point_array(seen[-1].landmark)
        for hand in script.Demonstrator(self._lab, self._arm, tool, landmark, intent, sense, rng):
            self._hand.publish(hand, script.HEADSET, {Button.DEAD_MAN})
            yield

    def _call(self, service: str, **request: Any) -> Iterator[None]:
        client = self._service[service]
        yield from self._until(client.service_is_ready, service)
        future = client.call_async(client.srv_type.Request(**request))
        yield from self._until(future.done, service)
        if not future.result().success:
            raise SetupError(f"{service} refused: {future.result().message}")

    def _until(self, condition: Callable[[], object], what: str) -> Iterator[None]:
        deadline = time.monotonic() + _PATIENCE
        while not condition():
            if time.monotonic() > deadline:
                raise SetupError(f"{what} did not answer. Run `dab-lfd record --sim` to start all.")
            self._hand.publish(script.HEADSET, script.HEADSET, ())
            yield


if __name__ == "__main__":
    run(Demonstrator)
