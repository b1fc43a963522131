"""The controller and a simulated robot in one loop, with a network's flaws between them."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from dab_lfd.arrays import Array
from dab_lfd.control.compliance import Compliance
from dab_lfd.control.free_arm import resting_torque
from dab_lfd.control.hybrid import Command
from dab_lfd.control.plan import Sample
from dab_lfd.control.supervisor import Outcome, Supervisor
from dab_lfd.robot.arm import Arm
from dab_lfd.robot.press import Press
from dab_lfd.sim.world import World

_SERVO = 60.0  # rad/s: a stock position controller is stiff.


@dataclass(frozen=True)
class Link:
    """What lies between the robot and the controller."""

    latency: float = 0.005
    """s from a reading to its torque, in whole periods."""
    jitter: float = 0.0
    """s: the standard deviation of the stamps' errors."""
    speeds: bool = True
    """Whether the joint states have velocities."""
    sensor: bool = False
    """Whether a wrist sensor measures the force."""


@dataclass(frozen=True, eq=False)
class Run:
    """The truth about one execution."""

    time: Array
    """(T,) s."""
    force: Array
    """(T,) N."""
    place: Array
    """(T, 3) m."""
    outcome: Outcome
    press: Press | None
    """What the sample asked for."""


class Rig:
    """Other outputs than torque drive stand-ins for the robot's own controllers."""

    def __init__(self, world: World, link: Link = Link()) -> None:
        self.world, self.link = world, link
        self.supervisor = Supervisor(Arm(world.task).at(world.arm.posture))
        self._in_flight: deque[Command | None] = deque([None] * round(link.latency / world.period))
        self._rng = np.random.default_rng(0)
        self._stamp = world.time - world.period
        self._cartesian = Compliance(world.arm, world.state().position, world.period)
        self.step()

    def step(self) -> None:
        """One joint state, and one period of physics."""
        world, link = self.world, self.link
        joints = world.state()
        stamp = max(world.time + link.jitter * self._rng.normal(), self._stamp + 1e-5)
        speed = joints.velocity if link.speeds else None
        feedback = self.supervisor.feedback
        state = feedback.read(stamp - self._stamp, joints.position, speed, joints.effort)
        self._stamp = stamp
        sensed = state.pose[:3, :3] @ world.sensed_force() if link.sensor else None
        self._in_flight.append(self.supervisor.step(state, sensed))
        command = self._in_flight.popleft()
        world.step(self._torque(command, joints.position, joints.velocity) if command else None)

    def run(self, sample: Sample) -> Run:
        """Execute a sample to its end. Raises a `SafetyError` if it is refused."""
        self.supervisor.start(sample)
        return self.finish()

    def finish(self) -> Run:
        """Step until the running dab has ended."""
        rows, dab = [], self.supervisor.dab
        while self.supervisor.outcome is None:
            self.step()
            contact = self.world.contact()
            rows.append((self.world.time, contact.force, *contact.place.tolist()))
        log = np.array(rows)
        press = dab.plan.press if dab else None
        return Run(log[:, 0] - log[0, 0], log[:, 1], log[:, 2:], self.supervisor.outcome, press)

    def _torque(self, command: Command, q: Array, speed: Array) -> Array:
        arm, control = self.world.arm, self.world.task.control
        if control.output == "torque":
            return command.torque
        if control.output == "pose":
            return self._cartesian.torque(q, speed, command.target(arm, offset=True))
        pull = _SERVO**2 * (command.position - q) - 1.5 * _SERVO * speed
        return arm.mass(q) @ pull + resting_torque(arm, q)
