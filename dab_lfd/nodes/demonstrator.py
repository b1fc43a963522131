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
from dab_lfd.nodes.witness import NEW_SCENE, Witness, load_lab
from dab_lfd.robot.arm import Arm
from dab_lfd.sim import demonstrator as script
from dab_lfd.sim.world import Contact
from dab_lfd.srv import SetWord

_PATIENCE = 60.0  # s


class Demonstrator(DabNode):
    """Teaches the word that has the fewest takes, each time. It moves by the robot's clock."""

    def __init__(self) -> None:
        super().__init__("demonstrator")
        task, self._lab = load_lab(self)
        script.words_to_teach(self._lab, task)
        self._takes = self.parameter("takes", 10, "How many takes to record before ending.")
        self._seed = abs(self.parameter("seed", 0, "Decides the manner of each take."))
        self._arm = Arm(task).at(self._lab.posture)
        self._joints, self._hand = JointInput(self, task), HandPublisher(self)
        self._status = RecorderStatus()
        self.create_subscription(RecorderStatus, "/recorder/status", self._hear, LATCHED)
        self._service = {
            name: self.create_client(SetWord if name.endswith("word") else Trigger, name)
            for name in [
                NEW_SCENE,
                *(f"/recorder/{n}" for n in ("set_word", "start", "stop", "discard")),
            ]
        }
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
            rng, word = (
                np.random.default_rng([self._seed, self._status.takes]),
                self._status.suggestion,
            )
            for _ in range(script.ATTEMPTS):
                yield from self._call(NEW_SCENE)
                yield from self._call("/recorder/set_word", word=word)
                yield from self._call("/recorder/start")
                yield from self._dab(word, rng)
                measured, struck = (
                    self._witness.measure(),
                    any(t.struck for t in self._witness.seen),
                )
                if measured and self._lab.obeys(word, measured) and not struck:
                    break
                yield from self._call("/recorder/discard")
            else:
                raise script.gave_up(word)
            yield from self._call("/recorder/stop")
            yield from self._until(lambda: not self._status.recording, "The recorder")

    def _dab(self, word: str, rng: np.random.Generator) -> Iterator[None]:
        seen = self._witness.seen
        del seen[:-1]

        def sense() -> Contact:
            return Contact(seen[-1].force, point_array(seen[-1].place), seen[-1].struck)

        tool = self._arm.pose(self._joints.fresh(_PATIENCE).position)
        landmark, intent = point_array(seen[-1].landmark), script.draw_intent(self._lab, word, rng)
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
