"""A scripted teacher: it sees the table, feels the contact, and moves a tracked hand untidily."""

import math
from collections.abc import Callable, Iterator

import numpy as np
import pinocchio as pin

from dab_lfd.arrays import Array
from dab_lfd.control.compliance import STIFFNESS
from dab_lfd.errors import TaskError
from dab_lfd.robot.arm import Arm
from dab_lfd.sim.lab import Lab
from dab_lfd.sim.layout import SPONGE_RADIUS
from dab_lfd.sim.world import Contact
from dab_lfd.task import Task

RATE = 100.0
"""Hand poses a second."""
HEADSET = pin.SE3(pin.exp3(np.array([0, 0, 2.0])), np.array([0.4, -1.2, 0.3])).homogeneous
"""(4, 4), in the tracker's frame. It stands somewhere in the room, and faces somewhere."""
ATTEMPTS = 5
"""Like a person, the teacher starts again after a take that went wrong."""

_CORRECTION = 6.0  # 1/s: how quickly the teacher mends a force that feels wrong.
_NEAR = 0.02  # m
_UP = np.array([0.0, 0.0, 1.0])


def words_to_teach(lab: Lab, task: Task) -> list[str]:
    """The task's words, all of which the lab must give a meaning."""
    if unknown := [word for word in task.group_of if word not in lab.factor_of]:
        raise TaskError(
            f"The simulated teacher does not know {', '.join(unknown)}. Give each word to one of "
            "the `factors` of a lab file, and give that file with --lab."
        )
    return list(task.group_of)


def draw_intent(lab: Lab, word: str, rng: np.random.Generator) -> dict[str, float]:
    """The five factors of a dab: `word` fixes one end of one, and the rest are anywhere."""
    clear = lab.landmark.size / np.sqrt(2) + SPONGE_RADIUS + 0.008
    for _ in range(1000):
        intent = {name: rng.uniform(*f.range_of(word)) for name, f in lab.factors.items()}
        if np.hypot(intent["sideways"], intent["forward"]) > clear:
            return intent
    raise TaskError("The lab's landmark covers every place to dab. Widen the factors' ranges.")


def went_well(
    lab: Lab, word: str, intent: dict[str, float], measured: dict[str, float], struck: bool
) -> bool:
    """Whether the sponge struck nothing, landed where it was meant to, and obeyed the word."""
    miss = math.hypot(*(measured[name] - intent[name] for name in ("sideways", "forward")))
    return not struck and miss < _NEAR and lab.obeys(word, measured)


def gave_up(word: str) -> TaskError:
    """What to raise when every attempt has failed."""
    return TaskError(
        f'The simulated teacher failed {ATTEMPTS} times to dab "{word}". Check that the lab\'s '
        "table, landmark and forces are within the arm's reach and the task's limits."
    )


class Demonstrator:
    """One take. Iterating gives the hand's (4, 4) pose in the tracker's frame, at `RATE`."""

    def __init__(
        self,
        lab: Lab,
        arm: Arm,
        tool: Array,
        landmark: Array,
        intent: dict[str, float],
        sense: Callable[[], Contact],
        rng: np.random.Generator,
    ) -> None:
        """The `tool` (4, 4) and the `landmark` (3,) are in the base frame."""
        self._lab, self._intent, self._sense, self._rng = lab, intent, sense, rng
        self._home = arm.pose(np.array([lab.home[name] for name in arm.task.joints]))
        self._spot = landmark + np.array([intent["forward"], intent["sideways"], 0])
        self._grip = tool[:3, :3].copy()
        # Where the hand means the tool to be: a place, then a rotation vector from `_grip`.
        self._aim = np.concatenate([tool[:3, 3], np.zeros(3)])
        self._pace = lab.pace * rng.uniform(0.8, 1.25)

    def __iter__(self) -> Iterator[Array]:
        rng = self._rng
        # A slow sway, which is smaller up and down, and a physiological tremor; Hz and m.
        frequency = np.concatenate([rng.uniform(0.2, 0.9, (2, 3)), rng.uniform(7, 12, (2, 3))])
        size = np.repeat([[1e-3, 1e-3, 1e-4], [3e-4, 3e-4, 3e-4]], 2, axis=0)
        size *= rng.uniform(0.5, 1.5)
        pose = np.eye(4)
        for tick, _ in enumerate(self._dab()):
            shake = (size * np.sin(2 * np.pi * tick / RATE * frequency)).sum(axis=0)
            pose[:3, 3], pose[:3, :3] = self._aim[:3] + shake, pin.exp3(self._aim[3:]) @ self._grip
            yield HEADSET @ pose

    def _dab(self) -> Iterator[None]:
        rng = self._rng
        above = np.array([*self._spot[:2], self._lab.clear_height + rng.uniform(0.025, 0.06)])
        yield from self._pause(0.2, 0.7)
        yield from self._move(above, self._levelled(), bow=0.03)
        if rng.random() < 0.4:
            yield from self._pause(0.1, 0.5)
        yield from self._move(self._spot + _UP * rng.uniform(0.004, 0.009), self._aim[3:])
        yield from self._land()
        yield from self._press()
        yield from self._move(above + rng.normal(0, 0.003, 3), self._aim[3:])
        rest = self._home[:3, 3] + rng.uniform(-0.04, 0.04, 3)
        yield from self._move(rest, self._levelled(), bow=0.03)
        yield from self._pause(0.4, 0.8)

    def _levelled(self) -> Array:
        """The turn that holds the sponge about level."""
        askew = pin.exp3(self._rng.normal(0, [0.03, 0.03, 0.12]))
        return pin.log3(askew @ self._home[:3, :3] @ self._grip.T)

    def _pause(self, shortest: float, longest: float) -> Iterator[None]:
        yield from [None] * round(RATE * self._rng.uniform(shortest, longest))

    def _move(self, place: Array, turn: Array, bow: float = 0.0) -> Iterator[None]:
        """A minimum-jerk reach that bows upwards and aside by about `bow` m."""
        rng, start = self._rng, self._aim
        way = np.concatenate([place, turn]) - start
        ticks = round(RATE * (0.4 + 3 * np.linalg.norm(way[:3])) / self._pace)
        t = np.linspace(0, 1, ticks)[:, None] ** rng.uniform(0.85, 1.15)
        share = t**3 * (10 - 15 * t + 6 * t**2)
        bulge = bow * np.array([*rng.normal(0, 0.7, 2), rng.uniform(0, 1.5), 0, 0, 0])
        for self._aim in start + share * way + 4 * share * (1 - share) * bulge:
            yield
        for _ in range(round(2 * RATE)):  # The arm lags behind a quick hand.
            if math.dist(self._sense().place, place) < _NEAR:
                return
            yield

    def _land(self) -> Iterator[None]:
        speed = self._rng.uniform(0.012, 0.02)
        while self._sense().force <= 0 and self._aim[2] > self._spot[2] - 0.03:
            self._aim[2] -= speed / RATE
            yield

    def _press(self) -> Iterator[None]:
        """Push the hand on by what the springs will take, and mend the rest by feel."""
        rng, rise, hold = self._rng, self._intent["rise"], self._intent["hold"]
        top, leave = min(0.25 * rise, 0.4 * hold), rise + hold + rng.uniform(0.2, 0.4)
        times = [0, rise * rng.uniform(0.35, 0.6), rise, rise + top, rise + hold - 0.1, leave]
        shares = np.interp(np.arange(0, leave, 1 / RATE), times, [0.1, 0.5, 0.9, 1, 1, 0])
        give, height = 1 / STIFFNESS + 1 / self._lab.contact_stiffness, self._aim[2]
        for wanted in self._intent["force"] * shares:
            height -= (wanted - self._sense().force) * give * _CORRECTION / RATE
            self._aim[2] = height - wanted * give
            yield
