"""Train, and serve the action /train: ros2 launch dab_lfd train.launch.py demos:=demos"""

from dab_lfd.nodes import stack
from dab_lfd.nodes.launching import argument, describe, flag


def generate_launch_description():
    return describe(
        lambda given: stack.train(given.path("demos"), given.path("model"), given.flag("at_start")),
        argument("demos", "demos", "The data set to learn from."),
        argument("model", "model", "The model file to write."),
        flag("at_start", True, "Train once without waiting for a goal."),
    )
