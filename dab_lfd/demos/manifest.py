"""The files that make a folder a data set: its version, its origin, and its task."""

import json
from pathlib import Path
from typing import Any

from dab_lfd.errors import DataError
from dab_lfd.files import write_atomically
from dab_lfd.sections import write_yaml
from dab_lfd.task import Task

VERSION = 1
MANIFEST = "dataset.json"
TASK = "task.yaml"
URDF = "robot.urdf"

_FORMAT = "dab_lfd data set"


def found(folder: Path, task: Task | None, origin: dict[str, Any] | None) -> None:
    """Make a folder without takes a data set. What is not given stays, or gets its default."""
    if (folder / MANIFEST).exists():
        if (folder / TASK).exists():
            old_task, old_origin = read_manifest(folder)
            task, origin = task or old_task, old_origin if origin is None else origin
            if (task, origin) == (old_task, old_origin):
                return
    elif any(not entry.name.startswith(".") for entry in folder.iterdir()):
        raise DataError(f"{folder} is neither empty nor a data set. Name a new folder.")
    task = task or Task.load()
    # The manifest goes first: it marks the folder as ours if we are interrupted.
    manifest = {"format": _FORMAT, "version": VERSION, "origin": origin or {}}
    write_atomically(folder / MANIFEST, json.dumps(manifest, indent=2).encode() + b"\n")
    fields = task.model_dump(mode="json", exclude_defaults=True)
    if task.robot:
        write_atomically(folder / URDF, task.robot.urdf.encode())
        fields["robot"]["urdf"] = URDF
    write_yaml(folder / TASK, fields)


def read_manifest(folder: Path) -> tuple[Task, dict[str, Any]]:
    """A data set's task and origin."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
    except (FileNotFoundError, NotADirectoryError) as error:
        cause = f"it has no {MANIFEST}" if folder.exists() else "it does not exist"
        raise DataError(
            f"{folder} is no data set: {cause}. Make one with `dab-lfd import`, `record` or "
            "`simulate`."
        ) from error
    except OSError as error:
        raise DataError(f"Cannot read {folder}: {error.strerror}. Check the folder.") from error
    except ValueError:
        manifest = None
    match manifest:
        case {"version": int(version)} if version > VERSION:
            raise DataError(
                f"{folder} is a data set of version {version}, and this release reads up to "
                f"version {VERSION}. Upgrade dab_lfd."
            )
        case {"format": form, "version": 1, "origin": dict(origin)} if form == _FORMAT:
            return Task.load(folder / TASK), origin
    raise DataError(
        f"{folder / MANIFEST} is damaged. Restore it, or make a new data set with "
        f"`dab-lfd import {folder} --task {folder / TASK} --into NEW`."
    )
