"""A trained skill: what a Python user loads, asks and trains."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from dab_lfd.archive import read_archive, restore, save_archive
from dab_lfd.arrays import Image
from dab_lfd.demos.take import Take
from dab_lfd.errors import DabError, DataError, SceneError, SpecError
from dab_lfd.learning.model import FEWEST_TAKES, Axis, Dab, Model
from dab_lfd.learning.presets import check_device, model_class, trainer
from dab_lfd.learning.reduction import reduce, shrink
from dab_lfd.learning.setting import Setting
from dab_lfd.learning.souvenir import Souvenir
from dab_lfd.learning.subsets import spread_out
from dab_lfd.progress import Progress, silent
from dab_lfd.robot.camera import Intrinsics
from dab_lfd.robot.efforts import EffortModel
from dab_lfd.robot.scene import Scene
from dab_lfd.spec import parse_spec
from dab_lfd.task import Task

if TYPE_CHECKING:
    from dab_lfd.demos.dataset import DataSet

FORMAT_VERSION = 1
MAX_SAMPLES = 10_000
_KIND = "dab_lfd skill"
_SOUVENIRS = 200


@dataclass(frozen=True, eq=False)
class _Record:
    """A model file's content, apart from the preset's own model."""

    preset: str
    origin: dict[str, Any]
    souvenirs: tuple[Souvenir, ...]


@dataclass(frozen=True, eq=False)
class View:
    """A scene that one skill has looked at."""

    scene: Scene
    sight: Any


class Skill:
    """A task, learned with the words for its manners.

    >>> dabs = Skill.load("model").generate("soft, left", image=rgb, n=100, seed=0)
    """

    def __init__(self, model: Model, record: _Record) -> None:
        """Use `load`, `train` or `fit`."""
        self.model, self._record = model, record

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Open a model file. It needs nothing else: no data set, task file or URDF."""
        content = read_archive(path, _KIND, FORMAT_VERSION)
        record = restore(_Record, content["record"], path)
        return cls(restore(model_class(record.preset), content["model"], path), record)

    def save(self, path: str | Path) -> None:
        """Write one file, which appears whole or not at all."""
        save_archive(path, _KIND, FORMAT_VERSION, {"record": self._record, "model": self.model})

    @classmethod
    def train(cls, demos: "DataSet", *, progress: Progress = silent, **options: Any) -> Self:
        """Learn from a data set. The options are those of `fit`."""

        def read() -> Iterable[Take]:
            count = len(demos)
            for index, take in enumerate(demos):
                yield take
                progress("Reading takes", (index + 1) / count)

        return cls.fit(demos.task, read(), origin=demos.origin, progress=progress, **options)

    @classmethod
    def fit(
        cls,
        task: Task,
        takes: Iterable[Take],
        *,
        preset: str = "default",
        seed: int = 0,
        device: str = "cpu",
        origin: dict[str, Any] | None = None,
        progress: Progress = silent,
        **options: Any,
    ) -> Self:
        """Learn from takes. `preset` is "default", "paper" or "vae"; `device` is torch's."""
        train = trainer(preset)
        _check_seed(seed)
        check_device(device)
        reduced = [reduce(take) for take in takes]
        if len(reduced) < FEWEST_TAKES:
            raise DataError(
                f"{len(reduced)} takes are too few to learn from. Record five or more of each word."
            )
        setting = Setting.fit(task, reduced)
        reduced = [setting.conform(take) for take in reduced]
        model = train(setting, reduced, seed=seed, device=device, progress=progress, **options)
        souvenirs = tuple(Souvenir.of(take) for take in spread_out(reduced, _SOUVENIRS))
        return cls(model, _Record(preset, origin or {}, souvenirs))

    def generate(
        self,
        spec: str = "",
        image: Image | None = None,
        n: int = 1,
        seed: int | None = None,
        *,
        intrinsics: Intrinsics | None = None,
        posture: Mapping[str, float] | None = None,
    ) -> list[Dab]:
        """Draw `n` motions that obey `spec`, in the scene of `image`, uint8 RGB (H, W, 3).

        Groups that the spec leaves out vary as they did in the takes. The camera and the joints
        outside the task are as in the takes, unless `intrinsics` and `posture` say otherwise.
        """
        return self.sample(spec, Scene(image, intrinsics, posture or {}), n, seed)

    def look(self, scene: Scene) -> View:
        """Read a scene once, for any number of calls to `sample`. This is most of a call's work."""
        return View(scene, self.model.look(shrink(_checked(scene))))

    def sample(
        self, spec: str, scene: Scene | View, n: int = 1, seed: int | None = None
    ) -> list[Dab]:
        """`generate`, for a scene as a take, the simulator or the robot's topics give it."""
        wishes = parse_spec(spec, self.task)
        for wish in wishes.values():
            if wish.word not in self.words:
                raise SpecError(
                    f'The model has too few takes of "{wish.word}" to know it. Record five or '
                    "more with that word, and train again."
                )
        if not isinstance(n, int | np.integer) or not 1 <= n <= MAX_SAMPLES:
            raise DabError(f"Cannot draw {n} samples. Ask for 1 to {MAX_SAMPLES}.")
        _check_seed(seed)
        view = scene if isinstance(scene, View) else self.look(scene)
        return self.model.sample(wishes, view.sight, n, np.random.default_rng(seed))

    def sweep(self, axis: int, values: Sequence[float], image: Image | None = None) -> list[Dab]:
        """One motion for each value on `axes[axis]`, with all other latents at zero."""
        return self.model.sweep(axis, np.asarray(values, float), self.look(Scene(image)).sight)

    def describe(self, take: Take) -> dict[str, dict[str, float]]:
        """The model run backwards: for each group, how likely each word is for this take."""
        return self.model.describe(self.model.setting.conform(reduce(take)))

    @property
    def task(self) -> Task:
        """The task that the takes were recorded with."""
        return self.model.setting.task

    @property
    def axes(self) -> Sequence[Axis]:
        """The latent axes that are aligned with words, and what each word means on them."""
        return self.model.axes

    @cached_property
    def words(self) -> frozenset[str]:
        """The words that had enough takes to be learned."""
        return frozenset(word for axis in self.axes for word in axis.meanings)

    @property
    def preset(self) -> str:
        """The recipe that it was trained by."""
        return self._record.preset

    @property
    def origin(self) -> dict[str, Any]:
        """The data set's note on where it came from, such as the simulated lab."""
        return self._record.origin

    @property
    def scene(self) -> Scene:
        """The takes' usual intrinsics and posture."""
        return self.model.setting.scene

    @property
    def efforts(self) -> EffortModel | None:
        """The efforts of the arm's free motion; None if the task has no URDF or no efforts."""
        return self.model.setting.efforts

    @property
    def presses(self) -> bool:
        """Whether the takes press on a surface."""
        return self.model.setting.presses

    @cached_property
    def takes(self) -> list[Take]:
        """Up to 200 of the training takes, at 50 Hz and with small pictures."""
        return [souvenir.take() for souvenir in self._record.souvenirs]


def _check_seed(seed: int | None) -> None:
    if seed is not None and not (isinstance(seed, int | np.integer) and 0 <= seed < 2**63):
        raise DabError(f"{seed} is no seed. Give a whole number, 0 or more.")


def _checked(scene: Scene) -> Scene:
    if (image := scene.image) is not None:
        image = np.asarray(image)
        shaped = image.ndim == 3 and image.shape[2] == 3 and min(image.shape[:2]) >= 16
        if image.dtype != np.uint8 or not shaped:
            raise SceneError(
                f"The picture is {image.dtype} of shape {image.shape}. Give uint8 RGB of shape "
                "(height, width, 3), at least 16 px each way."
            )
    for name, position in scene.posture.items():
        if not np.isfinite(position):
            raise SceneError(f"The posture has {name} at {position}. Give a number, or omit it.")
    return replace(scene, image=image)
