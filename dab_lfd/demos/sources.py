"""Finding the bags in what a user names: a bag's file, its folder, or a tree of folders."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from dab_lfd.demos.dataset import TAKES
from dab_lfd.demos.manifest import MANIFEST
from dab_lfd.demos.storage import METADATA, ROS2_SUFFIXES, files_of, natural_order, open_storage
from dab_lfd.errors import DataError

SUFFIXES = (".bag", ".bag.active", *ROS2_SUFFIXES)

_SEAM = 200_000_000
"""ns. The parts of a split bag follow each other more closely than two takes can."""


@dataclass(frozen=True)
class Bag:
    """One take to be."""

    path: Path
    """Absolute: its folder, or its first file."""
    root: Path
    """The highest folder whose name may label it."""
    parts: tuple[Path, ...] = ()
    """Its files, if no metadata lists them."""

    @property
    def name(self) -> str:
        """Without the suffix of its storage."""
        return stem(self.path.name)

    @property
    def files(self) -> list[Path]:
        """In the order of recording."""
        return list(self.parts) or files_of(self.path)

    @property
    def folders(self) -> list[str]:
        """The names of the folders that it lies in, the nearest first."""
        above = [folder for folder in self.path.parents[1:] if folder.is_relative_to(self.root)]
        return [folder.name for folder in (self.path.parent, *above)]


def find_bags(sources: Iterable[Path], skip: Path) -> list[Bag]:
    """Every bag once, in a stable order. The folder `skip` is not searched."""
    bags: dict[Path, Bag] = {}
    listings: dict[Path, dict[Path, Bag]] = {}
    for source in sources:
        # Links stay unresolved, since the folder that holds a link may be its label.
        path = Path(os.path.abspath(source))  # noqa: PTH100
        if not path.is_dir():
            found = [_owner(path, listings)]
        elif not (found := list(_search(path, path, {skip.resolve()}))):
            found = [Bag(path, path)]  # Reading it will say that it holds no bag.
        for bag in found:
            bags.setdefault(bag.path, bag)
    return list(bags.values())


def stem(name: str) -> str:
    """A file's name without the suffix of a bag."""
    return next((name[: -len(end)] for end in SUFFIXES if name.lower().endswith(end)), name)


def _search(folder: Path, root: Path, barred: set[Path]) -> Iterator[Bag]:
    if (real := folder.resolve()) in barred:
        return
    try:
        entries = _entries(folder)
    except OSError:
        yield Bag(folder, root)  # Reading it will name the cause.
        return
    if folder / MANIFEST in entries:
        # A data set's dropped takes stay out, and its name labels nothing.
        entries, root = [entry for entry in entries if entry.name == TAKES], folder / TAKES
    yield from _bags_among(entries, folder, root)
    for entry in entries:
        if entry.is_dir():
            yield from _search(entry, root, {*barred, real})  # A link may lead back up.


def _owner(file: Path, listings: dict[Path, dict[Path, Bag]]) -> Bag:
    """The bag that a file is, or is a part of: half a take must not pass for a whole one."""
    folder = file.parent
    if not (file.exists() and (_is_ros2(file) or file.name == METADATA)):
        return Bag(file, folder)
    if _is_ros2_bag(folder):
        return Bag(folder, folder)
    if folder not in listings:
        bags = _bags_among(_entries(folder), folder, folder)
        listings[folder] = {part: bag for bag in bags for part in bag.parts}
    return listings[folder].get(file, Bag(file, folder))


def _entries(folder: Path) -> list[Path]:
    return sorted((e for e in folder.iterdir() if not e.name.startswith(".")), key=natural_order)


def _bags_among(entries: list[Path], folder: Path, root: Path) -> list[Bag]:
    if _is_ros2_bag(folder):
        return [Bag(folder, root)]
    files = [entry for entry in entries if stem(entry.name) != entry.name and not entry.is_dir()]
    groups = _group_parts(files)
    if len(groups) == 1 and _is_ros2(files[0]) and _named_after_folder(files[0]):
        return [Bag(folder, root, groups[0])]
    return [Bag(parts[0], root, parts) for parts in groups]


def _is_ros2_bag(folder: Path) -> bool:
    """Other tools name a file metadata.yaml too. rosbag2's may be empty after a crash."""
    try:
        start = (folder / METADATA).read_bytes()[:1000]
    except OSError:
        return False
    return b"rosbag2_bagfile_information" in start or not start


def _group_parts(files: list[Path]) -> list[tuple[Path, ...]]:
    """x_0.mcap and x_1.mcap are one split bag if the second starts where the first ends."""
    groups: list[tuple[Path, ...]] = []
    for before, file in zip([None, *files], files, strict=False):
        if before and _continues(before, file):
            groups[-1] += (file,)
        else:
            groups.append((file,))
    return groups


def _continues(before: Path, after: Path) -> bool:
    if not (_is_ros2(before) and _is_ros2(after) and _prefix(before) == _prefix(after)):
        return False
    try:
        with open_storage([before]) as first, open_storage([after]) as second:
            return first.start < second.start and abs(second.start - first.end) < _SEAM
    except DataError:
        return _named_after_folder(after)  # Then a damaged part spoils the whole bag.


def _named_after_folder(file: Path) -> bool:
    """As rosbag2 names the files of a bag."""
    return file.parent.name in (_prefix(file), stem(file.name))


def _prefix(file: Path) -> str:
    return re.sub(r"_\d+$", "", stem(file.name))


def _is_ros2(file: Path) -> bool:
    return file.name.endswith(ROS2_SUFFIXES)
