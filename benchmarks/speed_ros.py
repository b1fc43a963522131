"""The ROS part of speed.py. Run by itself, this is the service that has nothing to compute."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import product
from pathlib import Path

import numpy as np
import still_robot

from dab_lfd.action import Train
from dab_lfd.nodes import stack
from dab_lfd.nodes.isolation import isolated
from dab_lfd.nodes.runner import DabNode, run
from dab_lfd.nodes.trainer import ACTION
from dab_lfd.nodes.trajectories import to_message
from dab_lfd.skill import Skill
from dab_lfd.srv import GenerateDab

sys.path.append(str(Path(__file__).parents[1] / "test"))

from rclpy.action import ActionClient
from ros_helpers import probing

CALLS = 100
SERVICES = ("/generate_dab", "/ready_dab")


class Ready(DabNode):
    """Answers with a message that it built once."""

    def __init__(self) -> None:
        super().__init__("ready")
        skill = Skill.load(self.parameter("model", "", "Gives the trajectory its size."))
        self._message = to_message(
            skill.generate("", skill.takes[0].scene.image)[0], skill.task.joints
        )
        self.create_service(GenerateDab, SERVICES[1], self._answer)

    def _answer(
        self, request: GenerateDab.Request, response: GenerateDab.Response
    ) -> GenerateDab.Response:
        response.success, response.trajectories = True, [self._message] * request.samples
        return response


def round_trips(model: Path, spec: str, camera: str) -> Iterator[tuple[str, str]]:
    """Both services in turn, beside the controller and a `camera`: raw, compressed or simulated."""
    nodes = stack.generate(model, sim=camera == "simulated")
    with ExitStack() as running:

        def start(script: str) -> None:
            parameters = ["--ros-args", "-p", f"model:={model}", "-p", f"camera:={camera}"]
            process = running.enter_context(subprocess.Popen([sys.executable, script, *parameters]))
            running.callback(process.terminate)

        if not nodes.simulated:
            running.enter_context(isolated())
            start(still_robot.__file__)
        running.enter_context(nodes.running())
        start(__file__)
        probe = running.enter_context(probing())

        def call(service: str, samples: int, pause: float) -> float:
            time.sleep(pause)
            began = time.perf_counter()
            response = probe.call(GenerateDab, service, spec=spec, samples=samples)
            if not response.success:
                raise SystemExit(response.message)
            return time.perf_counter() - began

        probe.until(lambda: all(probe.call(GenerateDab, s, samples=1).success for s in SERVICES))
        for samples, pause in product((1, 10), (0.1, 0)):
            times = [[call(s, samples, pause) for s in SERVICES] for _ in range(CALLS // samples)]
            ours, floor = np.median(times, axis=0)
            yield (
                f"`/generate_dab`, {camera} camera, samples = {samples}, {pause} s between calls",
                f"{1000 * ours:.1f} ms; ready {1000 * floor:.1f} ms: {ours / floor:.2f} times",
            )


def training(demos: Path, model: Path) -> tuple[str, str]:
    """From the goal to the result."""
    with isolated(), stack.train(demos, model, at_start=False).running(), probing() as probe:
        client = ActionClient(probe, Train, ACTION)
        probe.until(client.server_is_ready)
        began = time.perf_counter()
        goal = probe.result(client.send_goal_async(Train.Goal()))
        result = probe.result(goal.get_result_async(), deadline=600).result
        if not result.success:
            raise SystemExit(result.message)
        return f"`{ACTION}`", f"{time.perf_counter() - began:.1f} s"


if __name__ == "__main__":
    run(Ready)
