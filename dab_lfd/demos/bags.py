"""One take out of anyone's bag, and into one of ours."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rosbags import rosbag2

from dab_lfd.demos.messages import (
    CAMERA_INFO,
    COMPRESSED_IMAGE,
    IMAGE,
    JOINT_STATE,
    STRING,
    Message,
    definition,
    pack,
    unpack,
)
from dab_lfd.demos.motion import MAX_DURATION, MAX_JOINT_STATES, check_duration, read_motion
from dab_lfd.demos.recording import Recording
from dab_lfd.demos.storage import Storage, absolute, files_of, open_storage
from dab_lfd.demos.take import Take
from dab_lfd.errors import DabError, DataError
from dab_lfd.spec import parse_label
from dab_lfd.task import Task

LABEL_TOPIC = "/dab_lfd/label"
PICTURES = (IMAGE, COMPRESSED_IMAGE)


def topics_of(task: Task) -> dict[str, str]:
    """The topic of each type of message that a take of this task may hold."""
    topics = {JOINT_STATE: task.topics.joint_states, STRING: LABEL_TOPIC}
    if raw := task.topics.image:
        topics |= {IMAGE: raw, COMPRESSED_IMAGE: f"{raw}/compressed"}
    if task.topics.camera_info:
        topics[CAMERA_INFO] = task.topics.camera_info
    return {msgtype: absolute(topic) for msgtype, topic in topics.items()}


def read_take(bag: str | Path, task: Task) -> Take:
    """The take in a ROS 1 or ROS 2 bag, with the words of its label topic if it has one."""
    path = Path(bag)
    with naming(path):
        recording = read_recording(files_of(path), task)
        return recording.take(path.stem, parse_label(recording.label, task), task)


def read_recording(files: Sequence[Path], task: Task, picture: bool = True) -> Recording:
    """The task's messages in the files of one bag."""
    topics = topics_of(task)
    if not picture:
        topics = {kind: topic for kind, topic in topics.items() if kind not in PICTURES}
    with open_storage(files) as storage:
        _check_joint_states(storage, topics)
        counts = {kind: storage.counts.get((topic, kind), 0) for kind, topic in topics.items()}
        # Lone messages come along in one pass. Of a video, only the beginning is read.
        whole = [
            (topics[kind], kind) for kind in topics if kind == JOINT_STATE or counts[kind] == 1
        ]
        found: dict[str, list[Message]] = defaultdict(list)
        for message in storage.messages(*whole):
            found[message.type].append(message)
        joint_states = found[JOINT_STATE]

        def at_start(kind: str) -> Message | None:
            if not counts.get(kind):
                return None
            return _latest(found[kind] or storage.messages((topics[kind], kind)), joint_states[0])

        shown = at_start(IMAGE) or at_start(COMPRESSED_IMAGE)
        if IMAGE in topics and shown is None:
            read_motion(joint_states, task)  # Another robot's joints are the better clue.
            raise _no_topic(storage, topics, "image", *PICTURES)
        label = at_start(STRING)
        text = unpack(label).data if label else ""
        return Recording(joint_states, shown, at_start(CAMERA_INFO), text)


def write_bag(folder: Path, recording: Recording, task: Task) -> None:
    """Write a new rosbag2 bag, in the version that every ROS 2 since Humble opens."""
    topics, start = topics_of(task), recording.joint_states[0].received
    scene = [recording.picture, recording.camera_info, pack(STRING, start, data=recording.label)]
    messages = [m._replace(received=start) for m in scene if m and m.type in topics]
    writer = rosbag2.Writer(folder, version=8, storage_plugin=rosbag2.StoragePlugin.MCAP)
    writer.set_compression(rosbag2.CompressionMode.STORAGE, rosbag2.CompressionFormat.ZSTD)
    with writer:
        connections = {
            msgtype: writer.add_connection(topics[msgtype], msgtype, **definition(msgtype))
            for msgtype in [*(message.type for message in messages), JOINT_STATE]
        }
        for msgtype, received, data in [*messages, *recording.joint_states]:
            writer.write(connections[msgtype], received, data)


@contextmanager
def naming(bag: str | Path) -> Iterator[None]:
    """Put a bag's name before whatever is found wrong with it."""
    try:
        yield
    except DabError as error:
        raise DataError(f"{bag}: {error}") from error


def _latest(messages: Iterable[Message], start: Message) -> Message | None:
    """The last message up to `start`, else the first after it. No later one is read."""
    latest = None
    for message in messages:
        if message.received > start.received:
            return latest or message
        latest = message
    return latest


def _check_joint_states(storage: Storage, topics: dict[str, str]) -> None:
    """By the index alone, so that a huge bag is refused at once."""
    if not storage.counts:
        raise DataError("It holds no messages. Record it again.")
    key = topics[JOINT_STATE], JOINT_STATE
    if not (count := storage.counts.get(key)):
        raise _no_topic(storage, topics, "joint_states", JOINT_STATE)
    if count > MAX_JOINT_STATES:
        raise DataError(
            f"It holds {count:,} joint states, and a take at most {MAX_JOINT_STATES:,}. "
            "Cut it into one bag for each demonstration."
        )
    if storage.end - storage.start > MAX_DURATION * 10**9:
        limit = next(storage.messages(key)).received + MAX_DURATION * 10**9
        if next(storage.messages(key, since=limit + 1), None):
            check_duration((storage.end - storage.start) / 1e9)


def _no_topic(storage: Storage, topics: dict[str, str], key: str, *msgtypes: str) -> DataError:
    alike = sorted(topic for topic, msgtype in storage.counts if msgtype in msgtypes)
    kind = msgtypes[0].rpartition("/")[2]
    if alike:
        found = f"It has them on: {', '.join(alike)}. Correct `topics.{key}` in the task file."
    else:
        others = ", ".join(sorted({topic for topic, _ in storage.counts}))
        found = f"It has only: {others}. Record that topic too, or use another task file."
    return DataError(f"It has no {kind} messages on {topics[msgtypes[0]]}. {found}")
