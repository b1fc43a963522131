"""Between samples and the messages that carry them."""

import json
from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from dab_lfd.control.plan import Sample
from dab_lfd.errors import SafetyError
from dab_lfd.nodes.stamps import seconds_of
from dab_lfd.robot.efforts import EffortModel
from dab_lfd.robot.trajectory import Trajectory
from dab_lfd.srv import StartDab

START, STOP, EXECUTION = "start_dab", "stop_dab", "dab_execution"
"""The controller's two services, and its topic."""


def to_message(
    trajectory: Trajectory, joints: Sequence[str], used: JointTrajectory | None = None
) -> JointTrajectory:
    """With positions in rad and efforts in N·m.

    Making points costs more than drawing a sample, so those of a `used` message are written over.
    """
    count, points = len(trajectory.time), used.points if used else []
    points = points[:count] + [JointTrajectoryPoint() for _ in range(count - len(points))]
    seconds, nanoseconds = np.divmod(np.rint(trajectory.time * 1e9).astype(np.int64), 10**9)
    columns = seconds, nanoseconds, trajectory.position, trajectory.effort
    for point, *row in zip(points, *(column.tolist() for column in columns), strict=True):
        time = point.time_from_start
        time.sec, time.nanosec, point.positions, point.effort = row
    return JointTrajectory(joint_names=list(joints), points=points)


def from_message(message: JointTrajectory, joints: Sequence[str]) -> Trajectory:
    """The trajectory in the order of `joints`. If no point has efforts, they are zero."""
    names, points = list(message.joint_names), message.points
    if sorted(names) != sorted(joints):
        raise SafetyError(
            f"Refused: the trajectory names the joints {', '.join(names) or '(none)'}, but the "
            f"controller's task has {', '.join(joints)}. Start the controller with the same model."
        )
    sizes = {(len(point.positions), len(point.effort)) for point in points}
    if sizes not in ({(len(names), len(names))}, {(len(names), 0)}):
        raise SafetyError(
            "Refused: the trajectory needs points, each with a position and an effort for every "
            "joint. Ask for another sample."
        )
    order = [names.index(joint) for joint in joints]
    time = [seconds_of(point.time_from_start) for point in points]
    position = np.array([point.positions for point in points])
    effort = np.array([point.effort or np.zeros(len(names)) for point in points])
    return Trajectory(np.array(time), position[:, order], effort[:, order])


def to_request(sample_id: str, sample: Sample, joints: Sequence[str]) -> StartDab.Request:
    """All but the deadline."""
    efforts = sample.efforts
    return StartDab.Request(
        id=sample_id,
        trajectory=to_message(sample.trajectory, joints),
        presses=bool(sample.presses),
        free_efforts=json.dumps(asdict(efforts), default=np.ndarray.tolist) if efforts else "",
        posture_names=list(sample.posture),
        posture_positions=[float(position) for position in sample.posture.values()],
    )


def from_request(request: StartDab.Request, joints: Sequence[str]) -> Sample:
    """Raises a `SafetyError` if the request is malformed."""
    trajectory = from_message(request.trajectory, joints)
    try:
        posture = dict(zip(request.posture_names, request.posture_positions, strict=True))
        efforts = None
        if request.free_efforts:
            if list(request.trajectory.joint_names) != list(joints):
                raise ValueError("free_efforts are not in the order of the controller's joints")
            efforts = _read_efforts(request.free_efforts, len(joints))
    except (ValueError, TypeError) as error:
        raise SafetyError(
            f"Refused: the request is malformed ({error}). Start the generator and the "
            "controller with the same model."
        ) from error
    return Sample(trajectory, request.presses, efforts, posture)


def _read_efforts(text: str, joints: int) -> EffortModel:
    fields = {name: np.array(value, float) for name, value in dict(json.loads(text)).items()}
    for name, value in fields.items():
        if value.shape[:1] != (joints,) or not np.isfinite(value).all():
            raise ValueError(f"free_efforts needs a finite {name} for each joint")
    return EffortModel(**fields)
