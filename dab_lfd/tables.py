"""CSV tables as people and spreadsheets save them."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from dab_lfd.errors import DataError
from dab_lfd.files import write_atomically

MAX_BYTES = 100_000_000

_SEPARATORS = "\t;,|"
_TITLE_ROWS = 50
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


class Row(NamedTuple):
    """A row with content."""

    number: int
    """As a spreadsheet counts it."""
    cells: tuple[str, ...]
    """Without the spaces around them."""


@dataclass(frozen=True)
class Table:
    """Each row has as many cells as the header."""

    path: Path
    separator: str
    header: tuple[str, ...]
    """As it was written."""
    rows: list[Row]
    columns: dict[str, int]
    """Where each column that was asked for stands."""

    def also(self, optional: Sequence[str]) -> "Table":
        """The table with those of the `optional` columns that its header has."""
        header = [_plain(name) for name in self.header]
        present = {name: header.index(_plain(name)) for name in optional if _plain(name) in header}
        return replace(self, columns=self.columns | present)

    def text(self, row: Row, column: str) -> str:
        """One cell."""
        return row.cells[self.columns[column]]

    def numbers(self, column: str) -> list[float]:
        """A column of finite numbers, written with decimal points or decimal commas."""
        texts = [
            unicodedata.normalize("NFKC", self.text(row, column)).replace("−", "-")
            for row in self.rows
        ]
        marks = {mark for text in texts for mark in ".," if mark in text}
        numbers = []
        for row, text in zip(self.rows, texts, strict=True):
            number = float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else math.nan
            if not math.isfinite(number):
                found = repr(text) if text else "empty"
                raise self.error(row, f"{column} is {found}. Write a plain number.")
            if len(marks) > 1 and _THOUSANDS.fullmatch(text):
                raise self.error(
                    row,
                    f"{column} is {text!r}, which is ambiguous among both points and commas. "
                    "Use one decimal mark, and no mark for thousands.",
                )
            numbers.append(number)
        return numbers

    def error(self, row: Row, message: str) -> DataError:
        """An error that says where in the file it lies."""
        return DataError(f"{self.path}, row {row.number}: {message}")


def read_table(
    path: str | Path,
    columns: Sequence[str],
    aliases: Mapping[str, Sequence[str]] | None = None,
    needs_header: bool = True,
) -> Table:
    """Read a table whose header names `columns`, or their `aliases`, in any case and order.

    Rows above the header, empty rows and repeats of the header are passed over. If it needs no
    header and has none, a table holds just `columns`, in that order.
    """
    file = Path(path)
    text = _read_text(file)
    names = {c: [_plain(name) for name in (c, *(aliases or {}).get(c, ()))] for c in columns}
    top = "".join(text.splitlines(keepends=True)[:_TITLE_ROWS])
    tops = {separator: _split(top, separator, file) for separator in _SEPARATORS}
    for separator, rows in tops.items():
        for header in rows:
            if places := _find_columns(header, names, file):
                body = [row for row in _split(text, separator, file) if row.number > header.number]
                return _table(file, separator, header.cells, body, places)
    separator = max(tops, key=lambda s: sum(len(row.cells) >= len(columns) for row in tops[s]))
    if needs_header or not tops[separator] or len(tops[separator][0].cells) != len(columns):
        first = " | ".join(tops[separator][0].cells)[:200] if tops[separator] else "nothing"
        raise DataError(
            f"{file} has no header row with the columns {', '.join(columns)}. "
            f"It starts with: {first}. Name the columns so."
        )
    places = {column: place for place, column in enumerate(columns)}
    return _table(file, separator, tuple(columns), _split(text, separator, file), places)


def write_table(
    path: str | Path, header: Sequence[str], rows: Iterable[Sequence[object]], separator: str = ","
) -> None:
    """Write a table, atomically. No cell becomes a formula when a spreadsheet opens it."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator)
    writer.writerows(map(_escape, row) for row in (header, *rows))
    write_atomically(Path(path), text.getvalue().encode())


def _read_text(file: Path) -> str:
    try:
        if file.stat().st_size > MAX_BYTES:
            raise DataError(f"{file} is larger than {MAX_BYTES // 10**6} MB. Split it.")
        return file.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise DataError(f"Cannot read {file}: {error.strerror}. Check the path.") from error
    except UnicodeDecodeError as error:
        raise DataError(f'{file} is not UTF-8 text. Save it as "CSV UTF-8".') from error


def _split(text: str, separator: str, file: Path) -> list[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        rows = [Row(n, tuple(map(_unescape, cells))) for n, cells in enumerate(reader, start=1)]
    except csv.Error as error:
        raise DataError(f"{file}, line {reader.line_num}: {error}. Check its quotes.") from error
    return [row for row in rows if any(row.cells)]


def _find_columns(row: Row, names: dict[str, list[str]], file: Path) -> dict[str, int] | None:
    cells = [_plain(cell) for cell in row.cells]
    places = {}
    for column, choices in names.items():
        name = next((name for name in choices if name in cells), None)
        if name is None:
            return None
        if cells.count(name) > 1:
            raise DataError(f"{file}, row {row.number}: two columns are called {name}. Rename one.")
        places[column] = cells.index(name)
    return places


def _table(
    file: Path, separator: str, header: tuple[str, ...], rows: list[Row], places: dict[str, int]
) -> Table:
    table = Table(file, separator, header, [], places)
    for row in rows:
        if row.cells[0].startswith("#") and not any(row.cells[1:]):
            continue
        if any(row.cells[len(header) :]):
            raise table.error(
                row,
                f"it has more cells than the columns {', '.join(header)}. "
                f"Put quotes around a cell that holds {separator!r}.",
            )
        cells = (row.cells + ("",) * len(header))[: len(header)]
        if cells != header:
            table.rows.append(Row(row.number, cells))
    return table


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold())


def _escape(cell: object) -> object:
    risky = isinstance(cell, str) and cell.startswith(_FORMULA_STARTS)
    return f"'{cell}" if risky and not _NUMBER.fullmatch(str(cell)) else cell


def _unescape(cell: str) -> str:
    cell = cell.strip()
    return cell[1:] if cell[:1] == "'" and cell[1:].startswith(_FORMULA_STARTS) else cell
