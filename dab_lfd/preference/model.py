"""A teacher's preference among paths: learned from verdicts, stored, and asked."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import ArrayLike

from dab_lfd.archive import read_archive, restore, save_archive
from dab_lfd.arrays import Array, Image
from dab_lfd.errors import DataError
from dab_lfd.preference.clearance import ClearanceModel
from dab_lfd.preference.curves import FARTHEST
from dab_lfd.preference.examples import Examples, resize
from dab_lfd.preference.paper import PaperModel
from dab_lfd.preference.paths import Paths
from dab_lfd.progress import Progress, silent

KIND = "dab_lfd preference model"
VERSION = 1
PRESETS: dict[str, type[ClearanceModel] | type[PaperModel]] = {
    "default": ClearanceModel,
    "paper": PaperModel,
}
WIDTHS = (0.2, 3.0)
"""m: the least and the most table that a picture may show."""

_FEWEST_TO_HOLD_OUT = 50
_MOST_HELD_OUT = 200


@dataclass(frozen=True)
class Check:
    """How the model did on scenes that its training did not see."""

    scenes: int
    paths: int
    accuracy: float
    guessing: float
    """The accuracy of always giving the commoner verdict."""

    def __str__(self) -> str:
        return (
            f"It agrees with the teacher on {self.accuracy:.1%} of {self.paths:,} paths in "
            f"{self.scenes:,} scenes that it did not learn from; guessing would give "
            f"{self.guessing:.1%}."
        )


@dataclass(frozen=True, eq=False)
class Preference:
    """Pictures are RGB from above, of any size. A path is given by its control point."""

    preset: str
    model: ClearanceModel | PaperModel
    shape: tuple[int, int]
    """The height and width, px, at which it sees a picture."""
    bounds: Array
    """(2, 2): the lowest and the highest corner of the box of control points that it was shown."""
    width: float | None
    """m of table across a picture, if that is known."""
    check: Check | None = None
    """None if there were too few scenes to hold any out."""

    @classmethod
    def train(
        cls,
        examples: Examples | str | Path,
        preset: str = "default",
        *,
        seed: int = 0,
        width: float | None = None,
        progress: Progress = silent,
        **options: Any,
    ) -> Self:
        """Learn from a PATHS.csv, holding out a tenth of its scenes. `options` go to the preset."""
        if preset not in PRESETS:
            raise DataError(f"There is no preset {preset!r}. Use one of: {', '.join(PRESETS)}.")
        if not isinstance(examples, Examples):
            examples = Paths.read(examples).examples(progress)
        width = examples.width if width is None else width
        examples = replace(examples, width=width)
        if width is not None and not WIDTHS[0] <= width <= WIDTHS[1]:
            raise DataError(
                f"A picture cannot show {width:g} m of table. "
                f"Give its width in metres, from {WIDTHS[0]:g} to {WIDTHS[1]:g}."
            )
        if examples.valid.all() or not examples.valid.any():
            raise DataError(
                f"valid is {int(examples.valid[0])} for every path, so there is no preference to "
                "learn. Give both valid (1) and invalid (0) paths."
            )
        rng = np.random.default_rng(seed)
        scenes, height, across, _ = examples.pictures.shape
        spare = min(scenes // 10, _MOST_HELD_OUT) if scenes >= _FEWEST_TO_HOLD_OUT else 0
        held_out = rng.permutation(scenes) < spare
        with _repeatable(rng):
            model = PRESETS[preset].train(examples.among(~held_out), rng, progress, **options)
        bounds = np.quantile(examples.controls, [0, 1], axis=0)
        preference = cls(preset, model, (height, across), bounds, width)
        return replace(
            preference, check=preference.test(examples.among(held_out)) if spare else None
        )

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Open what `save` wrote."""
        preference = restore(cls, read_archive(path, KIND, VERSION), path)
        # Both presets store just weights, so only the name tells them apart.
        return replace(preference, model=PRESETS[preference.preset](preference.model.weights))

    def save(self, path: str | Path) -> None:
        """Write one file, atomically."""
        save_archive(path, KIND, VERSION, self)

    def see(self, picture: Image) -> Image:
        """`picture` as the model sees it."""
        return resize(picture, self.shape)

    def score(self, picture: Image, controls: ArrayLike) -> Array:
        """(...): the probability that the teacher accepts each of `controls` (..., 2)."""
        return np.exp(self.log_score(picture, controls))

    def log_score(self, picture: Image, controls: ArrayLike) -> Array:
        """The logarithm of `score`, which still tells bad paths from worse ones."""
        points = np.asarray(controls, dtype=float)
        if points.shape[-1:] != (2,) or not (np.abs(points) <= FARTHEST).all():
            raise DataError(
                f"A control point is two numbers from {-FARTHEST:g} to {FARTHEST:g}. Measure them "
                "in shares of the picture, from (0, 0) at the bottom left to (1, 1), not in pixels."
            )
        scores = self.model.log_valid(self.see(picture), points.reshape(-1, 2))
        return scores.reshape(points.shape[:-1])

    def score_paths(self, paths: Paths, progress: Progress = silent) -> Array:
        """(N,): `score` for each row of a PATHS.csv."""
        p_valid = np.empty(len(paths.controls))
        for done, (file, rows) in enumerate(paths.scenes.items(), start=1):
            p_valid[rows] = self.score(paths.picture(file), paths.controls[rows])
            progress("Scoring", done / len(paths.scenes))
        return p_valid

    def test(self, examples: Examples) -> Check:
        """Compare the model's verdicts with the teacher's."""
        agrees = np.empty(len(examples.valid), bool)
        for scene, picture in enumerate(examples.pictures):
            rows = examples.scene == scene
            accepted = self.score(picture, examples.controls[rows]) > 0.5
            agrees[rows] = accepted == examples.valid[rows]
        share = float(examples.valid.mean())
        scenes = len(examples.pictures)
        return Check(scenes, len(agrees), float(agrees.mean()), max(share, 1 - share))


@contextmanager
def _repeatable(rng: np.random.Generator) -> Iterator[None]:
    """Seed torch, and keep it to one thread: sums then add up in one order on every machine."""
    threads = torch.get_num_threads()
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(int(rng.integers(2**63)))
        torch.set_num_threads(1)
        try:
            yield
        finally:
            torch.set_num_threads(threads)
