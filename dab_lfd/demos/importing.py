"""Anyone's bags into a data set, each on its own, so that a bad one blocks no other."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal

from dab_lfd.demos.bags import read_recording
from dab_lfd.demos.card import CARD, Card, fingerprint
from dab_lfd.demos.dataset import DataSet
from dab_lfd.demos.labels import LabelTable, folder_words
from dab_lfd.demos.manifest import MANIFEST
from dab_lfd.demos.recording import Recording
from dab_lfd.demos.sources import Bag
from dab_lfd.errors import DabError
from dab_lfd.spec import parse_label
from dab_lfd.task import Task
from dab_lfd.workers import spread

_BAGS_A_WORKER = 50


@dataclass(frozen=True)
class Outcome:
    """What became of a bag."""

    result: Literal["imported", "already there", "relabelled", "failed"]
    words: tuple[str, ...] = ()
    remark: str = ""
    """What the user should know; for a failure, its cause."""


@dataclass(frozen=True)
class _Read:
    """A bag that makes a take."""

    fingerprint: str
    words: tuple[str, ...]
    listed: bool
    """Whether the words come from the table."""
    calibrated: bool
    draft: Path | None
    """None if the data set is known to have it."""


def destination(into: Path, bags: Sequence[Bag], task: Task | None) -> DataSet:
    """The data set to import into. A new one takes after the one data set that holds the bags."""
    homes = {bag.path.parent.parent for bag in bags}
    source = None
    if len(homes) == 1 and not (into / MANIFEST).exists():
        with suppress(DabError):
            source = DataSet.open(*homes)
    if source is None:
        return DataSet.create(into, task)
    if task in (None, source.task):
        return DataSet.create(into, source.task, source.origin)
    # Simulated takes stay simulated, but their lab may not suit another task.
    return DataSet.create(into, task, {kind: {} for kind in source.origin})


class Importer:
    """A bag is known by its messages, so an import can be repeated, or resumed at any point."""

    def __init__(self, dataset: DataSet, table: LabelTable | None = None) -> None:
        self._dataset, self._task, self._table = dataset, dataset.task, table
        self._known = {card.fingerprint: name for name, card in dataset.cards().items()}

    def add(self, bags: Sequence[Bag]) -> Iterator[Outcome]:
        """One outcome a bag. Only a failure to write raises, since the next would fail alike."""
        with (
            self._dataset.scratch() as scratch,
            spread(partial(self._reading, scratch), bags, _BAGS_A_WORKER) as readings,
        ):
            for bag, read in zip(bags, readings, strict=True):
                yield read if isinstance(read, Outcome) else self._admit(bag, read)

    @contextmanager
    def _reading(self, scratch: Path) -> Iterator[Callable[[Bag], _Read | Outcome]]:
        yield partial(self._read, scratch)

    def _read(self, scratch: Path, bag: Bag) -> _Read | Outcome:
        """All that one bag needs alone, and that another process can therefore do."""
        try:
            recording = read_recording(bag.files, self._task)
            recording.take(bag.name, (), self._task)
            listed = self._table.words(bag) if self._table else ()
            words = listed or self._own_words(bag, recording)
        except DabError as error:
            return Outcome("failed", remark=str(error))
        mark, draft = fingerprint(recording), None
        if mark not in self._known:
            labelled = replace(recording, label=", ".join(words))
            draft = self._dataset.draft(scratch, labelled, source=str(bag.path))
        return _Read(mark, words, bool(listed), recording.camera_info is not None, draft)

    def _admit(self, bag: Bag, read: _Read) -> Outcome:
        if read.draft is None or read.fingerprint in self._known:
            return self._again(self._known[read.fingerprint], read.words, read.listed)
        self._known[read.fingerprint] = self._dataset.shelve(read.draft, bag.name)
        if self._task.topics.camera_info and not read.calibrated:
            remark = f"It has no CameraInfo on {self._task.topics.camera_info}."
            return Outcome("imported", read.words, f"{remark} Imported without the calibration.")
        return Outcome("imported", read.words)

    def _own_words(self, bag: Bag, recording: Recording) -> tuple[str, ...]:
        if words := folder_words(bag, self._task):
            return words
        if (bag.path / CARD).is_file():
            return parse_label(", ".join(Card.read(bag.path).words), self._task)
        return parse_label(recording.label, self._task)

    def _again(self, name: str, words: tuple[str, ...], listed: bool) -> Outcome:
        """A table may correct a label and a folder may fill one in, unless a person set it."""
        card = self._dataset.card(name)
        if not words or set(words) == set(card.words):
            return Outcome("already there", card.words)
        old, new = ", ".join(card.words), ", ".join(words)
        if not card.relabelled and (listed or not card.words):
            self._dataset.relabel(name, new, by_hand=False)
            return Outcome("relabelled", words, f'The take {name} was "{old}" and is now "{new}".')
        remark = f'It is the take {name}, which stays "{old}". For "{new}", use `dab-lfd relabel`.'
        return Outcome("already there", card.words, remark)
