"""The controller node and the dispatcher over real ROS, against a robot that this test steps."""

import signal
import time
from contextlib import contextmanager, suppress
from types import SimpleNamespace

import numpy as np
import pytest
from action_msgs.msg import GoalStatus
from builtin_interfaces.msg import Time
from geometry_msgs.msg import PoseStamped, WrenchStamped
from rclpy.action import ActionClient
from ros_helpers import DEADLINE, probing, running
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray
from std_srvs.srv import Trigger
from trajectory_msgs.msg import JointTrajectory
from workbench import workbench

from dab_lfd.action import ExecuteDab
from dab_lfd.control.hybrid import Command
from dab_lfd.errors import DabError, SafetyError, SetupError
from dab_lfd.msg import Execution
from dab_lfd.nodes.dispatcher import ACTION, Dispatcher
from dab_lfd.nodes.output import Output
from dab_lfd.nodes.poses import pose_matrix
from dab_lfd.nodes.processes import Program
from dab_lfd.nodes.runner import LATCHED
from dab_lfd.nodes.trajectories import EXECUTION, START, STOP, from_request, to_request
from dab_lfd.nodes.wrench import WrenchInput
from dab_lfd.robot.arm import Arm
from dab_lfd.robot.scene import Scene
from dab_lfd.srv import StartDab


class Robot:
    """Reports its joints backwards and without velocities, and waits for each answer."""

    def __init__(self, probe):
        self.probe, self.bench = probe, workbench()
        self.world = self.bench.rig().world
        topics = self.bench.task.topics
        self.commands = probe.listen(Float64MultiArray, topics.command)
        self.reports = probe.listen(Execution, EXECUTION, LATCHED)
        self.forces = []
        self._publisher = probe.create_publisher(JointState, topics.joint_states, 10)
        self._answered = False

    def until(self, condition):
        end = time.monotonic() + 3 * DEADLINE
        while not condition():
            assert time.monotonic() < end
            self.step()

    def step(self):
        state, heard = self.world.state(), len(self.commands)
        message = JointState(name=self.bench.task.joints[::-1], position=state.position[::-1])
        seconds, nanoseconds = divmod(round(1e9 * (1 + self.world.time)), 10**9)
        message.header.stamp = Time(sec=seconds, nanosec=nanoseconds)
        self._publisher.publish(message)
        with suppress(TimeoutError):
            self.probe.until(lambda: len(self.commands) > heard, 1.0 if self._answered else 0.01)
        self._answered = len(self.commands) > heard
        self.world.step(np.array(self.commands[-1].data) if self._answered else None)
        self.forces.append(self.world.contact().force)

    def result(self, future):
        self.until(future.done)
        return future.result()

    def start(self, deadline=10**10 // 5):
        request = to_request("sample", self.bench.samples["hard"], self.bench.task.joints)
        request.deadline = Time(sec=deadline)
        client = self.probe.create_client(StartDab, START)
        self.until(client.service_is_ready)
        return self.result(client.call_async(request))

    def get_going(self):
        """Discovery takes a moment, during which a dab is refused."""
        self.until(lambda: self.start().success)

    def until_phase(self, *phases):
        self.reports.clear()
        self.until(lambda: self.reports and self.reports[-1].phase in phases)
        return self.reports[-1]


@contextmanager
def controlled(**parameters):
    with running(Program("controller", parameters)) as nodes, probing() as probe:
        yield Robot(probe), nodes.running["controller"]


@contextmanager
def dispatching(probe):
    """A dispatcher, and the id of a sample that it has been offered."""
    bench = workbench()
    sample, dispatcher = bench.samples["hard"], Dispatcher(probe)
    skill = SimpleNamespace(task=bench.task, presses=True, efforts=sample.efforts, scene=Scene())
    try:
        yield dispatcher, dispatcher.offer(skill, [sample.trajectory], Scene())[0]
    finally:
        dispatcher.close()


def test_a_shown_sample_runs_by_its_id_and_every_way_of_ending_it_is_safe():
    with controlled(simulated=True) as (robot, process), dispatching(robot.probe) as (_, shown):
        client, feedback = ActionClient(robot.probe, ExecuteDab, ACTION), []

        def send(sample_id):
            goal = ExecuteDab.Goal(id=sample_id)
            return robot.result(client.send_goal_async(goal, lambda m: feedback.append(m.feedback)))

        def result(goal):
            return robot.result(goal.get_result_async())

        robot.until(client.server_is_ready)
        assert "past its deadline" in robot.start(deadline=1).message
        assert 'no sample "other"' in result(send("other")).result.message
        assert not robot.commands, "the controller moved the arm unasked"

        robot.get_going()
        assert "a dab is running" in robot.start().message
        stop = robot.probe.create_client(Trigger, STOP)
        robot.until(stop.service_is_ready)
        stop.call_async(Trigger.Request())
        assert "stop was asked for" in robot.until_phase("stopped").message

        done = result(send(shown))
        assert (done.status, done.result.success) == (GoalStatus.STATUS_SUCCEEDED, True)
        assert done.result.reached.force == pytest.approx(max(robot.forces), abs=1.5)
        assert done.result.reached.place.x == pytest.approx(
            robot.bench.taught["hard"]["forward"], abs=0.005
        )
        assert 0 <= feedback[0].progress < feedback[-1].progress <= 1

        goal = send(shown)
        robot.until_phase("approach", "reach")
        goal.cancel_goal_async()
        assert result(goal).status == GoalStatus.STATUS_CANCELED

        robot.get_going()
        robot.until(lambda: robot.forces[-1] > 8)
        process.send_signal(signal.SIGINT)
        assert "shut down" in robot.until_phase("stopped").message
        assert robot.forces[-1] == 0
        robot.probe.until(lambda: not any(robot.commands[-1].data))
        assert process.wait(DEADLINE) == 0


def test_no_sample_awaits_a_late_controller_and_stale_joint_states_end_in_zero_torque():
    with probing() as probe, dispatching(probe) as (dispatcher, shown):
        with pytest.raises(SetupError, match="No controller is running"):
            dispatcher.execute(shown)
        with running(Program("controller")):
            robot = Robot(probe)
            assert not robot.start(deadline=1).success
            assert not robot.commands
            robot.get_going()
            robot.until(lambda: robot.commands)
            probe.until(lambda: robot.reports and robot.reports[-1].phase == "stopped")
            assert "went stale" in robot.reports[-1].message
            probe.until(lambda: not any(robot.commands[-1].data))


def test_joints_are_matched_by_name_and_a_malformed_request_is_refused():
    bench = workbench()
    joints, sample = bench.task.joints, bench.samples["soft"]
    request = to_request("", sample, joints)
    assert from_request(request, joints).efforts.friction == pytest.approx(sample.efforts.friction)
    with pytest.raises(SafetyError, match="names the joints"):
        from_request(request, (*joints[1:], "other"))
    for text in ("{", "[1]", "{}", request.free_efforts.replace("[", "[NaN, ", 1)):
        request.free_efforts = text
        with pytest.raises(SafetyError, match="malformed"):
            from_request(request, joints)
    request.free_efforts = ""
    backwards = from_request(request, joints[::-1]).trajectory
    assert backwards.position == pytest.approx(sample.trajectory.position[:, ::-1])
    request.trajectory.points[3].positions.pop()
    with pytest.raises(SafetyError, match="for every joint"):
        from_request(request, joints)


def sent(probe, task, kinds):
    """What the task's output publishes for a press of 8 N, on each of the topics in `kinds`."""
    arm, q = Arm(task), workbench().samples["soft"].trajectory.position[0]
    output, heard = Output(probe, arm), [probe.listen(*each) for each in kinds]
    probe.until(lambda: output.send(Command(0 * q, q, force=8.0), arm) or all(heard))
    return q, arm.pose(q), [messages[-1] for messages in heard]


def with_output(output, **topics):
    bench = workbench()
    control = bench.but("control", output=output).control
    return bench.but("topics", **topics).model_copy(update={"control": control})


def test_a_pose_output_gives_the_force_as_an_offset_or_as_a_wrench():
    with probing() as probe:
        _, pose, (target,) = sent(probe, with_output("pose", command="/a"), [(PoseStamped, "/a")])
        assert target.header.frame_id == "base_link"
        assert (pose - pose_matrix(target))[:3, 3] == pytest.approx([0, 0, 8 / 800])

        task = with_output("pose", command="/b", command_wrench="/c")
        _, pose, (target, wrench) = sent(probe, task, [(PoseStamped, "/b"), (WrenchStamped, "/c")])
        force = wrench.wrench.force
        assert pose_matrix(target) == pytest.approx(pose)
        assert pose[:3, :3] @ [force.x, force.y, force.z] == pytest.approx([0, 0, -8])


def test_a_position_output_is_one_that_a_stock_trajectory_controller_accepts():
    task = with_output("position", command="/d")
    with probing() as probe:
        q, _, (message,) = sent(probe, task, [(JointTrajectory, "/d")])
    (point,) = message.points
    assert (message.joint_names, message.header.stamp) == (list(task.joints), Time())
    assert list(point.positions) == q.tolist()
    assert not (point.effort or point.velocities or point.accelerations)
    assert point.time_from_start.nanosec > 0


def test_nothing_starts_unless_the_robot_listens_to_this_node_alone():
    with probing() as probe:
        output = Output(probe, Arm(with_output("torque", command="/e")))
        with pytest.raises(SafetyError, match="nothing takes Float64MultiArray on /e"):
            output.check()
        probe.create_publisher(Float64MultiArray, "/e", 1)
        probe.until(lambda: probe.count_publishers("/e") == 2)
        with pytest.raises(SafetyError, match="another node also commands /e"):
            output.check()


def test_a_wrench_is_turned_into_the_base_frame_or_refused():
    arm, q = Arm(workbench().task), workbench().samples["soft"].trajectory.position[0]

    def read():
        publisher.publish(message)
        try:
            return wrench.force(arm, q).round(6).tolist()
        except DabError as error:
            return str(error)

    with probing() as probe:
        wrench, message = WrenchInput(probe, "/f", DEADLINE), WrenchStamped()
        publisher = probe.create_publisher(WrenchStamped, "/f", 1)
        assert "No usable wrench" in read()
        message.header.frame_id, message.wrench.force.x = "sensor", 2.0
        probe.until(lambda: "unknown frame" in read())
        message.header.frame_id = "sponge_tip"
        probe.until(lambda: read() == (2 * arm.pose(q)[:3, 0]).round(6).tolist())
        message.wrench.force.y = float("nan")
        probe.until(lambda: "No usable wrench" in read())
