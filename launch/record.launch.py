"""Record takes: ros2 launch dab_lfd record.launch.py into:=demos"""

from dab_lfd.nodes import stack
from dab_lfd.nodes.choices import Teacher
from dab_lfd.nodes.launching import LAB, RVIZ, SIM, argument, describe


def generate_launch_description():
    return describe(
        lambda given: stack.record(
            given.path("into"),
            given.text("task"),
            given.flag("sim"),
            Teacher(given.text("teacher")),
            given.text("lab"),
        ),
        argument("into", "demos", "The data set to make or to add to."),
        argument("task", "", "A task file or a shipped task's name. Empty: the data set's own."),
        argument("teacher", "auto", Teacher.__doc__, Teacher),
        SIM,
        LAB,
        RVIZ,
    )
