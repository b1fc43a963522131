"""Takes drawn by formula, with no physics and no renderer.

They share nothing with the simulator: ramps are straight, efforts have a fixed offset, and the
picture is flat shapes. What the model learns here, it has not learned from our simulator's ways.
"""

from dataclasses import dataclass, field

import cv2
import numpy as np

from dab_lfd.demos.take import Take
from dab_lfd.robot.arm import Arm
from dab_lfd.robot.camera import Intrinsics
from dab_lfd.robot.scene import Scene
from dab_lfd.robot.trajectory import Trajectory
from dab_lfd.task import Task

TASK = Task.load()
ARM = Arm(TASK)
INTRINSICS = Intrinsics(480, 270, 265.0, 265.0, 239.5, 134.5)
DOWN = np.array([-1.016, -0.037, -1.4, -1.445, -1.555, -1.745, 0.434])
TABLE, OFFSET = 0.7, np.array([0.1, 1.2, -0.3, -0.8, 0.0, 0.1, 0.0])
# Each group's range, from its first word's end to its second's.
RANGES = {
    "sideways": (0.12, -0.12),
    "forward": (-0.1, 0.1),
    "force": (3.0, 14.0),
    "hold": (0.3, 2.0),
    "rise": (1.2, 0.2),
}
RED, BLUE, GREEN, ORANGE = (200, 30, 25), (40, 80, 200), (40, 160, 60), (240, 140, 30)


@dataclass
class Studio:
    colour: tuple = RED
    others: tuple = ()
    background: np.ndarray = field(default_factory=lambda: np.full((270, 480, 3), 150, np.uint8))
    facing: float = 0.0
    """rad by which the teacher's "behind" is turned from the robot's."""

    def picture(self, rng, landmark, posture=None, light=None):
        camera = Scene(None, INTRINSICS, posture or {}).camera(ARM)
        image = self.background.copy()
        things = [(rng.uniform([0.35, -0.55], [0.8, 0.1]), colour) for colour in self.others]
        for place, colour in [*things, *([] if landmark is None else [(landmark, self.colour)])]:
            corners = place + 0.025 * np.array([[-1, -1], [-1, 1], [1, 1], [1, -1]])
            pixels = camera.project(np.column_stack([corners, [TABLE + 0.02] * 4]))
            cv2.fillPoly(image, [np.round(16 * pixels).astype(np.int32)], colour, cv2.LINE_AA, 4)
        light = rng.uniform(0.7, 1.1) * rng.uniform(0.93, 1.07, 3) if light is None else light
        return np.clip(image * light + rng.normal(0, 2, image.shape), 0, 255).astype(np.uint8)

    def takes(self, count, seed=0):
        rng, words = np.random.default_rng(seed), list(TASK.group_of)
        return [self.take(rng, f"take{i}", words[i % len(words)]) for i in range(count)]

    def take(self, rng, name, word):
        while True:
            factors = {
                group: np.interp(rng.uniform(*_shares(group, word)), [0, 1], ends)
                for group, ends in RANGES.items()
            }
            if max(abs(factors["forward"]), abs(factors["sideways"])) > 0.055:
                break
        landmark, factors = somewhere(rng), turned(factors, self.facing)
        scene = Scene(self.picture(rng, landmark), INTRINSICS, dict(ARM.posture))
        return Take(name, _motion(rng, landmark, factors), scene, (word,))


def somewhere(rng):
    return rng.uniform([0.48, -0.32], [0.6, -0.16])


def turned(factors, angle):
    place = complex(factors["forward"], factors["sideways"]) * np.exp(1j * angle)
    return factors | {"forward": place.real, "sideways": place.imag}


def measure(motion, landmark, arm=ARM):
    """The five factors and the lowest height, by thresholds."""
    path = arm.path(motion.position)
    lowest = path[:, 2].argmin()
    lever = -arm.jacobian(motion.position[lowest])[2]
    force = (
        (motion.effort - OFFSET) @ lever / (lever @ lever) * (path[:, 2] < path[lowest, 2] + 0.01)
    )
    level = np.median(force[force > 0.8 * force.max()])
    above = {share: motion.time[force > share * level] for share in (0.2, 0.8)}
    rise = (above[0.8][0] - above[0.2][0]) / 0.6
    return {
        "forward": path[lowest, 0] - landmark[0],
        "sideways": path[lowest, 1] - landmark[1],
        "force": level,
        "hold": np.ptp(above[0.8]) - 0.2 * rise - 0.06,
        "rise": rise,
        "height": path[lowest, 2],
    }


def obeys(word, factors):
    group = TASK.group_of[word]
    first, second = RANGES[group]
    return TASK.groups[group][int((factors[group] - first) / (second - first) > 0.5)] == word


def _shares(group, word):
    words = TASK.groups[group]
    return [(0, 0.39), (0.61, 1)][words.index(word)] if word in words else (0, 1)


def _motion(rng, landmark, factors):
    spot = np.append(landmark, TABLE) + np.array([factors["forward"], factors["sideways"], 0])
    start, end = rng.uniform([0.45, -0.45, 0.82], [0.55, -0.3, 0.88], (2, 3))
    waits = rng.uniform([0.1, 1.0, 0.5], [1.0, 1.8, 0.9])
    lasting = [0, *waits, factors["rise"], factors["hold"], 0.3, 0.6, rng.uniform(1, 1.5), 0.5]
    above, sunk = spot + np.array([0, 0, 0.08]), spot - np.array([0, 0, factors["force"] / 3000])
    stops = [reaching(p) for p in (start, above, spot, sunk, end)]
    stops = np.array(stops)[[0, 0, 1, 2, 3, 3, 2, 1, 4, 4]]
    moments = np.cumsum(lasting)
    time = np.arange(0, moments[-1], 0.01)
    position = np.column_stack([np.interp(time, moments, joint) for joint in stops.T])
    position = cv2.GaussianBlur(position, (1, 21), 4, borderType=cv2.BORDER_REPLICATE)
    force = factors["force"] * np.interp(time, moments[3:7], [0, 1, 1, 0])
    effort = (
        OFFSET - np.outer(force, ARM.jacobian(stops[4])[2]) + rng.normal(0, 0.1, position.shape)
    )
    return Trajectory(time, position, effort)


def reaching(point):
    q = DOWN.copy()
    for _ in range(8):
        q += np.linalg.pinv(ARM.jacobian(q)) @ [*(point - ARM.path(q)), 0, 0, 0]
    return q
