"""The default model: the paper's CVAE, on aligned takes, with axes that read chosen measures."""

from dataclasses import dataclass

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.demos.take import Take
from dab_lfd.errors import DataError, SceneError
from dab_lfd.learning.compose import Composer
from dab_lfd.learning.decoder import Decoder
from dab_lfd.learning.form import Form
from dab_lfd.learning.gaps import Gap
from dab_lfd.learning.landmark import Landmark
from dab_lfd.learning.measures import Measure
from dab_lfd.learning.model import Axis, Dab
from dab_lfd.learning.setting import Setting
from dab_lfd.learning.words import draw, probabilities
from dab_lfd.robot.arm import Arm
from dab_lfd.robot.scene import Scene
from dab_lfd.spec import Spec

_FREE_REACH = 1.5  # deviations; further out, combinations of free axes stop looking like takes
_REDRAWS = 6
_BATCH = 25  # samples; larger scratch arrays cost more in fresh memory than they save in calls

Sight = tuple[Array, Arm | None]
"""The landmark's place, and the arm as it stands."""


@dataclass(frozen=True, eq=False)
class StructuredModel:
    """See `Model` for its methods, and `training.train` for how its parts are fitted."""

    form: Form
    landmark: Landmark | None
    gaps: tuple[Gap, ...]
    axes: tuple[Axis, ...]
    decoder: Decoder
    composer: Composer
    reported: tuple[Measure, ...]
    """What each sample predicts about itself."""
    notes: tuple[str, ...]

    @property
    def setting(self) -> Setting:
        return self.form.setting

    def look(self, scene: Scene) -> Sight:
        return self._locate(scene), self.setting.arm and self.setting.arm.at(scene.posture)

    def sample(self, spec: Spec, sight: Sight, n: int, rng: np.random.Generator) -> list[Dab]:
        (landmark, arm), forms = sight, self.form.zeros(0)
        for _ in range(_REDRAWS):
            drawn = self._draw_clear(spec, landmark, n, rng)
            forms = np.vstack([forms, drawn[self.composer.settle(self.form, drawn, arm)]])
            if len(forms) >= n:
                return self._dabs(forms[:n], arm)
        raise SceneError(
            "The arm cannot reach that place within its joint limits. Move the landmark towards "
            "where it stood in the takes, or ask for another place."
        )

    def sweep(self, axis: int, values: Array, sight: Sight) -> list[Dab]:
        (landmark, arm), aligned = sight, np.outer(values, np.eye(len(self.axes))[axis])
        forms = self._decode(aligned, landmark, np.zeros((len(values), self.decoder.free)))
        self.composer.settle(self.form, forms, arm)
        return self._dabs(forms, arm)

    def describe(self, take: Take) -> dict[str, dict[str, float]]:
        form = self.form.of(take)
        if form is None:
            raise DataError(f"{take.name} holds no press. Give a take in which the tool presses.")
        self.form.relate(form, self._locate(take.scene, anywhere=True))
        values = self.decoder.read(form[None])
        described = {}
        for group in dict.fromkeys(axis.group for axis in self.axes if len(axis.meanings) > 1):
            own = [i for i, axis in enumerate(self.axes) if axis.group == group]
            chances = probabilities([self.axes[i] for i in own], values[:, own])
            described[group] = {word: float(chance[0]) for word, chance in chances.items()}
        return described

    def _locate(self, scene: Scene, *, anywhere: bool = False) -> Array:
        if self.landmark is None:
            return np.zeros(self.form.dtype["landmark"].shape)
        return self.landmark.locate(scene, self.setting, anywhere=anywhere)

    def _draw_clear(self, spec: Spec, landmark: Array, n: int, rng: np.random.Generator) -> Array:
        """(n, size) forms. Those on the landmark are drawn again and, if that fails, moved off."""
        forms = self._draw(spec, landmark, n, rng)
        places = self.form.parts(forms)["place"]
        for _ in range(_REDRAWS):
            inside = np.any([gap.intrusion(places) > 1 for gap in self.gaps], axis=0)
            if not inside.any():
                break
            forms[inside] = self._draw(spec, landmark, inside.sum(), rng)
        for gap in self.gaps:
            places[:] = gap.clear(places)
        return forms

    def _draw(self, spec: Spec, landmark: Array, n: int, rng: np.random.Generator) -> Array:
        aligned = np.zeros((n, len(self.axes)))
        for index, axis in enumerate(self.axes):
            aligned[:, index] = draw(axis, spec.get(axis.group), n, rng)
        free = rng.normal(size=(n, self.decoder.free)).clip(-_FREE_REACH, _FREE_REACH)
        return self._decode(aligned, landmark, free)

    def _decode(self, aligned: Array, landmark: Array, free: Array) -> Array:
        scene = self.decoder.mean.copy()
        self.form.parts(scene)["landmark"] = landmark
        conditions = np.repeat(self.decoder.read(scene[None]), len(aligned), axis=0)
        conditions[:, : len(self.axes)] = aligned
        return self.decoder(conditions, free)

    def _dabs(self, forms: Array, arm: Arm | None) -> list[Dab]:
        batches = np.array_split(forms, -(-len(forms) // _BATCH))
        motions = [m for batch in batches for m in self.composer.motions(self.form, batch, arm)]
        columns = {m.name: m.quantities(forms @ m.weights) for m in self.reported}
        return [
            Dab(**vars(motion), predicted={name: column[index] for name, column in columns.items()})
            for index, motion in enumerate(motions)
        ]
