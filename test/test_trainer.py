"""The training action's other endings. Its success is part of test_teaching.py."""

from action_msgs.msg import GoalStatus
from rclpy.action import ActionClient
from ros_helpers import probing, running
from sketches import TASK, Studio

from dab_lfd.action import Train
from dab_lfd.demos.dataset import DataSet
from dab_lfd.nodes import stack


def test_a_failed_a_second_and_a_cancelled_goal_each_say_why_and_write_nothing(tmp_path):
    demos, model = DataSet.create(tmp_path / "demos", TASK), tmp_path / "model"
    trainer = stack.train(demos.path, model, at_start=False).programs
    with running(*trainer), probing() as probe:
        client, feedback = ActionClient(probe, Train, "/train"), []
        probe.until(client.server_is_ready)

        def send(**goal):
            return probe.result(client.send_goal_async(Train.Goal(**goal), feedback.append))

        def ending(goal):
            response = probe.result(goal.get_result_async())
            assert not response.result.success
            return response.status, response.result.message

        status, message = ending(send())
        assert status == GoalStatus.STATUS_ABORTED and "too few" in message

        for take in Studio().takes(30):
            demos.add(take)
        slow = send(preset="paper")
        probe.until(lambda: feedback and feedback[-1].feedback.share > 0)
        assert "busy" in ending(send())[1]
        slow.cancel_goal_async()
        assert ending(slow)[0] == GoalStatus.STATUS_CANCELED
    assert not model.exists()
