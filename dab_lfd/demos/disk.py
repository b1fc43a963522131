"""Changing a folder that other processes change too, on a disk that may fill up."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from dab_lfd.errors import DataError

_PATIENCE = 60.0
"""s."""


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    """Turn the system's refusal to write into a DataError."""
    try:
        yield
    except OSError as error:
        raise DataError(
            f"Cannot write to {folder}: {error.strerror}. Make room, or use another folder."
        ) from error


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Make a folder if need be, and keep other writers out. A killed process lets go of it."""
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(folder / ".lock", timeout=_PATIENCE):
                yield
        except Timeout as error:
            raise DataError(f"Another process keeps {folder} locked. End it.") from error


def sync(*paths: Path) -> None:
    """Wait until these are on the disk, where they outlast a loss of power."""
    for path in paths:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
