"""A data set: a folder with a task, and one bag for each take.

Every change is one rename, so a crash at any moment leaves each take whole or absent.
"""

import difflib
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from filelock import FileLock, Timeout

from dab_lfd.demos import manifest
from dab_lfd.demos.bags import naming, read_recording, write_bag
from dab_lfd.demos.card import Card, checksum, fingerprint
from dab_lfd.demos.recording import Recording
from dab_lfd.demos.storage import natural_order
from dab_lfd.demos.take import Take
from dab_lfd.errors import DataError
from dab_lfd.spec import parse_label
from dab_lfd.task import Task

MAX_TAKES = 20_000

TAKES, DROPPED = "takes", "dropped"
_LOCK_TIMEOUT = 60.0


class DataSet:
    """Takes are read one at a time, so a large data set needs no more memory than a small one."""

    def __init__(self, path: Path, task: Task, origin: dict[str, Any]) -> None:
        self.path, self.task, self.origin = path, task, origin

    @classmethod
    def open(cls, path: str | Path) -> Self:
        """Open a data set that exists."""
        return cls(Path(path), *manifest.read_manifest(Path(path)))

    @classmethod
    def create(
        cls, path: str | Path, task: Task | None = None, origin: dict[str, Any] | None = None
    ) -> Self:
        """Make a data set, or open it if it exists with the same task and origin.

        With no `task`, that is the data set's own, or the default task for a new one.
        """
        folder = Path(path)
        if not (folder / manifest.MANIFEST).exists():
            _found(folder, task or Task.load(), origin or {})
        dataset = cls.open(folder)
        if task and (
            changed := [key for key, value in task if getattr(dataset.task, key) != value]
        ):
            raise DataError(
                f"{folder} holds takes of a task that differs in: {', '.join(changed)}. "
                f"Use its own task, {folder / manifest.TASK}, or another folder."
            )
        if origin is not None and json.loads(json.dumps(origin)) != dataset.origin:
            raise DataError(
                f"{folder} holds takes of another robot or simulation. Use another folder."
            )
        return dataset

    @property
    def names(self) -> list[str]:
        """Of the takes, without the dropped ones."""
        return sorted(self._list(TAKES), key=natural_order)

    @property
    def dropped(self) -> list[str]:
        """The names of the takes that can be restored."""
        return sorted(self._list(DROPPED), key=natural_order)

    def __len__(self) -> int:
        return len(self._list(TAKES))

    def __iter__(self) -> Iterator[Take]:
        return (self.read(name) for name in self.names)

    def read(self, name: str, picture: bool = True) -> Take:
        """One take. Without its picture it reads faster."""
        folder = self._find(name, TAKES)
        with naming(folder):
            card = Card.read(folder)
            recording = read_recording([card.checked_file(folder)], self.task, picture)
            return recording.take(name, parse_label(", ".join(card.words), self.task), self.task)

    def card(self, name: str) -> Card:
        """The label and the source of a take, dropped or not."""
        folder = self._find(name, TAKES, DROPPED)
        with naming(folder):
            return Card.read(folder)

    def add(self, take: Take) -> str:
        """Store a take, under its own name if that is free. Returns the name that it got."""
        return self.store(Recording.of(take, self.task), take.name)

    def store(self, recording: Recording, name: str = "", source: str = "") -> str:
        """Like `add`, for messages. Several processes may store at once."""
        words = parse_label(recording.label, self.task)
        with _writing(self.path), TemporaryDirectory(".partial", ".", self.path) as scratch:
            bag = Path(scratch, "take")
            write_bag(bag, recording, self.task)
            file = bag / "take.mcap"
            card = Card(
                words=words,
                source=source,
                fingerprint=fingerprint(recording),
                file=file.name,
                crc32=checksum(file),
            )
            card.write(bag)
            _sync(*bag.iterdir(), bag)
            with _locked(self.path):
                name = self._free_name(name)
                self._move(bag, TAKES, name)
        return name

    def relabel(self, name: str, label: str) -> tuple[str, ...]:
        """Give a take other words, or none. Returns those that it had."""
        words = parse_label(label, self.task)
        with _locked(self.path):
            card = self.card(name)
            card.model_copy(update={"words": words}).write(self._find(name, TAKES, DROPPED))
        return card.words

    def drop(self, name: str) -> None:
        """Set a take aside, out of training. Nothing is deleted."""
        with _locked(self.path):
            self._move(self._find(name, TAKES), DROPPED, name)

    def restore(self, name: str) -> None:
        """Bring back a dropped take."""
        with _locked(self.path):
            self._move(self._find(name, DROPPED), TAKES, name)

    def _list(self, shelf: str) -> list[str]:
        try:
            with os.scandir(self.path / shelf) as entries:
                names = [e.name for e in entries if e.is_dir() and e.name[0] != "."]
        except FileNotFoundError:
            return []
        if len(names) > MAX_TAKES:
            raise DataError(f"{self.path} holds over {MAX_TAKES:,} takes. Split it.")
        return names

    def _find(self, name: str, *shelves: str) -> Path:
        for shelf in shelves:
            folder = self.path / shelf / name
            if folder.name == name and name[0] != "." and folder.is_dir():
                return folder
        close = difflib.get_close_matches(name, [n for s in shelves for n in self._list(s)], n=1)
        raise DataError(
            f"{self.path} has no {'take' if TAKES in shelves else 'dropped take'} {name!r}. "
            + (f"Did you mean {close[0]}?" if close else "`dab-lfd inspect` lists them.")
        )

    def _free_name(self, wish: str) -> str:
        kept = self._list(TAKES)
        if len(kept) >= MAX_TAKES:
            raise DataError(f"A data set holds at most {MAX_TAKES:,} takes. Start another.")
        taken = {*kept, *self._list(DROPPED)}
        stem = re.sub(r"[^\w.-]+", "_", wish).strip("._-")[:60]
        if stem and stem not in taken:
            return stem
        number = len(taken) + 1
        while (name := f"{stem or 'take'}_{number:04}") in taken:
            number += 1
        return name

    def _move(self, folder: Path, shelf: str, name: str) -> None:
        (self.path / shelf).mkdir(exist_ok=True)
        folder.rename(self.path / shelf / name)
        _sync(self.path / shelf)


def _found(folder: Path, task: Task, origin: dict[str, Any]) -> None:
    """Make a folder a data set, unless another process has just done so."""
    with _writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    with _locked(folder):
        if (folder / manifest.MANIFEST).exists():
            return
        if any(not entry.name.startswith(".") for entry in folder.iterdir()):
            raise DataError(f"{folder} is neither empty nor a data set. Name a new folder.")
        manifest.write_manifest(folder, task, origin)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    with _writing(folder):
        try:
            with FileLock(folder / ".lock", timeout=_LOCK_TIMEOUT):
                yield
        except Timeout as error:
            raise DataError(f"Another process keeps {folder} locked. End it.") from error


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise DataError(
            f"Cannot write to {folder}: {error.strerror}. Make room, or use another folder."
        ) from error


def _sync(*paths: Path) -> None:
    """Wait until these are on the disk, where they outlast a loss of power."""
    for path in paths:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
