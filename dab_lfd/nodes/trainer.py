"""The trainer node: the action /train, with progress and cancel."""

import threading
import time
from concurrent.futures import CancelledError
from pathlib import Path

from rclpy.action import ActionClient
from rclpy.action.server import ServerGoalHandle

from dab_lfd.action import Train
from dab_lfd.archive import check_target
from dab_lfd.demos.dataset import DataSet
from dab_lfd.errors import DabError, SetupError
from dab_lfd.learning.findings import warnings
from dab_lfd.nodes.annex import Annex
from dab_lfd.nodes.runner import DabNode, run
from dab_lfd.progress import Progress
from dab_lfd.skill import Skill

ACTION = "/train"
_FEEDBACK = 0.2  # s


class TrainerNode(DabNode):
    """Trains for one goal at a time."""

    def __init__(self) -> None:
        super().__init__("trainer")
        demos = self.parameter("demos", "", "The data set; read afresh for every goal.")
        model = self.parameter("model", "", "The model file to write.")
        if not (demos and model):
            raise SetupError("The trainer needs the parameters demos and model. Give both.")
        self._demos, self._model = Path(demos), Path(model)
        self._device = self.parameter("device", "cpu", "Torch's device, such as cuda.")
        self._busy = threading.Lock()
        self._annex = Annex(self, Train, ACTION, self._serve)
        self._annex.open()
        if self.parameter("at_start", False, "Whether to train once without waiting for a goal."):
            self._client = ActionClient(self, Train, ACTION)
            self._starter = self.create_timer(0.1, self._ask_self)

    def wind_down(self) -> bool:
        """Wait until a running goal has had its answer."""
        return not self._busy.locked()

    def close(self) -> None:
        self._annex.close()

    def _ask_self(self) -> None:
        if self._client.server_is_ready():
            self._starter.cancel()
            self._client.send_goal_async(Train.Goal())

    def _serve(self, goal: ServerGoalHandle) -> Train.Result:
        if not self._busy.acquire(blocking=False):
            goal.abort()
            return Train.Result(message="The trainer is busy. Wait, or cancel the running goal.")
        try:
            result = Train.Result(success=True, message=self._train(goal))
            goal.succeed()
        except CancelledError:
            result = Train.Result(message=f"Cancelled. {self._model} is as it was.")
            goal.canceled() if goal.is_cancel_requested else goal.abort()
        except DabError as error:
            result = Train.Result(message=str(error))
            goal.abort()
        finally:
            self._busy.release()
        self.get_logger().info(result.message)
        return result

    def _train(self, goal: ServerGoalHandle) -> str:
        demos, report = DataSet.open(self._demos), self._reporter(goal)
        check_target(self._model)
        preset, seed = goal.request.preset.lower() or "default", goal.request.seed
        skill = Skill.train(demos, preset=preset, seed=seed, device=self._device, progress=report)
        report("Saving", 0.0)
        skill.save(self._model)
        return " ".join([f"Wrote {self._model} from {len(demos)} takes.", *warnings(skill.model)])

    def _reporter(self, goal: ServerGoalHandle) -> Progress:
        told, told_at = "", 0.0

        def report(stage: str, share: float) -> None:
            nonlocal told, told_at
            if goal.is_cancel_requested or self.ending:
                raise CancelledError
            if stage != told:
                self.get_logger().info(f"{stage}.")
            if stage != told or time.monotonic() > told_at + _FEEDBACK:
                told, told_at = stage, time.monotonic()
                goal.publish_feedback(Train.Feedback(stage=stage, share=float(share)))

        return report


if __name__ == "__main__":
    run(TrainerNode)
