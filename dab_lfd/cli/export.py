"""Samples as files that other programs read."""

import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

import numpy as np

from dab_lfd.errors import DabError
from dab_lfd.files import replacing, write_atomically
from dab_lfd.learning.model import Dab
from dab_lfd.robot.scene import Scene
from dab_lfd.skill import Skill
from dab_lfd.tables import write_table

_ARRAYS = ("time", "position", "effort")


def export(path: Path, skill: Skill, spec: str, dabs: list[Dab], scene: Scene) -> list[Path]:
    """Save samples in the form that the suffix names. Gives the files that were written."""
    suffix = path.suffix.lower()
    if suffix not in (*_WRITERS, ".png"):
        raise DabError(f"Cannot tell a format from {path}. End it in .csv, .json, .npz or .png.")
    written = []
    if suffix in _WRITERS:
        _WRITERS[suffix](path, skill.task.joints, dabs)
        written.append(path)
    if suffix == ".png" or scene.image is not None:
        from dab_lfd.drawing.figure import save_figure

        written.append(path if suffix == ".png" else path.with_suffix(".paths.png"))
        save_figure(written[-1], skill, {spec: dabs}, scene)
    return written


def _write_csv(path: Path, joints: tuple[str, ...], dabs: list[Dab]) -> None:
    header = ["sample", "time", *(f"{j}.{part}" for part in _ARRAYS[1:] for j in joints)]
    rows = (
        [index, *row]
        for index, dab in enumerate(dabs)
        for row in np.column_stack([dab.time, dab.position, dab.effort]).round(6).tolist()
    )
    write_table(path, header, rows)


def _write_json(path: Path, joints: tuple[str, ...], dabs: list[Dab]) -> None:
    samples = [
        {name: getattr(dab, name).round(6).tolist() for name in _ARRAYS}
        | {"predicted": {name: asdict(value) for name, value in dab.predicted.items()}}
        for dab in dabs
    ]
    write_atomically(path, json.dumps({"joints": joints, "samples": samples}).encode())


def _write_npz(path: Path, joints: tuple[str, ...], dabs: list[Dab]) -> None:
    time, position, effort = ([getattr(dab, name) for dab in dabs] for name in _ARRAYS)
    with replacing(path) as file:
        np.savez(file, joints=joints, time=time, position=position, effort=effort)


_WRITERS: dict[str, Callable[[Path, tuple[str, ...], list[Dab]], None]] = {
    ".csv": _write_csv,
    ".json": _write_json,
    ".npz": _write_npz,
}
