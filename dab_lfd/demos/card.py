"""The small file beside a take's bag. It can change, while the bag never does."""

import hashlib
import zlib
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ValidationError

from dab_lfd.demos.recording import Recording
from dab_lfd.errors import DataError
from dab_lfd.files import write_atomically

CARD = "take.json"


class Card(BaseModel, frozen=True):
    """What is known of a take without opening its bag."""

    words: tuple[str, ...]
    """The label today. The bag's label topic keeps the first one."""
    relabelled: bool = False
    """Whether someone corrected the label, which no later import may then undo."""
    source: str = ""
    """The bag that it was imported from."""
    fingerprint: str
    """Of its messages, by which a second import knows it."""
    file: str
    crc32: int
    """Of `file`, whose own format would let a changed bit pass."""

    @classmethod
    def read(cls, folder: Path) -> Self:
        """The card in a take's folder."""
        try:
            return cls.model_validate_json((folder / CARD).read_bytes())
        except (OSError, ValidationError) as error:
            raise DataError(
                f"Its {CARD} is missing or damaged. Drop the take and import its bag again."
            ) from error

    def write(self, folder: Path) -> None:
        """Replace the card in a take's folder."""
        write_atomically(folder / CARD, self.model_dump_json(indent=2).encode() + b"\n")

    def checked_file(self, folder: Path) -> Path:
        """The bag's file, if it is as it was written."""
        file = folder / self.file
        if not file.is_file() or checksum(file) != self.crc32:
            raise DataError(
                f"Its {self.file} is missing or damaged. "
                "Restore it from a copy, or remove the take with `dab-lfd drop`."
            )
        return file


def checksum(file: Path) -> int:
    """CRC-32."""
    return zlib.crc32(file.read_bytes())


def fingerprint(recording: Recording) -> str:
    """The same for a recording wherever its bag lies and whatever it is called."""
    digest = hashlib.sha256(str(recording.joint_states[0].received).encode())
    digest.update(recording.picture.data if recording.picture else b"")
    for message in recording.joint_states:
        digest.update(message.data)
    return digest.hexdigest()
