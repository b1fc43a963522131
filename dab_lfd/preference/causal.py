"""What causes a verdict (section V of the paper), found by intervening on paths and pictures."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from dab_lfd.arrays import Array, Image
from dab_lfd.demos.pictures import read_picture
from dab_lfd.errors import DataError
from dab_lfd.preference.estimates import Estimate
from dab_lfd.preference.model import Preference
from dab_lfd.preference.paths import Paths
from dab_lfd.preference.things import REGIONS, Layout, Thing
from dab_lfd.progress import Progress, silent

STRAIGHT = (0.5, 0.5)
FEWEST = 5
"""Scenes, or objects of one kind, from which an interval is given."""

_SCENES, _PATHS = 250, 400  # The paper's 100,000 pairs.
_SCENES_BY_REGION = 80  # Each costs ten looks.


@dataclass(frozen=True, eq=False)
class Kind:
    """The K objects of a kind, or a region in K scenes, each left alone on its table."""

    name: str
    things: list[Thing]
    valid: Array
    """(K, paths) bool."""
    lost: Array
    """(K, paths): 1 where the thing makes a path invalid that is valid on the bare table."""
    allows_path: Array
    """(K,) bool: whether the chosen path is valid."""

    @property
    def validity(self) -> Estimate:
        """Figure 7: the share of valid paths under do(scene := only this)."""
        return Estimate.of(self.valid)

    @property
    def effect(self) -> Estimate:
        """The share of paths that it costs."""
        return Estimate.of(self.lost)


@dataclass(frozen=True, eq=False)
class Analysis:
    """Intervals cover the choice of scenes and paths, not the model's own errors."""

    scene: Path
    control: Array
    """The scene and the path (2,) that the interventions choose."""
    observed: Estimate
    """Equation 4: the expected validity."""
    do_path: Estimate
    """Equation 5: the same under do(path := control)."""
    do_scene: Estimate
    """Equation 6: the same under do(scene := scene)."""
    edges: dict[str, Estimate]
    """Figure 8: how often a verdict turns when just the "path", or the "scene", is redrawn."""
    kinds: list[Kind]
    """Largest effect first."""
    scarce: list[str]
    """Kinds of which too few lie clear of their neighbours to be measured."""
    scenes: dict[Path, float]
    """The chosen path's score in each scene, best first."""

    @property
    def findings(self) -> list[str]:
        """What it comes to, in sentences."""
        causes = [kind for kind in self.kinds if kind.effect.matters]
        sentences = [
            f"The {name} {'causes' if edge.matters else 'shows no effect on'} the verdict: "
            f"another {name} turns it with probability {edge}."
            for name, edge in self.edges.items()
        ]
        for more, less in pairwise(causes):
            if (gap := Estimate.of(more.lost, less.lost)).matters:
                sentences.append(f'"{more.name}" matters more than "{less.name}", by {gap}.')
        sentences += [
            f'"{kind.name}" shows no effect: it costs {kind.effect} of the paths.'
            for kind in self.kinds
            if kind not in causes
        ]
        return sentences + [
            f'"{name}" is not measured: fewer than {FEWEST} lie clear of other objects.'
            for name in self.scarce
        ]

    @property
    def validity_table(self) -> tuple[list[str], list[list[object]]]:
        """The header and the rows of Equations 4 to 6."""
        return ["condition", "equation", "expected validity"], [
            ["as observed", 4, self.observed],
            ["do(path := ({:.2f}, {:.2f}))".format(*self.control), 5, self.do_path],
            [f"do(scene := {self.scene.name})", 6, self.do_scene],
        ]

    @property
    def kinds_table(self) -> tuple[list[str], list[list[object]]]:
        """The header and the rows of Figure 7."""
        rows = [[kind.name, len(kind.things), kind.validity, kind.effect] for kind in self.kinds]
        return ["alone on the table", "cases", "expected validity", "paths that it costs"], rows

    def summary(self) -> dict[str, Any]:
        """The numbers, ready for JSON."""
        expected = {"observed": self.observed, "do_path": self.do_path, "do_scene": self.do_scene}
        return {
            "scene": str(self.scene),
            "control": self.control.tolist(),
            "validity": {name: vars(estimate) for name, estimate in expected.items()},
            "edges": {name: vars(edge) for name, edge in self.edges.items()},
            "kinds": {
                k.name: {"validity": vars(k.validity), "effect": vars(k.effect)} for k in self.kinds
            },
            "findings": self.findings,
            "scenes": {str(file): p_valid for file, p_valid in self.scenes.items()},
        }


def analyse(
    preference: Preference,
    paths: Paths,
    objects: Mapping[Path, Sequence[Thing]] | None = None,
    *,
    scene: Path | None = None,
    control: Sequence[float] = STRAIGHT,
    seed: int = 0,
    progress: Progress = silent,
) -> Analysis:
    """Analyse scenes and paths drawn from `paths`: by kind of object, or else by region.

    Unless it is given, the chosen `scene` is a roomy one: the upper quartile in valid paths.
    """
    if len(paths.scenes) < FEWEST:
        raise DataError(f"{paths.table.path} has under {FEWEST} scenes to compare. Add more.")
    if objects is not None and not objects.keys() & paths.scenes.keys():
        raise DataError(f"No object lies in a picture of {paths.table.path}. Check both files.")
    rng, names = np.random.default_rng(seed), list(paths.scenes)
    files = [names[index] for index in rng.permutation(len(names))[:_SCENES]]
    controls = np.vstack([rng.choice(paths.controls, _PATHS), control])
    scores, alone = np.empty((len(files), len(controls))), defaultdict(list)
    for index, file in enumerate(files):
        picture = preference.see(paths.picture(file))
        scores[index] = preference.score(picture, controls)
        regions = REGIONS if index < _SCENES_BY_REGION else ()
        things = regions if objects is None else objects.get(file, ())
        for trial in _leave_alone(preference, picture, things, controls):
            alone[trial[0].kind].append(trial)
        progress("Intervening", (index + 1) / len(files))

    valid, chosen = scores[:, :-1] > 0.5, scores[:, -1]
    scene = scene or files[np.argsort(valid.mean(axis=1))[3 * len(files) // 4]]
    kinds = [_kind(name, trials) for name, trials in alone.items() if len(trials) >= FEWEST]
    listed = {thing.kind for things in (objects or {}).values() for thing in things}
    return Analysis(
        scene=scene,
        control=controls[-1],
        observed=Estimate.of(valid),
        do_path=Estimate.of(chosen[:, None] > 0.5),
        do_scene=Estimate.of(preference.score(read_picture(scene), controls[None, :-1]) > 0.5),
        edges={
            "path": Estimate.of(valid != np.roll(valid, 1, axis=1)),
            "scene": Estimate.of(valid != np.roll(valid, 1, axis=0)),
        },
        kinds=sorted(kinds, key=lambda kind: -kind.lost.mean()),
        scarce=sorted(listed - {kind.name for kind in kinds}),
        scenes={files[index]: float(chosen[index]) for index in np.argsort(-chosen)},
    )


def _leave_alone(
    preference: Preference, picture: Image, things: Sequence[Thing], controls: Array
) -> list[tuple[Thing, Array, Array]]:
    """For each thing: the verdicts on `controls` with only it on the table, and with nothing."""
    if not things:
        return []
    layout = Layout(picture, things)
    bare = preference.score(layout.only(), controls) > 0.5
    return [
        (things[index], preference.score(layout.only(index), controls) > 0.5, bare)
        for index in np.flatnonzero(layout.apart).tolist()
    ]


def _kind(name: str, trials: list[tuple[Thing, Array, Array]]) -> Kind:
    things, valid, bare = zip(*trials, strict=True)
    verdicts = np.array(valid)
    lost = np.subtract(bare, verdicts, dtype=float)
    return Kind(name, list(things), verdicts[:, :-1], lost[:, :-1], verdicts[:, -1])
