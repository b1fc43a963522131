"""The files of a bag of either ROS, read as one stream of ROS 2 messages."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml
import zstandard
from rosbags import rosbag1, rosbag2
from rosbags.interfaces import Connection

from dab_lfd.demos.messages import Message, typestore
from dab_lfd.errors import DabError, DataError

METADATA = "metadata.yaml"
ROS2_SUFFIXES = (".mcap", ".db3", ".mcap.zstd", ".db3.zstd")

_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_REPAIRS = [(".mcap", "mcap recover"), (".db3", "sqlite3 FILE .recover")]

_Reader = rosbag1.Reader | rosbag2.Reader


class Storage:
    """The open files of one bag."""

    def __init__(self, readers: Sequence[_Reader]) -> None:
        self._readers = readers
        self.start = min(reader.start_time for reader in readers)
        self.end = max(reader.end_time for reader in readers)
        self.counts: dict[tuple[str, str], int] = {}
        """How many messages each (topic, type) has, if it has any."""
        for reader in readers:
            for connection in reader.connections:
                if connection.msgcount:
                    key = _key(connection)
                    self.counts[key] = self.counts.get(key, 0) + connection.msgcount

    def messages(self, *wanted: tuple[str, str], since: int | None = None) -> Iterator[Message]:
        """The messages of some (topic, type)s, in the order of their arrival; `since` is ns."""
        for reader in self._readers:
            if not (connections := [c for c in reader.connections if _key(c) in wanted]):
                continue
            ros1 = isinstance(reader, rosbag1.Reader)
            for connection, received, data in reader.messages(connections, start=since):
                if ros1:
                    data = bytes(typestore().ros1_to_cdr(data, connection.msgtype))
                elif data.startswith(_ZSTD_MAGIC):
                    data = zstandard.ZstdDecompressor().decompressobj().decompress(data)
                yield Message(connection.msgtype, received, data)


@contextmanager
def open_storage(files: Sequence[Path]) -> Iterator[Storage]:
    """Open the parts of a bag. Whatever is wrong with them becomes a DataError."""
    try:
        with ExitStack() as stack:
            yield Storage([_open(file, stack) for file in files])
    except DabError:
        raise
    except OSError as error:
        raise DataError(f"It cannot be read: {error}. Check the file.") from error
    except Exception as error:
        # The readers meet damage with errors of any kind, from sqlite's to failed assertions.
        repair = next((tool for end, tool in _REPAIRS if end in files[0].name), "rosbag reindex")
        raise DataError(
            f"It is cut short, damaged or no bag ({str(error).strip('. ') or repr(error)}). "
            f"Copy it again, or repair it with `{repair}`."
        ) from error


def files_of(bag: Path) -> list[Path]:
    """A bag's files in the order of recording. `bag` is one file, or a ROS 2 bag's folder."""
    if not bag.is_dir():
        return [bag]
    try:
        metadata = yaml.load((bag / METADATA).read_bytes(), yaml.CSafeLoader)
        names = metadata["rosbag2_bagfile_information"]["relative_file_paths"]
        files = [bag / Path(name).name for name in names]
    except (OSError, yaml.YAMLError, KeyError, TypeError):
        # The metadata is written last, and says nothing that the files do not.
        files = [file for file in bag.glob("*") if file.name.endswith(ROS2_SUFFIXES)]
    if not files:
        raise DataError("No .bag, .mcap or .db3 file to import can be read in it. Check the path.")
    return sorted(files, key=natural_order)


def natural_order(path: str | Path) -> str:
    """A key that sorts take_2 before take_10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(path))


def absolute(topic: str) -> str:
    """ROS 1 bags and task files may leave out a topic's leading slash."""
    return "/" + topic.lstrip("/")


def _key(connection: Connection) -> tuple[str, str]:
    return absolute(connection.topic), connection.msgtype


def _open(file: Path, stack: ExitStack) -> _Reader:
    if not file.exists():
        raise DataError(f"The file {file.name} does not exist. Check the path, or copy it again.")
    if not file.stat().st_size:
        raise DataError(f"The file {file.name} is empty. Copy or record it again.")
    if (log := Path(f"{file}-wal")).exists() and log.stat().st_size:
        raise DataError(
            f"It was never closed: messages remain in {log.name}. "
            f"Merge them with `sqlite3 {file.name} VACUUM`."
        )
    if file.suffix == ".zstd":
        unpacked = Path(stack.enter_context(TemporaryDirectory()), file.stem)
        with file.open("rb") as source, unpacked.open("wb") as target:
            zstandard.ZstdDecompressor().copy_stream(source, target)
        file = unpacked
    if file.suffix in ROS2_SUFFIXES:
        return stack.enter_context(rosbag2.Reader(file))
    return stack.enter_context(rosbag1.Reader(file))
