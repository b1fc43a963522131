"""A take as one vector of fixed length, its form: where, how hard, how long, and in what shape."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.demos.take import Take
from dab_lfd.learning.alignment import BORDERS, PHASES, Alignment
from dab_lfd.learning.setting import Setting
from dab_lfd.robot.arm import Arm
from dab_lfd.robot.press import SHORTEST_PHASE
from dab_lfd.robot.signals import interpolate, smooth

# The variance that each part of the form gets in all, which is its say in the free axes.
_IMPORTANCE = {"place": 2, "height": 1, "log_force": 1, "log_durations": PHASES, "lever": 1}
_IMPORTANCE |= {"position": 10, "effort": 1}

# A rise is stated from 10% to 90% of the force, and a hold as the time above 90%. Unlike the
# corners of the fitted trapezoid, those do not depend on how gently a teacher's ramps begin.
_TOE = 0.196  # the share of a smooth ramp that lies below 10%, and again above 90%
_AS_STATED = np.eye(PHASES)
_AS_STATED[1, :3] = _AS_STATED[3, 2:] = _TOE, 1 - 2 * _TOE, _TOE
_FROM_STATED = np.linalg.inv(_AS_STATED)


@dataclass(frozen=True, eq=False)
class Form:
    """The layout of that vector, and the way from a take to it."""

    setting: Setting
    alignment: Alignment

    @cached_property
    def dtype(self) -> np.dtype:
        """The named parts. With no URDF, a place is the joints' positions instead of the tool's."""
        joints, knots = len(self.setting.task.joints), len(self.alignment.knots)
        place = 2 if self.setting.arm else joints
        shapes = {
            "landmark": (place,),  # m; zero if there is none
            "place": (place,),  # m from the landmark, at the key knot
            "height": (),  # m, at the key knot
            "log_force": (),  # N
            "log_durations": (PHASES,),  # s
            "lever": (joints,),  # each joint's effort for a unit of force
            "position": (knots, joints),  # rad
            "effort": (knots, joints),  # N·m beyond the residue and the press
        }
        return np.dtype([(name, float, shape) for name, shape in shapes.items()])

    def zeros(self, n: int) -> Array:
        """(n, size) blank forms."""
        return np.zeros((n, self.dtype.itemsize // 8))

    def parts(self, forms: Array) -> Array:
        """A view of `forms` (..., size) by name; writing to it changes them."""
        return forms.view(self.dtype)[..., 0]

    def of(self, take: Take, *, whole: bool = False) -> Array | None:
        """A take's form, (size,), with no landmark yet. None if it should press and does not.

        If `whole`, a press that the recording begins or ends in does not count.
        """
        motion, arm = take.motion, self.setting.arm
        load = self.setting.load(take) if self.setting.presses else None
        if load and (load.press is None or (whole and load.press.outlasts(motion.duration))):
            return None
        start, durations = self.alignment.durations(motion, load.press if load else None)
        events = start + np.cumsum([0, *durations])
        time = np.interp(self.alignment.knots, BORDERS, events)

        form = self.zeros(1)[0]
        parts, effort = self.parts(form), motion.effort
        if load and load.press:
            effort = effort - np.outer(load.press.at(motion.time) + load.tare, load.lever)
            parts["log_force"], parts["lever"] = np.log(load.press.force), load.lever
        position = interpolate(time, motion.time, motion.position)
        parts["position"] = position
        self.set_durations(form, durations)
        parts["effort"] = interpolate(time, motion.time, smooth(effort, 1.0))
        if arm is None:
            parts["place"] = position[self.alignment.key]
            return form
        arm = arm.at(take.scene.posture)
        *parts["place"], parts["height"] = arm.pose(position[self.alignment.key])[:3, 3]
        parts["effort"] -= self.residue(arm, position)
        return form

    def durations(self, forms: Array) -> Array:
        """(..., 5) s between the borders of the phases."""
        stated = np.exp(self.parts(forms)["log_durations"])
        if not self.setting.presses:
            return stated
        return np.maximum(stated @ _FROM_STATED, SHORTEST_PHASE)

    def set_durations(self, forms: Array, durations: Array) -> None:
        """The inverse of `durations`."""
        stated = durations @ _AS_STATED if self.setting.presses else durations
        self.parts(forms)["log_durations"] = np.log(stated)

    def relate(self, forms: Array, landmarks: Array) -> None:
        """Give `forms` (..., size) their `landmarks` (..., place), and count places from there."""
        self.parts(forms)["landmark"] = landmarks
        self.parts(forms)["place"] -= landmarks

    def scales(self, forms: Array) -> Array:
        """(size,): the units that give each part of `forms` (takes, size) its importance."""
        scales = self.zeros(1)[0]
        parts, variances = self.parts(scales), self.parts(forms.var(axis=0))
        for name, importance in _IMPORTANCE.items():
            parts[name] = np.sqrt(variances[name].sum() / importance)
        parts["log_durations"] = np.sqrt(variances["log_durations"])
        # A landmark that hardly moved must not have its jitter magnified.
        parts["landmark"] = parts["place"]
        return np.maximum(scales, 1e-6)

    @cached_property
    def sparse(self) -> Array:
        """The knots at which kinematics are worked out; in between, they are interpolated."""
        count = len(self.alignment.knots)
        # The arm hardly moves while it presses.
        moving = (np.abs(self.alignment.knots - PHASES / 2) >= 1.5) | (not self.setting.presses)
        every_sixth = np.flatnonzero(moving & (np.arange(count) % 6 == 0))
        return np.unique([*every_sixth, self.alignment.key, count - 1])

    @cached_property
    def fill(self) -> Array:
        """(K, sparse knots): interpolates from the sparse knots to all."""
        knots = self.alignment.knots
        return interpolate(knots, knots[self.sparse], np.eye(len(self.sparse)))

    def residue(self, arm: Arm, position: Array) -> Array:
        """The efforts, N·m, that the still arm shows at `position` (..., K, joints)."""
        if self.setting.efforts is None:
            return np.zeros_like(position)
        return self.fill @ self.setting.efforts.residue(arm, position[..., self.sparse, :])
