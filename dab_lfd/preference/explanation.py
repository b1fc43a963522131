"""Why one path is invalid: the things without which it would be valid, and where it meets them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from dab_lfd.arrays import Array, Image
from dab_lfd.preference.clearance import ClearanceModel, curves_across
from dab_lfd.preference.curves import bezier
from dab_lfd.preference.model import Preference
from dab_lfd.preference.things import REGIONS, Layout, Thing

_EVEN = np.log(0.5)


@dataclass(frozen=True)
class Cause:
    """A thing that would make the path invalid even if the other causes were gone."""

    thing: Thing
    stretch: tuple[float, float]
    """The part of the path that comes too near: the curve's parameter, 0 at the start."""

    def __str__(self) -> str:
        thing, (begin, end) = self.thing, (f"{share:.0%}" for share in self.stretch)
        name = f"the {thing.kind} at ({thing.x:.2f}, {thing.y:.2f})"
        if thing in REGIONS:
            name = f"something in the picture's {thing.kind}"
        return f"{name}, {f'at {end}' if begin == end else f'from {begin} to {end}'} of the way"


@dataclass(frozen=True, eq=False)
class Explanation:
    """`str` gives it as a sentence."""

    control: Array
    """(2,)."""
    p_valid: float
    causes: tuple[Cause, ...] = ()
    """In the order in which the path meets them. Empty if it is valid, or no thing is to blame."""
    p_without: float | None = None
    """`p_valid` once the causes are taken off the table."""

    def __str__(self) -> str:
        if self.p_valid > 0.5:
            return f"Valid (p = {self.p_valid:.2f})."
        if not self.causes:
            return (
                f"Invalid (p = {self.p_valid:.2f}), even with every known object taken away: "
                "the cause is the path's own shape, or an object that is not listed."
            )
        return (
            f"Invalid (p = {self.p_valid:.2f}): it passes too near "
            f"{', and '.join(map(str, self.causes))}. "
            f"Without {'them' if self.causes[1:] else 'that'}, p = {self.p_without:.2f}."
        )


def explain(
    preference: Preference, picture: Image, control: ArrayLike, things: Sequence[Thing] = REGIONS
) -> Explanation:
    """Find a set of `things` whose removal makes the path valid, and none of which can stay."""
    layout, point = Layout(preference.see(picture), things), np.asarray(control, float)

    def score(gone: set[int]) -> float:
        return float(preference.log_score(layout.without(gone), point))

    as_it_is, gone = score(set()), set(range(len(things)))
    if as_it_is > _EVEN or score(gone) <= _EVEN:
        return Explanation(point, float(np.exp(as_it_is)))
    # Things go back on the table, the most harmless first, as long as the path stays valid.
    for index in sorted(gone, key=lambda index: -score(gone - {index})):
        if score(gone - {index}) > _EVEN:
            gone.remove(index)
    causes = [
        Cause(things[i], _stretch(preference, layout.without(gone - {i}), point, things[i]))
        for i in gone
    ]
    causes.sort(key=lambda cause: cause.stretch)
    return Explanation(point, float(np.exp(as_it_is)), tuple(causes), float(np.exp(score(gone))))


def _stretch(
    preference: Preference, picture: Image, control: Array, thing: Thing
) -> tuple[float, float]:
    if isinstance(preference.model, ClearanceModel):
        margin = preference.model.zones(picture).margin(curves_across(picture, control)[:, None])
    else:  # The paper's model judges a path as a whole, which leaves only the nearest point.
        margin = np.linalg.norm(bezier(control) - [thing.x, thing.y], axis=1)
    first, last = np.flatnonzero(margin <= max(margin.min(), 0))[[0, -1]] / (len(margin) - 1)
    return float(first), float(last)
