"""The joint states of the last moments, which tell whether a take can start."""

import time
from collections import deque
from itertools import takewhile

import numpy as np

from dab_lfd.demos.health import STILL
from dab_lfd.demos.joint_states import read_batches
from dab_lfd.demos.messages import JOINT_STATE, Message
from dab_lfd.demos.motion import read_motion
from dab_lfd.errors import DataError
from dab_lfd.robot.trajectory import Trajectory
from dab_lfd.task import Task

_FRESH = 10**9
"""ns."""
_KEPT = 5000


class JointStream:
    """Times of arrival are the wall clock's, but never jump when that is set."""

    def __init__(self, task: Task) -> None:
        self._task = task
        self._recent: deque[Message] = deque(maxlen=_KEPT)
        self._epoch = time.time_ns() - time.monotonic_ns()

    def now(self) -> int:
        """ns."""
        return self._epoch + time.monotonic_ns()

    def hear(self, data: bytes) -> Message:
        """Note a serialised JointState."""
        self._recent.append(Message(JOINT_STATE, self.now(), data))
        return self._recent[-1]

    def check(self) -> None:
        """Raise unless the last second's joint states would make a usable take."""
        topic, since = self._task.topics.joint_states, self.now() - _FRESH
        fresh = list(takewhile(lambda m: m.received > since, reversed(self._recent)))[::-1]
        if len(fresh) < 2:
            raise DataError(
                f"No joint states are coming on {topic}. "
                "Start the robot's driver, or correct `topics.joint_states` in the task file."
            )
        check_efforts(read_motion(fresh, self._task)[0], self._task)

    def others(self) -> list[Message]:
        """The last word of each other publisher, such as a head's, which may speak rarely."""
        recent, ours = list(self._recent), set(self._task.joints)
        last = [batch.index[-1] for batch in read_batches(recent) if ours.isdisjoint(batch.names)]
        now = self.now()
        return [recent[index]._replace(received=now) for index in sorted(last, reverse=True)]


def check_efforts(motion: Trajectory, task: Task) -> None:
    """An arm at rest may need no effort at all, but one that moves does."""
    moves = np.ptp(motion.position, axis=0).max() > STILL
    if task.effort != "none" and moves and not motion.effort.any():
        raise DataError(
            f"The effort on {task.topics.joint_states} stays zero while the arm moves. "
            "Make the driver report it, or put `effort: none` in the task file."
        )
