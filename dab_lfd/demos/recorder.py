"""Recording takes into a data set, with no take ever lost. A node feeds it the messages."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from dab_lfd.demos.card import fingerprint
from dab_lfd.demos.dataset import DROPPED, JOURNAL, DataSet
from dab_lfd.demos.disk import writing
from dab_lfd.demos.health import Health
from dab_lfd.demos.journal import Journal, read_journal
from dab_lfd.demos.messages import STRING, Message, pack, unpack
from dab_lfd.demos.motion import MAX_DURATION, MAX_JOINT_STATES
from dab_lfd.demos.pictures import decode
from dab_lfd.demos.recording import Recording
from dab_lfd.demos.stream import JointStream, check_efforts
from dab_lfd.errors import DabError, DataError
from dab_lfd.spec import parse_label
from dab_lfd.task import Task

Look = Callable[[], tuple[Message | None, Message | None]]
"""The latest picture and CameraInfo. Raises a DabError that names a topic that is silent."""


class _NotStored(DataError):
    """The disk refused a take."""


@dataclass(eq=False)
class _Running:
    """A take that is not yet in the data set."""

    began: int
    """ns."""
    label: str
    picture: Message | None
    camera_info: Message | None
    joint_states: list[Message]
    journal: Journal
    journalled: int = 0
    stopped: bool = False
    """It is over, but the disk had no room for it."""
    fault: str = ""
    """Why it is no whole take."""

    @property
    def recording(self) -> Recording:
        return Recording(self.joint_states, self.picture, self.camera_info, self.label)


class Recorder:
    """Each command returns a sentence for the teacher, or raises a DabError that says why not."""

    def __init__(self, into: Path, task: Task | None, simulated: bool = False) -> None:
        self._lock = _claim(into)
        self.dataset = DataSet.create(into, task)
        if ("simulated" in self.dataset.origin) != simulated:
            self.dataset = DataSet.create(into, task, {"simulated": {}} if simulated else {})
        self.task = self.dataset.task
        self.label = ""
        self.counts = self._count()
        self._stream = JointStream(self.task)
        self._take: _Running | None = None
        self._kept: list[str] = []
        self._discarded: list[str] = []

    @property
    def recording(self) -> bool:
        """Whether a take has started and is not yet stored."""
        return self._take is not None

    @property
    def suggestion(self) -> str:
        """The word that has the fewest takes."""
        return min(self.counts, key=self.counts.__getitem__)

    def recover(self) -> str:
        """Set aside what a recorder that died left of its take. Call this first."""
        path, news = self.dataset.path / JOURNAL, ""
        if path.exists():
            recording = read_journal(path)
            stored = {card.fingerprint for card in self.dataset.cards().values()}
            if recording and fingerprint(recording) not in stored:
                news = f"The last recorder was cut off. {self._set_aside(recording, 'unfinished')}"
            path.unlink()
        return news

    def hear(self, joint_state: bytes) -> None:
        """Take a serialised JointState."""
        message = self._stream.hear(joint_state)
        if self._take and not self._take.stopped:
            self._take.joint_states.append(message)

    def check(self, look: Look) -> tuple[Message | None, Message | None]:
        """Raise unless a take could start now. Returns what `look` saw."""
        self._stream.check()
        picture, camera_info = look()
        if picture:
            decode(unpack(picture))
        return picture, camera_info

    def start(self, look: Look) -> str:
        """Begin a take with the scene as it is now."""
        if self._take:
            raise DataError("A take is running or is not yet stored. Stop or discard it first.")
        scene = self.check(look)
        now, journal = self._stream.now(), Journal(self.dataset.path / JOURNAL, self.task)
        journal.append([m._replace(received=now) for m in (*scene, self._label_message()) if m])
        self._take = _Running(now, self.label, *scene, self._stream.others(), journal)
        return f"Recording {self._quoted(self.label)}."

    def tick(self) -> None:
        """Call often: a crash costs what came since the last call. Raises if there is trouble."""
        if not (take := self._take) or take.stopped:
            return
        seconds = (self._stream.now() - take.began) / 1e9
        if seconds > MAX_DURATION - 1 or len(take.joint_states) > 0.99 * MAX_JOINT_STATES:
            take.fault = f"Nobody stopped the take for {seconds:.0f} s."
            self.stop()
        try:
            self._write_journal(take)
        except DataError as error:
            raise DataError(f"{error} The take goes on in memory.") from error

    def stop(self) -> str:
        """End the take and store it. On a full disk it is kept, and stopping can be retried."""
        take = self._take
        if take is None:
            raise DataError("No take is running. Start one first.")
        try:
            if not take.stopped:
                take.stopped = True
                self._stream.check()
            decoded = take.recording.take("", (), self.task)
            check_efforts(decoded.motion, self.task)
        except DabError as error:
            take.fault = take.fault or f"The take is not usable. {error}"
        if take.fault:
            raise DataError(f"{take.fault} {self._abandon(take, 'unfinished')}")
        name = self._finish(take, self.dataset.store)
        self._kept.append(name)
        health = Health.of(decoded, self.task)
        odd = f" Odd: {'; '.join(health.flags)}." if health.flags else ""
        return f"Stored {name} {self._quoted(take.label)}: {health}.{odd} {self.tally()}"

    def discard(self) -> str:
        """Set aside the running take, or else the last one."""
        if self._take:
            return self._abandon(self._take, "discarded")
        if not self._kept:
            raise DataError("This recorder has no take to discard. Use `dab-lfd drop` for others.")
        return f"Dropped {self._shift(self._kept, self.dataset.drop, self._discarded)}."

    def restore(self) -> str:
        """Bring back the take that was set aside last."""
        if not self._discarded:
            raise DataError(
                "This recorder has set no take aside. Use `dab-lfd restore` for others."
            )
        return f"Restored {self._shift(self._discarded, self.dataset.restore, self._kept)}."

    def set_word(self, word: str, last_take: bool = False) -> str:
        """Label the running take and those after it, or else relabel the last one."""
        label = ", ".join(parse_label(word, self.task))
        if last_take:
            if not self._kept:
                raise DataError("This recorder has stored no take. Use `dab-lfd relabel`.")
            self.dataset.relabel(self._kept[-1], label)
            self.counts = self._count()
            return f"{self._kept[-1]} is now stored {self._quoted(label)}."
        self.label = label
        if self._take and not self._take.stopped:
            self._take.label = label
            with suppress(DataError):  # The label is safe in memory.
                self._take.journal.append([self._label_message()])
        return f"Takes are now stored {self._quoted(label)}."

    def close(self) -> str:
        """Store a take that was stopped, set aside one that was not, and let others record."""
        try:
            if self._take and self._take.stopped:
                return self.stop()
            return self._abandon(self._take, "unfinished") if self._take else ""
        except _NotStored as error:
            raise DataError(
                f"{error.__cause__} What reached the disk of the last take is in {JOURNAL}, "
                "and the next recorder will set it aside."
            ) from error
        finally:
            self._lock.release()

    def tally(self) -> str:
        """How many takes each word has, and which to show next."""
        counts = ", ".join(f"{word} {count}" for word, count in self.counts.items())
        return f'So far: {counts}. Try "{self.suggestion}" next.'

    def _abandon(self, take: _Running, reason: str) -> str:
        take.stopped, take.fault = True, take.fault or f"The take was {reason}."
        return self._finish(take, lambda recording: self._set_aside(recording, reason))

    def _set_aside(self, recording: Recording, reason: str) -> str:
        if len(recording.joint_states) < 2:
            return "There was nothing to keep."
        self._discarded.append(self.dataset.store(recording, reason, shelf=DROPPED))
        return f"The take is set aside as {self._discarded[-1]}, which can be restored."

    def _finish(self, take: _Running, store: Callable[[Recording], str]) -> str:
        # Only a complete journal is known for the stored take, should we die before removing it.
        with suppress(DataError):
            self._write_journal(take)
        try:
            result = store(take.recording)
        except DataError as error:
            raise _NotStored(f"{error} The take waits in memory: then stop it again.") from error
        take.journal.close()
        (self.dataset.path / JOURNAL).unlink(missing_ok=True)
        self._take, self.counts = None, self._count()
        return result

    def _write_journal(self, take: _Running) -> None:
        done, take.journalled = take.journalled, len(take.joint_states)
        take.journal.append(take.joint_states[done:])

    def _shift(self, source: list[str], move: Callable[[str], None], target: list[str]) -> str:
        name = source.pop()
        move(name)
        target.append(name)
        self.counts = self._count()
        return name

    def _label_message(self) -> Message:
        return pack(STRING, self._stream.now(), data=self.label)

    def _count(self) -> dict[str, int]:
        cards = self.dataset.cards(dropped=False).values()
        said = Counter(word for card in cards for word in card.words)
        return {word: said[word] for word in self.task.group_of}

    @staticmethod
    def _quoted(label: str) -> str:
        return f'as "{label}"' if label else "with no word"


def _claim(folder: Path) -> FileLock:
    """The system frees this lock when its holder dies."""
    lock = FileLock(folder / ".recorder.lock", timeout=0)
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout as error:
            raise DataError(
                f"Another recorder is recording into {folder}. End it, or name another folder."
            ) from error
    return lock
