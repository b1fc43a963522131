"""The /generate_dab service: a spec and the latest picture in, trajectories out."""

import gc
from pathlib import Path
from typing import TYPE_CHECKING

from trajectory_msgs.msg import JointTrajectory

from dab_lfd.errors import DabError, ModelError
from dab_lfd.learning.model import Dab
from dab_lfd.msg import Prediction
from dab_lfd.nodes.dispatcher import Dispatcher
from dab_lfd.nodes.display import Display
from dab_lfd.nodes.inputs import JointInput
from dab_lfd.nodes.lookout import Lookout
from dab_lfd.nodes.runner import DabNode, run
from dab_lfd.nodes.trajectories import to_message
from dab_lfd.skill import Skill, View
from dab_lfd.srv import GenerateDab

if TYPE_CHECKING:
    from dab_lfd.preference.routing import Router

MAX_SAMPLES = 500
"""In one response; about 20 MB."""


class Generator(DabNode):
    """Serves the model file as it is now: one that appears or changes later is taken up."""

    def __init__(self) -> None:
        super().__init__("generator")
        self._path = Path(self.parameter("model", "model", "The model file."))
        self._router: Router | None = None
        if preference := self.parameter("preference", "", "A preference model that routes dabs."):
            # Only now, since it loads torch.
            from dab_lfd.preference import model, routing

            self._router = routing.Router(model.Preference.load(preference))
        self._version: tuple[int, int] | None = None
        self._lookout: Lookout | None = None
        self._complaint = ""
        self._sent: list[JointTrajectory] = []
        self._dispatcher, self._display = Dispatcher(self), Display(self)
        self._refresh()
        gc.freeze()  # Or a response's thousands of points set off walks over every module.
        self.create_timer(0.5, self._refresh)
        self.create_service(GenerateDab, "generate_dab", self._answer)

    def close(self) -> None:
        self._dispatcher.close()

    def _refresh(self) -> None:
        """Load the model if its file has changed. A bad new file leaves the old model serving."""
        try:
            status = self._path.stat()
            version = status.st_ino, status.st_mtime_ns
        except OSError:
            version = 0, 0
        if version == self._version:
            return
        self._version = version
        try:
            skill = Skill.load(self._path)
        except DabError as error:
            self._complaint = str(error)
            self.get_logger().warning(self._complaint)
            return
        self._lookout = self._lookout or Lookout(self, skill)
        self._lookout.adopt(skill)
        self.get_logger().info(f"Serving {self._path} on /generate_dab.")

    def _answer(
        self, request: GenerateDab.Request, response: GenerateDab.Response
    ) -> GenerateDab.Response:
        try:
            self._generate(request, response)
        except DabError as error:
            response.message = str(error)
        else:
            response.success = True
        return response

    def _generate(self, request: GenerateDab.Request, response: GenerateDab.Response) -> None:
        self._refresh()
        if self._lookout is None:
            raise ModelError(self._complaint)
        if request.samples > MAX_SAMPLES:
            raise DabError(
                f"{request.samples} samples are too many. Ask for {MAX_SAMPLES} at most."
            )
        skill, joints, view = self._lookout.skill, self._lookout.inputs.joints, self._lookout.view()
        reported = self.count_publishers(skill.task.topics.joint_states) > 0
        if skill.scene.posture and (reported or request.execute):
            joints.fresh(within=1.0)  # Or a head that has moved would go unnoticed.
        dabs = self._draw(request, skill, view, joints)
        ids = self._dispatcher.offer(skill, dabs, view.scene)
        used = iter(self._sent)
        self._sent = [to_message(dab, skill.task.joints, next(used, None)) for dab in dabs]
        response.trajectories = self._sent
        response.predictions = [_prediction(*sample) for sample in zip(ids, dabs, strict=True)]
        if request.execute:
            self._dispatcher.execute(ids[0])
        expected = ", ".join(f"{name} {value}" for name, value in dabs[0].predicted.items())
        response.message = f"{'Executing' if request.execute else 'Drew'} {ids[0]}: {expected}"

    def _draw(
        self, request: GenerateDab.Request, skill: Skill, view: View, joints: JointInput
    ) -> list[Dab]:
        """The samples, routed if there is a preference model, and put on display."""
        spec, n, seed = request.spec, max(request.samples, 1), request.seed or None
        scene = view.scene
        if self._router is None:
            dabs = skill.sample(spec, view, n, seed)
            self._display.show(skill, spec, dabs, scene, joints)
            return dabs
        from dab_lfd.preference.survey import RouteError

        start = joints.fresh(within=1.0).position
        try:
            routed = self._router.generate(skill, spec, scene, start, n, seed)
        except RouteError as refusal:
            self._display.show(skill, spec, [], scene, joints, refusal.rejected)
            raise
        self._display.show(skill, spec, routed.dabs, scene, joints, routed.rejected)
        return routed.dabs


def _prediction(sample_id: str, dab: Dab) -> Prediction:
    return Prediction(
        id=sample_id,
        measures=list(dab.predicted),
        values=[quantity.value for quantity in dab.predicted.values()],
        units=[quantity.unit for quantity in dab.predicted.values()],
    )


if __name__ == "__main__":
    run(Generator)
