"""Generate and execute dabs: ros2 launch dab_lfd generate.launch.py model:=model"""

from dab_lfd.nodes import stack
from dab_lfd.nodes.choices import Part
from dab_lfd.nodes.launching import LAB, RVIZ, SIM, argument, describe


def generate_launch_description():
    return describe(
        lambda given: stack.generate(
            given.path("model"),
            given.flag("sim"),
            Part(given.text("part")),
            given.text("task"),
            given.text("preference"),
            given.text("lab"),
        ),
        argument("model", "model", "A model file. When it changes, the new one is taken up."),
        argument("part", "all", Part.__doc__, Part),
        argument("task", "", "The controller's task. Empty: the model's own."),
        argument("preference", "", "A preference model that routes dabs. Empty: none."),
        SIM,
        LAB,
        RVIZ,
    )
