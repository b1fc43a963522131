"""A model as one versioned safetensors file: arrays as tensors, all else as JSON. No pickle."""

import dataclasses
import json
import zlib
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import safetensors
import safetensors.numpy
from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from dab_lfd.arrays import Array
from dab_lfd.errors import ModelError
from dab_lfd.files import write_atomically
from dab_lfd.sections import explain

T = TypeVar("T")


def save_archive(path: str | Path, kind: str, version: int, content: object) -> None:
    """Store any nest of dataclasses, pydantic models, arrays and JSON values, atomically."""
    check_target(path)
    arrays: dict[str, Array] = {}

    def plain(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            key = str(len(arrays))
            arrays[key] = np.array(value, order="C")
            return {"$array": key}
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, BaseModel):
            return value.model_dump(mode="json")
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}

    text = json.dumps(content, default=plain)
    header = {"kind": kind, "version": str(version), "content": text}
    header["crc32"] = _checksum(text, arrays)
    write_atomically(Path(path), safetensors.numpy.save(arrays, header))


def read_archive(path: str | Path, kind: str, version: int) -> Any:
    """What `save_archive` stored, as dicts, lists and arrays. `version` is the newest known."""
    if not Path(path).is_file():
        found = "is a folder, but a model is one file" if Path(path).is_dir() else "does not exist"
        raise ModelError(f"The model {path} {found}. Check the path, or train a model first.")
    try:
        with safetensors.safe_open(path, framework="numpy") as file:
            header = file.metadata() or {}
            if header.get("kind") != kind:
                found = header.get("kind", "file of another program")
                raise ModelError(f"{path} is a {found}, not a {kind}. Check the path.")
            if int(header["version"]) > version:
                raise ModelError(
                    f"{path} has format version {header['version']}, and this release reads up to "
                    f"{version}. Upgrade dab_lfd."
                )
            arrays = {key: file.get_tensor(key) for key in file.keys()}  # noqa: SIM118
        if _checksum(header["content"], arrays) != header["crc32"]:
            raise ValueError("its checksum is wrong")
    except (OSError, KeyError, ValueError, safetensors.SafetensorError) as error:
        raise _damaged(path, str(error)) from error
    return json.loads(
        header["content"], object_hook=lambda d: arrays[d["$array"]] if "$array" in d else d
    )


def restore(shape: type[T], content: Any, path: str | Path) -> T:
    """Rebuild the dataclass `shape` from an archive's content, checking every field."""
    # The tuple is there because pydantic takes no settings for a bare dataclass.
    settings = ConfigDict(arbitrary_types_allowed=True)
    adapter = TypeAdapter(tuple[shape], config=settings)  # type: ignore[valid-type]
    try:
        return adapter.validate_python([content])[0]
    except ValidationError as error:
        raise _damaged(path, explain(error)) from error


def check_target(path: str | Path) -> None:
    """Refuse to put a model in the place of a folder, or of a file that is no model."""
    if not Path(path).exists() or (Path(path).is_file() and Path(path).stat().st_size == 0):
        return
    try:
        with safetensors.safe_open(path, framework="numpy"):
            pass
    except (OSError, safetensors.SafetensorError) as error:
        raise ModelError(
            f"{path} exists and is not a model. Name a new file, or delete this one."
        ) from error


def _checksum(text: str, arrays: dict[str, Array]) -> str:
    checksum = zlib.crc32(text.encode())
    for key in sorted(arrays):
        array = arrays[key]
        checksum = zlib.crc32(f"{key} {array.dtype.str} {array.shape}".encode(), checksum)
        checksum = zlib.crc32(array.tobytes(), checksum)
    return f"{checksum:08x}"


def _damaged(path: str | Path, cause: str) -> ModelError:
    return ModelError(f"{path} is damaged, or is no model ({cause}). Copy or train it again.")
