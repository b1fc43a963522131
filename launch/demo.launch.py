"""A simulated PR2 that has learned to dab: ros2 launch dab_lfd demo.launch.py"""

from launch.actions import ExecuteProcess, LogInfo, OpaqueFunction, Shutdown

from dab_lfd.nodes import stack
from dab_lfd.nodes.launching import RVIZ, Arguments, argument, describe

CALL = """ros2 service call /generate_dab dab_lfd/srv/GenerateDab \
'{spec: "soft, left", execute: true}'"""


def learn(context):
    """Make the model if it is missing. The generator takes it up when it appears."""
    into = Arguments(context).path("into")
    demos, model = str(into / "demos"), str(into / "model")
    ready = LogInfo(msg=f"From a shell that has joined, try: {CALL}")
    if (into / "model").exists():
        return [ready]
    return [
        LogInfo(msg="Simulating 200 takes and training on them, which takes a minute or two."),
        step(
            ["simulate", "--into", demos, "--demos", "200"],
            then=step(["train", demos, "--out", model], then=ready),
        ),
    ]


def step(arguments, then):
    return ExecuteProcess(
        cmd=["dab-lfd", *arguments],
        output="screen",
        on_exit=lambda event, context: then if event.returncode == 0 else Shutdown(),
    )


def generate_launch_description():
    description = describe(
        lambda given: stack.generate(given.path("into") / "model", sim=True),
        argument("into", "out/demo", "Where the takes and the model are, or are to be made."),
        RVIZ,
    )
    description.add_action(OpaqueFunction(function=learn))
    return description
