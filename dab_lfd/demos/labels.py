"""What was said about a bag: by a table of labels, or by the folder that it lies in."""

import difflib
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from dab_lfd.demos.sources import Bag, stem
from dab_lfd.errors import DataError, SpecError
from dab_lfd.spec import parse_label, vocabulary
from dab_lfd.tables import Row, read_table
from dab_lfd.task import Task

_ALIASES = {
    "bag": ("file", "filename", "path", "bag file", "bag name", "bags", "take", "demo", "name"),
    "label": ("labels", "word", "words", "class"),
}

_Key = tuple[str, ...]


class LabelTable:
    """A CSV whose rows name a bag, by as much of its path as it takes, and its label."""

    def __init__(self, path: Path, bags: Sequence[Bag], task: Task) -> None:
        self._task = task
        self._table = read_table(path, ["bag", "label"], _ALIASES, needs_header=False)
        rows: dict[_Key, list[Row]] = defaultdict(list)
        for row in self._table.rows:
            rows[_key(self._table.text(row, "bag"))].append(row)
        self._rows: dict[Path, list[Row]] = {}
        self._bags: dict[Row, list[Bag]] = defaultdict(list)
        for bag in bags:
            if key := next((key for key in _keys(bag) if key in rows), None):
                self._rows[bag.path] = rows[key]
                for row in rows[key]:
                    self._bags[row].append(bag)
        if not self._rows:
            raise DataError(
                f"No row of {path} names one of the bags, such as {bags[0].path.name}. "
                "Give it the columns bag and label."
            )

    @property
    def strays(self) -> list[str]:
        """A remark for each row that names no bag."""
        return [
            str(self._table.error(row, f"{self._table.text(row, 'bag')!r} is none of the bags."))
            for row in self._table.rows
            if row not in self._bags
        ]

    def words(self, bag: Bag) -> tuple[str, ...]:
        """No words if no row names the bag. Several rows add up."""
        if not (rows := self._rows.get(bag.path)):
            return ()
        if len(alike := self._bags[rows[0]]) > 1:
            raise self._table.error(
                rows[0],
                f"it fits {len(alike)} bags. "
                f"Add the folder, as in {bag.path.parent.name}/{bag.path.name}.",
            )
        try:
            return parse_label(", ".join(self._table.text(r, "label") for r in rows), self._task)
        except SpecError as error:
            raise self._table.error(rows[-1], str(error)) from error


def folder_words(bag: Bag, task: Task) -> tuple[str, ...]:
    """Of the nearest folder above a bag that is named after any, as in soft/monday/1.bag."""
    for folder in bag.folders:
        try:
            if words := parse_label(folder, task):
                return words
        except SpecError as error:
            # Any folder holds bags, so only a near miss was meant as a label.
            close = difflib.get_close_matches(folder.casefold(), task.group_of, n=1, cutoff=0.75)
            if close and folder == bag.path.parent.name:
                raise DataError(
                    f'Its folder "{folder}" is no word of the task. Did you mean "{close[0]}"? '
                    f"Rename it, or give --labels. The words are: {vocabulary(task)}."
                ) from error
    return ()


def _keys(bag: Bag) -> list[_Key]:
    """The ways to name a bag, the most exact first."""
    whole = _key(str(bag.path))
    return [whole[start:] for start in range(len(whole))]


def _key(path: str) -> _Key:
    text = unicodedata.normalize("NFKC", path).casefold().replace("\\", "/")
    return tuple(part for part in stem(text.rstrip("/")).split("/") if part not in ("", ".", ".."))
