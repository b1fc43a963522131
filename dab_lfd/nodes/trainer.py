"""The trainer node: the action /train, with progress and cancel."""

import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor
from pathlib import Path

from rclpy.action import ActionClient, ActionServer, CancelResponse
from rclpy.action.server import ServerGoalHandle
from rclpy.task import Future

from dab_lfd.action import Train
from dab_lfd.archive import check_target
from dab_lfd.demos.dataset import DataSet
from dab_lfd.errors import DabError, SetupError
from dab_lfd.learning.findings import warnings
from dab_lfd.nodes.runner import DabNode, run
from dab_lfd.skill import Skill

ACTION = "/train"


class TrainerNode(DabNode):
    """Trains on a thread of its own, so that it can hear a cancel."""

    def __init__(self) -> None:
        super().__init__("trainer")
        demos = self.parameter("demos", "", "The data set; read afresh for every goal.")
        model = self.parameter("model", "", "The model file to write.")
        if not (demos and model):
            raise SetupError("The trainer needs the parameters demos and model. Give both.")
        self._demos, self._model = Path(demos), Path(model)
        self._device = self.parameter("device", "cpu", "Torch's device, such as cuda.")
        self._worker = ThreadPoolExecutor(max_workers=1)
        self._busy = False
        self._progress = Train.Feedback()
        self._cancel = threading.Event()
        ActionServer(
            self, Train, ACTION, self._execute, cancel_callback=lambda _: CancelResponse.ACCEPT
        )
        if self.parameter("at_start", False, "Whether to train once without waiting for a goal."):
            self._client = ActionClient(self, Train, ACTION)
            self._starter = self.create_timer(0.1, self._ask_self)

    def wind_down(self) -> bool:
        """Wait until a running goal has had its answer."""
        self._cancel.set()
        return not self._busy

    def _ask_self(self) -> None:
        if self._client.server_is_ready():
            self._starter.cancel()
            self._client.send_goal_async(Train.Goal())

    async def _execute(self, goal: ServerGoalHandle) -> Train.Result:
        if self._busy:
            goal.abort()
            return Train.Result(message="The trainer is busy. Wait, or cancel the running goal.")
        self._busy = True
        try:
            result = Train.Result(success=True, message=await self._supervise(goal))
            goal.succeed()
        except CancelledError:
            result = Train.Result(message=f"Cancelled. {self._model} is as it was.")
            goal.canceled() if goal.is_cancel_requested else goal.abort()
        except DabError as error:
            result = Train.Result(message=str(error))
            goal.abort()
        finally:
            self._busy = False
        self.get_logger().info(result.message)
        return result

    async def _supervise(self, goal: ServerGoalHandle) -> str:
        self._cancel.clear()
        self._progress = Train.Feedback(stage="Starting")
        work, finished = self._worker.submit(self._train, goal.request), Future()

        def look() -> None:
            if goal.is_cancel_requested:
                self._cancel.set()
            goal.publish_feedback(self._progress)
            if work.done():
                timer.cancel()
                finished.set_result(None)

        timer = self.create_timer(0.2, look)
        await finished
        self.destroy_timer(timer)
        return work.result()

    def _train(self, request: Train.Goal) -> str:
        demos = DataSet.open(self._demos)
        check_target(self._model)
        preset = request.preset.lower() or "default"
        skill = Skill.train(
            demos, preset=preset, seed=request.seed, device=self._device, progress=self._report
        )
        self._report("Saving", 0.0)
        skill.save(self._model)
        return " ".join([f"Wrote {self._model} from {len(demos)} takes.", *warnings(skill.model)])

    def _report(self, stage: str, share: float) -> None:
        if self._cancel.is_set():
            raise CancelledError
        if stage != self._progress.stage:
            self.get_logger().info(f"{stage}.")
        self._progress = Train.Feedback(stage=stage, share=float(share))


if __name__ == "__main__":
    run(TrainerNode)
