"""From joint states, however a robot publishes them, to the motion of the task's joints."""

from collections.abc import Sequence

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.demos.joint_states import Batch, read_batches
from dab_lfd.demos.messages import Message
from dab_lfd.errors import DataError
from dab_lfd.robot.trajectory import Trajectory
from dab_lfd.task import Task

MAX_DURATION = 600
"""s."""
MAX_JOINT_STATES = 1_000_000

_CLOCK_JUMP = 10**9
"""ns. Neither a queue nor a network reorders or hastens a message by so much."""
_COARSE_TICK = 10**8
"""ns."""


def read_motion(messages: Sequence[Message], task: Task) -> tuple[Trajectory, dict[str, float]]:
    """The task's joints over time, and where all the other joints stood at first.

    `messages` are JointStates in the order of their arrival. If several publishers share the
    task's joints, the others are interpolated to the stamps of the fastest.
    """
    batches = read_batches(messages)
    stamp, position, effort = _tabulate(batches, len(messages), task)
    reported = np.isfinite(position)
    ours = reported.any(axis=1)
    received = np.array([message.received for message in messages])[ours]
    position, effort, reported = position[ours], effort[ours], reported[ours]
    fastest = reported[:, reported.sum(axis=0).argmax()]

    clock = _choose_clock(stamp[ours], received, fastest)
    seconds = (clock - clock[fastest].min()) / 1e9
    time = np.unique(seconds[fastest])
    if len(time) < 2:
        raise DataError("The joint states cover only one instant. Record a whole motion.")
    check_duration(time[-1])

    position = _resample(time, seconds, position, unwrap=True)
    if task.effort == "none":
        effort = np.zeros_like(position)
    else:
        _check_efforts(effort, reported, task)
        effort = _resample(time, seconds, effort) * (task.torque_constants or 1.0)
    return Trajectory(time, position, effort), _posture(batches, task)


def check_duration(seconds: float) -> None:
    """Refuse what is too long for a take."""
    if seconds > MAX_DURATION:
        raise DataError(
            f"It lasts {seconds:.0f} s, and a take at most {MAX_DURATION} s. "
            "Cut it into one bag for each demonstration."
        )


def _tabulate(batches: list[Batch], count: int, task: Task) -> tuple[Array, Array, Array]:
    """Stamps (count,), positions and efforts (count, joints); NaN where a message gives none."""
    stamp = np.zeros(count, np.int64)
    position, effort = np.full((2, count, len(task.joints)), np.nan)
    for batch in batches:
        ours = [i for i, name in enumerate(task.joints) if name in batch.names]
        theirs = [batch.names.index(task.joints[i]) for i in ours]
        stamp[batch.index] = batch.stamp
        position[batch.index[:, None], ours] = batch.position[:, theirs]
        effort[batch.index[:, None], ours] = batch.effort[:, theirs]
    if missing := _joints(~np.isfinite(position).any(axis=0), task):
        names = dict.fromkeys(name for batch in batches for name in batch.names)
        raise DataError(
            f"{task.topics.joint_states} gives no position for {missing}. "
            f"It names: {', '.join(names) or 'no joint'}. Correct `joints` in the task file."
        )
    return stamp, position, effort


def _choose_clock(stamp: Array, received: Array, fastest: Array) -> Array:
    """The stamps, unless they are unset, stuck or jumping: then the times of arrival; ns."""
    ticks = np.diff(np.unique(stamp[fastest]))
    runs = len(ticks) > 0 and (2 * len(ticks) >= fastest.sum() or np.median(ticks) <= _COARSE_TICK)
    steps = np.diff(stamp)
    jumps = (steps < -_CLOCK_JUMP) | (steps > np.diff(received) + _CLOCK_JUMP)
    return stamp if runs and not jumps.any() else received


def _resample(time: Array, seconds: Array, values: Array, unwrap: bool = False) -> Array:
    """`values` (N, joints) at `time`. They may come unsorted, repeated, and with NaN for none."""
    order = np.argsort(seconds, kind="stable")
    seconds, columns = seconds[order], []
    for column in values[order].T:
        known = np.isfinite(column)
        column = column[known]
        if unwrap and np.ptp(column) > np.pi:
            column = np.unwrap(column)
        columns.append(np.interp(time, seconds[known], column))
    return np.stack(columns, axis=1)


def _check_efforts(effort: Array, reported: Array, task: Task) -> None:
    if missing := _joints(np.isfinite(effort).sum(axis=0) < 0.9 * reported.sum(axis=0), task):
        raise DataError(
            f"The effort on {task.topics.joint_states} is empty or NaN for {missing}. "
            "Make the driver report it, or put `effort: none` in the task file."
        )


def _posture(batches: list[Batch], task: Task) -> dict[str, float]:
    posture: dict[str, float] = {}
    for batch in batches:
        for name, position in zip(batch.names, batch.position[0].tolist(), strict=True):
            if name not in task.joints and np.isfinite(position):
                posture.setdefault(name, position)
    return posture


def _joints(chosen: Array, task: Task) -> str:
    return ", ".join(task.joints[i] for i in np.flatnonzero(chosen))
