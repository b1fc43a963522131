"""What a model has learned, and what it has not, for people and for programs."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from dab_lfd.learning.model import Model

_WEAK = 0.85


def warnings(model: Model) -> Iterator[str]:
    """Sentences on whatever deserves a second look, each with its remedy."""
    yield from model.notes
    known = {word for axis in model.axes for word in axis.meanings}
    if unknown := [word for word in model.setting.task.group_of if word not in known]:
        yield f"Not learned, for lack of takes: {', '.join(unknown)}. Record five or more of each."
    for group, axis in {axis.group: axis for axis in model.axes}.items():
        if axis.accuracy is not None and axis.accuracy < _WEAK:
            yield (
                f"The words of {group} separate weakly: {axis.accuracy:.0%} of held-out takes got "
                "their own back. Record more takes, with a plainer difference."
            )
        if axis.suspects:
            yield (
                f"These takes look mislabelled in {group}: {', '.join(axis.suspects)}. "
                "They were given little weight; dab-lfd relabel corrects them."
            )


def summary(model: Model) -> dict[str, Any]:
    """The same findings as JSON values."""
    return {
        "joints": model.setting.task.joints,
        "presses": model.setting.presses,
        "axes": [{k: v for k, v in asdict(axis).items() if k != "values"} for axis in model.axes],
        "warnings": list(warnings(model)),
    }
