"""The running take on disk, so that it outlives its recorder.

A journal is an MCAP file without chunks or an index: whatever reached the disk can be read.
"""

import struct
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from mcap import records
from mcap.exceptions import McapError
from mcap.stream_reader import StreamReader
from mcap.writer import Writer

from dab_lfd.demos.bags import topics_of
from dab_lfd.demos.disk import writing
from dab_lfd.demos.messages import (
    CAMERA_INFO,
    COMPRESSED_IMAGE,
    IMAGE,
    JOINT_STATE,
    STRING,
    Message,
    definition,
    unpack,
)
from dab_lfd.demos.recording import Recording
from dab_lfd.errors import DataError
from dab_lfd.task import Task


class Journal:
    """A journal that is being written."""

    def __init__(self, path: Path, task: Task) -> None:
        self._path = path
        with writing(path.parent):
            self._file = path.open("wb")
            self._writer = Writer(self._file, use_chunking=False)
            self._writer.start(profile="ros2")
            self._channels = {}
            for msgtype, topic in topics_of(task).items():
                text = definition(msgtype)["msgdef"].encode()
                schema = self._writer.register_schema(msgtype, "ros2msg", text)
                self._channels[msgtype] = self._writer.register_channel(topic, "cdr", schema)

    def append(self, messages: Iterable[Message]) -> None:
        """Hand messages to the system, which keeps them if this process dies.

        After one failure the journal takes no more, since nothing after a hole could be read.
        """
        if self._file.closed:
            return
        with writing(self._path.parent):
            try:
                for msgtype, received, data in messages:
                    self._writer.add_message(self._channels[msgtype], received, data, received)
                self._file.flush()
            except OSError:
                self.close()
                raise

    def close(self) -> None:
        """Leave the file as it is."""
        with suppress(OSError):
            self._file.close()


def read_journal(path: Path) -> Recording | None:
    """What can be saved of a journal that ends anywhere; None if that is no motion."""
    schemas, types, messages = {}, {}, []
    with path.open("rb") as file, suppress(McapError, struct.error, ValueError, KeyError):
        for record in StreamReader(file).records:
            if isinstance(record, records.Schema):
                schemas[record.id] = record.name
            elif isinstance(record, records.Channel):
                types[record.id] = schemas[record.schema_id]
            elif isinstance(record, records.Message):
                messages.append(Message(types[record.channel_id], record.log_time, record.data))
    if messages and not _is_whole(messages[-1]):
        messages.pop()
    joint_states = [message for message in messages if message.type == JOINT_STATE]
    if len(joint_states) < 2:
        return None
    last = {message.type: message for message in messages}
    picture = last.get(IMAGE) or last.get(COMPRESSED_IMAGE)
    label = unpack(last[STRING]).data if STRING in last else ""
    return Recording(joint_states, picture, last.get(CAMERA_INFO), label)


def _is_whole(message: Message) -> bool:
    try:
        unpack(message)
    except DataError:
        return False
    return True
