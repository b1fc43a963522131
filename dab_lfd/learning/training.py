"""Training the default model: align, find the landmark, ground the words, fit the CVAE."""

from collections.abc import Sequence
from itertools import chain, compress

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.demos.take import Take
from dab_lfd.errors import DataError
from dab_lfd.learning.alignment import Alignment
from dab_lfd.learning.compose import Composer
from dab_lfd.learning.cvae import fit_decoder
from dab_lfd.learning.discovery import discover
from dab_lfd.learning.form import Form
from dab_lfd.learning.gaps import gaps_among
from dab_lfd.learning.grounding import Evidence, ground
from dab_lfd.learning.landmark import Landmark
from dab_lfd.learning.measures import PLAIN, Measure, frames, measure_bank, spaces
from dab_lfd.learning.setting import Setting
from dab_lfd.learning.structured import StructuredModel
from dab_lfd.learning.subsets import spread_out
from dab_lfd.progress import Progress

_LATENTS = 12
_ACCIDENT = 2.0  # times the force or the time of the most extreme word


def train(
    setting: Setting, takes: Sequence[Take], *, seed: int, device: str, progress: Progress
) -> StructuredModel:
    """See `Trainer`."""
    alignment = Alignment(None)
    if not setting.presses:
        alignment = Alignment.by_warping([take.motion for take in spread_out(takes, 100)])
    form = Form(setting, alignment)
    notes: list[str] = []
    takes, forms = _align(form, takes, notes, progress)
    if setting.presses:
        usual = _usual(form, takes, forms)
        reason = "the press is far harder or longer than any word's"
        takes, forms = _keep(takes, usual, reason, notes), forms[usual]

    progress("Looking for a landmark", 0)
    landmark, takes, forms = _relate(form, takes, forms, notes)
    progress("Looking for a landmark", 1)

    scales = form.scales(forms)
    bank, places = measure_bank(form, forms), frames(form, forms, landmark=landmark is not None)
    if not bank:
        raise DataError("All takes are the same. Record takes that differ as their words do.")
    names, words = [take.name for take in takes], [take.words for take in takes]
    evidence = Evidence(names, words, forms, bank, spaces(form, forms, scales), places)
    grounded = ground(setting.task.groups, evidence)
    measures = [measure for _, measure in grounded]

    reader = _reader(form, forms, scales, measures)
    free = max(_LATENTS - len(measures), 4)
    decoder = fit_decoder(
        forms, scales, reader, free=free, seed=seed, device=device, progress=progress
    )
    avoids = landmark and setting.arm and setting.presses
    reported = [m for m in chain(*places, bank) if m.handicap == PLAIN or m in measures]
    return StructuredModel(
        form=form,
        landmark=landmark,
        gaps=gaps_among(form.parts(forms)["place"]) if avoids else (),
        axes=tuple(axis for axis, _ in grounded),
        decoder=decoder,
        composer=Composer.fit(form, forms),
        reported=tuple(reported),
        notes=tuple(notes),
    )


def _align(
    form: Form, takes: Sequence[Take], notes: list[str], progress: Progress
) -> tuple[list[Take], Array]:
    forms, usable = form.zeros(len(takes)), np.zeros(len(takes), bool)
    # A take that stops in mid-press was cut short, unless that is how this teacher ends them.
    for whole in (True, False):
        for index, take in enumerate(takes):
            if (aligned := form.of(take, whole=whole)) is not None:
                forms[index], usable[index] = aligned, True
            progress("Aligning takes", (index + 1) / len(takes))
        if usable.mean() > 0.5:
            break
    return _keep(takes, usable, "no single, whole press was found", notes), forms[usable]


def _usual(form: Form, takes: list[Take], forms: Array) -> Array:
    """(takes,) booleans. Samples vary as the takes do, so they would repeat an accident."""
    parts = form.parts(forms)
    logs = np.column_stack([parts["log_force"], parts["log_durations"][:, 1:-1].max(axis=1)])
    words = {word for take in takes for word in take.words}
    typical = [np.median(logs[[word in take.words for take in takes]], axis=0) for word in words]
    most = np.max([np.quantile(logs, 0.8, axis=0), *typical], axis=0)
    return (logs < most + np.log(_ACCIDENT)).all(axis=1)


def _relate(
    form: Form, takes: list[Take], forms: Array, notes: list[str]
) -> tuple[Landmark | None, list[Take], Array]:
    """Find the landmark, and measure the takes' places from it."""
    parts = form.parts(forms)
    scenes, height = [take.scene for take in takes], float(np.median(parts["height"]))
    found = discover(scenes, parts["position"][:, 0], parts["place"], height, form.setting)
    if found is None:
        if form.setting.task.topics.image:
            notes.append(
                "Nothing in the pictures tells where the takes go, so samples ignore the picture. "
                "If there is a landmark, give it a colour of its own and move it between takes."
            )
        return None, takes, forms
    landmark, places = found
    form.relate(forms, places)
    seen = ~np.isnan(places[:, 0])
    return landmark, _keep(takes, seen, "the landmark was not seen", notes), forms[seen]


def _keep(takes: Sequence[Take], kept: Array, reason: str, notes: list[str]) -> list[Take]:
    if not kept.all():
        names = ", ".join(take.name for take in compress(takes, ~kept))
        notes.append(f"Left out, because {reason}: {names}.")
    return list(compress(takes, kept))


def _reader(form: Form, forms: Array, scales: Array, measures: list[Measure]) -> Array:
    """(conditions, size): the standardised axes, then the landmark, of a centred form."""
    axes = [measure.weights / ((forms @ measure.weights).std() + 1e-12) for measure in measures]
    landmark = form.zeros(len(form.parts(scales)["landmark"]))
    form.parts(landmark)["landmark"] = np.diag(1 / form.parts(scales)["landmark"])
    return np.vstack([*axes, landmark])
