"""Thousands of serialised JointState messages as arrays.

A publisher's messages differ only in their stamps and values. Viewing them as the rows of one
array is many times faster than deserialising each, names and all.
"""

import struct
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.demos.messages import Message
from dab_lfd.errors import DataError

_ENCAPSULATION = 4
_AFTER_STAMP = _ENCAPSULATION + 8


@dataclass(frozen=True, eq=False)
class Batch:
    """The N messages that name the same joints in the same order."""

    names: tuple[str, ...]
    index: Array
    """(N,): where each stands among all the messages."""
    stamp: Array
    """(N,) ns."""
    position: Array
    """(N, names); NaN if the messages give none."""
    effort: Array
    """(N, names); likewise."""


class _Values(NamedTuple):
    """Where an array of doubles lies in a message."""

    start: int
    size: int

    @property
    def end(self) -> int:
        return self.start + 8 * self.size


class _Layout(NamedTuple):
    byte_order: str
    length: int
    names: tuple[bytes, ...]
    position: _Values
    velocity: _Values
    effort: _Values


def read_batches(messages: Sequence[Message]) -> list[Batch]:
    """Sort JointState messages into batches."""
    members: dict[_Layout, list[int]] = defaultdict(list)
    # For each length: the bytes that fixed the last layout, where they lie, and its members.
    recent: dict[int, tuple[bytes, bytes, int, list[int]]] = {}
    for index, (_, _, data) in enumerate(messages):
        known = recent.get(len(data))
        if not (
            known
            and data.startswith(known[0], _AFTER_STAMP)
            and data.startswith(known[1], known[2])
        ):
            layout = _find_layout(data)
            names = data[_AFTER_STAMP : layout.position.start]
            end = layout.position.end
            known = recent[len(data)] = names, data[end : end + 4], end, members[layout]
        known[3].append(index)
    return [_view(layout, index, messages) for layout, index in members.items()]


def _find_layout(data: bytes) -> _Layout:
    """Walk through a message's CDR, in which each number is aligned to its own size."""
    byte_order = "<" if data[1:2] == b"\x01" else ">"
    read_size = struct.Struct(f"{byte_order}I").unpack_from
    at = _AFTER_STAMP

    def size() -> int:
        nonlocal at
        at += -at % 4 + 4
        return read_size(data, at - 4)[0]

    def text() -> bytes:
        nonlocal at
        length = size()
        at += length
        return data[at - length : at - 1]

    def values() -> _Values:
        nonlocal at
        count = size()
        found = _Values(at + ((_ENCAPSULATION - at) % 8 if count else 0), count)
        at = found.end
        return found

    damaged = DataError("A JointState message is damaged. Record the take again.")
    try:
        text()  # The header's frame.
        names = tuple(text() for _ in range(size()))
        layout = _Layout(byte_order, len(data), names, values(), values(), values())
    except struct.error as error:
        raise damaged from error
    if at > len(data):
        raise damaged
    return layout


def _view(layout: _Layout, index: list[int], messages: Sequence[Message]) -> Batch:
    rows = b"".join([messages[i].data for i in index])

    def columns(start: int, count: int, kind: str) -> Array:
        dtype = np.dtype(layout.byte_order + kind)
        return np.ndarray((len(index), count), dtype, rows, start, (layout.length, dtype.itemsize))

    def per_joint(values: _Values) -> Array:
        if values.size != len(layout.names):
            return np.full((len(index), len(layout.names)), np.nan)
        return columns(values.start, values.size, "f8")

    seconds, nanoseconds = columns(_ENCAPSULATION, 2, "i4").astype(np.int64).T
    return Batch(
        names=tuple(name.decode(errors="replace") for name in layout.names),
        index=np.array(index),
        stamp=seconds * 10**9 + nanoseconds,
        position=per_joint(layout.position),
        effort=per_joint(layout.effort),
    )
