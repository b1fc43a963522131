"""A data set: a folder with a task, and one bag for each take.

Every change is one rename, so a crash at any moment leaves each take whole or absent.
"""

import difflib
import json
import os
import re
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain, count
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any, Self

from dab_lfd.demos import manifest
from dab_lfd.demos.bags import naming, read_recording, write_bag
from dab_lfd.demos.card import Card, checksum, fingerprint
from dab_lfd.demos.disk import locked, sync, writing
from dab_lfd.demos.recording import Recording
from dab_lfd.demos.storage import natural_order
from dab_lfd.demos.take import Take
from dab_lfd.errors import DataError
from dab_lfd.spec import parse_label
from dab_lfd.task import Task

MAX_TAKES = 20_000

TAKES, DROPPED = "takes", "dropped"
JOURNAL = "unfinished.mcap"

_SCRATCH = ".scratch"
_ABANDONED = 3600.0
"""s."""


class DataSet:
    """Takes are read one at a time, so a large data set needs no more memory than a small one."""

    def __init__(self, path: Path, task: Task, origin: dict[str, Any]) -> None:
        self.path, self.task, self.origin = path, task, origin
        self._stored = 0

    @classmethod
    def open(cls, path: str | Path) -> Self:
        """Open a data set that exists."""
        return cls(Path(path), *manifest.read_manifest(Path(path)))

    @classmethod
    def create(
        cls, path: str | Path, task: Task | None = None, origin: dict[str, Any] | None = None
    ) -> Self:
        """Make a data set, or open it if it exists with the same task and origin.

        With no `task`, that is the data set's own, or the default task for a new one. Until it
        has had a take, a data set accepts another task, so a first mistake costs nothing.
        """
        folder = Path(path)
        with locked(folder):
            _sweep(folder)
            if not any((folder / shelf).exists() for shelf in (TAKES, DROPPED, JOURNAL)):
                manifest.found(folder, task, origin)
        dataset = cls.open(folder)
        if changed := [key for key, value in task or () if getattr(dataset.task, key) != value]:
            raise DataError(
                f"{folder} holds takes of a task that differs in: {', '.join(changed)}. "
                f"Use its own task, {folder / manifest.TASK}, which you may edit, or a new folder."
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

    def cards(self, dropped: bool = True) -> dict[str, Card]:
        """Of all the takes. A damaged card is left for `read` to complain of."""
        cards = {}
        for name in self._list(TAKES) + (self._list(DROPPED) if dropped else []):
            with suppress(DataError):
                cards[name] = self.card(name)
        return cards

    def add(self, take: Take) -> str:
        """Store a take, under its own name if that is free. Returns the name that it got."""
        return self.store(Recording.of(take, self.task), take.name)

    def store(self, recording: Recording, name: str = "", shelf: str = TAKES) -> str:
        """Like `add`, for messages. Several processes may store at once."""
        with self.scratch() as scratch:
            return self.shelve(self.draft(scratch, recording), name, shelf)

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A folder for drafts, from which one rename brings them in."""
        with writing(self.path), TemporaryDirectory(_SCRATCH, ".", self.path) as scratch:
            yield Path(scratch)

    def draft(self, scratch: Path, recording: Recording, source: str = "") -> Path:
        """The slow half of `store`: a take's folder, whole and on the disk, but not yet a take."""
        words, bag = parse_label(recording.label, self.task), Path(mkdtemp(dir=scratch), "take")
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
        sync(*bag.iterdir(), bag)
        return bag

    def shelve(self, draft: Path, name: str = "", shelf: str = TAKES) -> str:
        """The other half. Returns the name that the take got."""
        with locked(self.path):
            name = self._free_name(name)
            self._move(draft, shelf, name)
        return name

    def relabel(self, name: str, label: str, by_hand: bool = True) -> tuple[str, ...]:
        """Give a take other words, or none. Returns those that it had."""
        words = parse_label(label, self.task)
        with locked(self.path):
            card = self.card(name)
            changed = card.model_copy(update={"words": words, "relabelled": by_hand})
            changed.write(self._find(name, TAKES, DROPPED))
        return card.words

    def drop(self, name: str) -> None:
        """Set a take aside, out of training. Nothing is deleted."""
        with locked(self.path):
            self._move(self._find(name, TAKES), DROPPED, name)

    def restore(self, name: str) -> None:
        """Bring back a dropped take."""
        with locked(self.path):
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
            if folder.name == name and not name.startswith(".") and folder.is_dir():
                return folder
        close = difflib.get_close_matches(name, [n for s in shelves for n in self._list(s)], n=1)
        raise DataError(
            f"{self.path} has no {'take' if TAKES in shelves else 'dropped take'} {name!r}. "
            + (f"Did you mean {close[0]}?" if close else "`dab-lfd inspect` lists them.")
        )

    def _free_name(self, wish: str) -> str:
        # Listing the takes at every addition would make a large import quadratic.
        self._stored = self._stored or len(self) + len(self._list(DROPPED))
        if self._stored >= MAX_TAKES and len(self) >= MAX_TAKES:
            raise DataError(f"A data set holds at most {MAX_TAKES:,} takes. Start another.")
        self._stored += 1
        stem = re.sub(r"[^\w.-]+", "_", wish).strip("._-")[:60]
        numbered = (f"{stem or 'take'}_{number:04}" for number in count(self._stored))
        return next(
            name
            for name in chain([stem], numbered)
            if name and not any((self.path / shelf / name).exists() for shelf in (TAKES, DROPPED))
        )

    def _move(self, folder: Path, shelf: str, name: str) -> None:
        (self.path / shelf).mkdir(exist_ok=True)
        folder.rename(self.path / shelf / name)
        sync(self.path / shelf)


def _sweep(folder: Path) -> None:
    """Remove the scratch folders of processes that were killed while they stored a take."""
    for scratch in folder.glob(f".*{_SCRATCH}"):
        with suppress(FileNotFoundError):
            if time.time() - scratch.stat().st_mtime > _ABANDONED:
                shutil.rmtree(scratch)
