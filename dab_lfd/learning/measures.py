"""The bank of things that a word might be about. Each is linear in a take's form."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.learning.alignment import CONTACT_PHASES, PHASES
from dab_lfd.learning.form import Form
from dab_lfd.learning.model import Quantity

# The evidence, in nats, that a measure needs over a plain one before a group reads it.
PLAIN, UNUSUAL, FAR_FETCHED = 0.0, 2.5, 5.0
_TURNS = (0, 10, -10, 20, -20, 30, -30, 40, -40)  # degrees; further round, x and y change places


@dataclass(frozen=True, eq=False)
class Measure:
    """`forms @ weights + offset`: a value in `unit`, or its logarithm."""

    name: str
    unit: str
    weights: Array
    """(size,)."""
    handicap: float
    logarithmic: bool = False
    offset: float = 0.0

    def quantities(self, readings: Array) -> list[Quantity]:
        """`forms @ weights`, (n,), in the measure's unit."""
        values = np.exp(readings + self.offset) if self.logarithmic else readings + self.offset
        return [Quantity(value, self.unit) for value in values.tolist()]


@dataclass(frozen=True, eq=False)
class Space:
    """Where to draw a line between two words that no single measure tells apart."""

    name: str
    basis: Array
    """(size, d): takes a form there."""
    takes: Array
    """(takes, d), about their mean."""
    handicap: float

    def contrast(self, first: Array, second: Array) -> tuple[Measure, Array] | None:
        """The line from the average of the `first` takes to that of the `second` (booleans).

        Also each take's reading on the line as drawn without that take, which is fair to score.
        None if those readings put the words in the wrong order.
        """
        line = self.takes[second].mean(axis=0) - self.takes[first].mean(axis=0)
        held_out = self.takes @ line
        for marks, sign in ((first, -1), (second, 1)):
            own = self.takes[marks]
            held_out[marks] -= sign * (own * (own - own.mean(axis=0))).sum(1) / max(len(own) - 1, 1)
        # Where the averages coincide, leaving a take out tilts the line against it, which parts
        # the words perfectly and means nothing.
        if held_out[second].mean() <= held_out[first].mean():
            return None
        weights = self.basis @ line / (held_out.std() + 1e-12)
        return Measure(self.name, "", weights, self.handicap), held_out


def spaces(form: Form, forms: Array, scales: Array) -> list[Space]:
    """The whole motion, and the place alone, for `forms` (takes, size) with these `scales`."""
    centred = forms - forms.mean(axis=0)
    _, spreads, directions = np.linalg.svd(form.parts(centred)["place"], full_matrices=False)
    # Whitened, so that the line ignores how far the takes scatter in other directions.
    whitened = directions[:3] / np.maximum(spreads[:3, None], 0.2 * spreads[0] + 1e-12)
    place = np.array([_weights(form, place=direction) for direction in whitened]).T
    return [
        Space("the whole motion", np.diag(1 / scales), centred / scales, FAR_FETCHED),
        Space("the place", place, centred @ place, FAR_FETCHED if form.setting.arm else UNUSUAL),
    ]


def measure_bank(form: Form, forms: Array) -> list[Measure]:
    """The measures that make sense for these takes, `forms` (takes, size), besides `frames`."""
    # A sponge gives under force, so when pressing, height is mostly force in disguise.
    height = Measure("z", "cm", _weights(form, height=100), FAR_FETCHED * form.setting.presses)
    return _varying([height, *_timings(form, forms), *_shapes(form)], forms)


def frames(form: Form, forms: Array, *, landmark: bool) -> list[list[Measure]]:
    """The measures of place, once for each way that the teacher may face, the robot's own first."""
    turns = _TURNS if form.setting.arm else (0,)
    return [_varying(_places(form, landmark, turn), forms) for turn in turns]


def _varying(measures: Iterable[Measure], forms: Array) -> list[Measure]:
    return [measure for measure in measures if np.ptp(forms @ measure.weights) > 1e-9]


def _weights(form: Form, **parts: Array | float) -> Array:
    weights = form.zeros(1)[0]
    for name, value in parts.items():
        form.parts(weights)[name] = value
    return weights


def _places(form: Form, landmark: bool, turn: int) -> Iterator[Measure]:
    """Along the base's axes, turned anticlockwise by `turn` degrees, or else along the joints."""
    joints = form.setting.task.joints
    axes, unit, handicap = dict(zip(joints, np.eye(len(joints)), strict=True)), "rad", UNUSUAL
    if form.setting.arm:
        cos, sin = 100 * np.cos(np.radians(turn)), 100 * np.sin(np.radians(turn))
        axes = {"x": np.array([cos, sin]), "y": np.array([-sin, cos])}
        # Five takes of a word line up by luck, and the wider a false turn, the more it harms.
        unit, handicap = "cm", 0.75 + abs(turn) / 50 if turn else PLAIN
    turned = f", turned by {turn}°" if turn else ""
    for name, along in axes.items():
        if landmark:
            relative = _weights(form, place=along)
            yield Measure(f"{name} from the landmark{turned}", unit, relative, handicap)
        absolute = _weights(form, place=along, landmark=along)
        yield Measure(name + turned, unit, absolute, handicap + 1.5 * UNUSUAL * landmark)


def _timings(form: Form, forms: Array) -> Iterator[Measure]:
    phases, logs = np.eye(PHASES), form.parts(forms)["log_durations"]

    def total(name: str, included: Array, handicap: float) -> Measure:
        # The logarithm of a sum of durations, to first order in the logarithm of each.
        durations = np.exp(logs) * included
        shares = durations.mean(axis=0) / durations.mean(axis=0).sum()
        offset = float(np.mean(np.log(durations.sum(axis=1)) - logs @ shares))
        return Measure(name, "s", _weights(form, log_durations=shares), handicap, True, offset)

    if not form.setting.presses:
        yield total("duration", phases.sum(axis=0), PLAIN)
        for index, phase in enumerate(phases):
            yield total(f"duration of phase {index + 1}", phase, FAR_FETCHED)
        return
    unit = "N" if form.setting.arm else "N·m"
    yield Measure("force", unit, _weights(form, log_force=1), PLAIN, True)
    for name, phase in zip(CONTACT_PHASES, phases, strict=True):
        yield total(name, phase, PLAIN if name in ("rise", "hold") else UNUSUAL)
    rate = _weights(form, log_force=1, log_durations=-phases[1])
    yield Measure("rate of rise", f"{unit}/s", rate, UNUSUAL, True)
    yield total("time in contact", phases[1:-1].sum(axis=0), UNUSUAL)
    yield total("duration", phases.sum(axis=0), UNUSUAL)


def _shapes(form: Form) -> Iterator[Measure]:
    presses, knots = form.setting.presses, form.alignment.knots
    moments = dict(zip((f"mid-{p}" for p in CONTACT_PHASES), np.arange(PHASES) + 0.5, strict=True))
    if not presses:
        moments = {f"{share:.0%}": share * PHASES for share in np.linspace(0.1, 0.9, PHASES)}
    handicap = FAR_FETCHED if presses else UNUSUAL
    for moment, progress in moments.items():
        near = np.abs(knots - progress) < 0.25
        for joint, name in enumerate(form.setting.task.joints):
            mean = np.zeros(form.dtype["position"].shape)
            mean[near, joint] = 1 / near.sum()
            yield Measure(f"{name} at {moment}", "rad", _weights(form, position=mean), handicap)
            if not presses:
                weights = _weights(form, effort=mean)
                yield Measure(f"effort of {name} at {moment}", "N·m", weights, FAR_FETCHED)
