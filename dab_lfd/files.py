"""Where the shipped files lie, and how ours are written so that a crash leaves none half done."""

import os
import uuid
from pathlib import Path

from dab_lfd.errors import DataError

CONFIG = Path(__file__).parent / "share" / "config"
URDF = Path(__file__).parent / "share" / "urdf"


def write_atomically(path: Path, content: bytes) -> None:
    """Replace `path` in one step: a reader sees the old file or the new one, whole."""
    partial = path.parent / f".{path.name}.{uuid.uuid4().hex}.partial"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise DataError(f"Cannot write {path}: {error.strerror}. Choose another path.") from error
