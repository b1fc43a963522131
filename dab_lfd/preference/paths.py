"""The tables that users bring: PATHS.csv, and where a detector found objects."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from dab_lfd.arrays import Array, Image
from dab_lfd.demos.pictures import read_picture
from dab_lfd.errors import DataError, SceneError
from dab_lfd.preference.curves import FARTHEST
from dab_lfd.preference.examples import Examples, resize, working_shape
from dab_lfd.preference.things import RADIUS, Thing
from dab_lfd.progress import Progress, silent
from dab_lfd.tables import Row, Table, read_table, write_table

COLUMNS = ("image", "control_x", "control_y")
OBJECT_COLUMNS = ("image", "kind", "x", "y")
MAX_SCENES = 50_000

_VERDICTS = {
    **dict.fromkeys(["1", "true", "yes"], True),
    **dict.fromkeys(["0", "false", "no"], False),
}


@dataclass(frozen=True, eq=False)
class Paths:
    """A PATHS.csv of N paths in S scenes. Pictures are read when they are asked for."""

    table: Table
    scenes: dict[Path, list[int]]
    """For each picture, in the order of the file, the indices of its rows."""
    controls: Array
    """(N, 2)."""

    @classmethod
    def read(cls, path: str | Path) -> Self:
        """Read the table, and check that its paths make sense and its pictures exist."""
        table = _read(path, COLUMNS, optional=["valid", "width_m", "p_valid"])
        scenes: dict[Path, list[int]] = {}
        for index, file in enumerate(_files(table)):
            scenes.setdefault(file, []).append(index)
        if len(scenes) > MAX_SCENES:
            raise DataError(f"{path} names over {MAX_SCENES:,} pictures. Split it.")
        controls = [_shares(table, column, -FARTHEST, FARTHEST) for column in COLUMNS[1:]]
        return cls(table, scenes, np.column_stack(controls))

    def picture(self, file: Path) -> Image:
        """One of `scenes`."""
        try:
            return read_picture(file)
        except SceneError as error:
            raise self.table.error(self.table.rows[self.scenes[file][0]], str(error)) from error

    def verdicts(self) -> Array:
        """The column `valid`, (N,) bool."""
        if "valid" not in self.table.columns:
            raise DataError(
                f"{self.table.path} has no column called valid. Add it, with 0 or 1 in each row."
            )
        return np.array([self._verdict(row) for row in self.table.rows])

    def examples(self, progress: Progress = silent) -> Examples:
        """All that the file holds, with every picture in the proportions of the first."""
        valid, width = self.verdicts(), self._width()
        shape = working_shape(self.picture(next(iter(self.scenes))))
        pictures = np.empty((len(self.scenes), *shape, 3), np.uint8)
        scene = np.empty(len(valid), int)
        for index, (file, rows) in enumerate(self.scenes.items()):
            pictures[index], scene[rows] = resize(self.picture(file), shape), index
            progress("Reading", (index + 1) / len(pictures))
        return Examples(pictures, scene, self.controls, valid, width)

    def write_scored(self, path: str | Path, p_valid: Array) -> None:
        """Write the same rows with `p_valid` (N,), in the file's own separator and decimal mark."""
        table = self.table
        at = table.columns.get("p_valid", len(table.header))
        mark = "," if any("," in table.text(row, "control_x") for row in table.rows) else "."
        column = ["p_valid", *(f"{p:.6f}".replace(".", mark) for p in p_valid)]
        header, *rows = (
            (*cells[:at], cell, *cells[at + 1 :])
            for cells, cell in zip(
                [table.header, *(row.cells for row in table.rows)], column, strict=True
            )
        )
        write_table(path, header, rows, table.separator)

    def _verdict(self, row: Row) -> bool:
        text = self.table.text(row, "valid")
        whole, _, decimals = text.casefold().replace(",", ".").partition(".")
        if whole not in _VERDICTS or decimals.strip("0"):
            raise self.table.error(row, f"valid is {text or 'empty'}. Write 0 or 1.")
        return _VERDICTS[whole]

    def _width(self) -> float | None:
        if "width_m" not in self.table.columns:
            return None
        widths = self.table.numbers("width_m")
        for row, width in zip(self.table.rows, widths, strict=True):
            if width != widths[0]:
                raise self.table.error(
                    row, f"width_m is {width:g}, not {widths[0]:g}. Crop all pictures to one scale."
                )
        return widths[0]


def read_objects(path: str | Path) -> dict[Path, list[Thing]]:
    """What lies in each picture, from a table of `OBJECT_COLUMNS` and, optionally, `radius`."""
    table = _read(path, OBJECT_COLUMNS, optional=["radius"])
    x, y = (_shares(table, column, -1, 2) for column in "xy")
    given = "radius" in table.columns
    radii = _shares(table, "radius", 0, 1) if given else [RADIUS] * len(x)
    objects: dict[Path, list[Thing]] = {}
    for row, file, *place in zip(table.rows, _files(table), x, y, radii, strict=True):
        if not (kind := table.text(row, "kind").casefold()):
            raise table.error(row, "kind is empty. Name the object.")
        objects.setdefault(file, []).append(Thing(kind, *place))
    return objects


def _read(path: str | Path, columns: Sequence[str], optional: Sequence[str]) -> Table:
    table = read_table(path, columns)
    if not table.rows:
        raise DataError(f"{path} has a header and no rows. Add some.")
    return table.also(optional)


def _files(table: Table) -> list[Path]:
    files: dict[str, Path] = {}
    for row in table.rows:
        if (name := table.text(row, "image")) not in files:
            file = table.path.parent / name.replace("\\", "/")
            if not os.path.isfile(file):  # noqa: PTH113 (Path raises if the name is too long)
                raise table.error(
                    row, f"there is no picture {name!r}. Give its path relative to the table."
                )
            files[name] = file.resolve()
    return [files[table.text(row, "image")] for row in table.rows]


def _shares(table: Table, column: str, low: float, high: float) -> list[float]:
    values = table.numbers(column)
    for row, value in zip(table.rows, values, strict=True):
        if not low <= value <= high:
            raise table.error(
                row,
                f"{column} is {value:g}, outside {low:g} to {high:g}. Measure it in shares of the "
                "picture, from (0, 0) at the bottom left to (1, 1), not in pixels.",
            )
    return values
