"""The entry point. Commands import what they need when they run, so that --help is quick."""

import sys

import typer

from dab_lfd.cli import data, demo, evaluate, model, preference, ros, simulate
from dab_lfd.errors import DabError

_REMEDIES = {
    "mujoco": 'Install the sim extra: pip install "dab_lfd[sim]".',
    "rclpy": "Source ROS 2 and a workspace with dab_lfd, or run `make setup` in a clone.",
}

app = typer.Typer(
    help="Show an arm a forceful task, say a word about each take, then ask for any combination.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for commands in (demo, simulate, data, model, evaluate, ros):
    app.add_typer(commands.app)
app.add_typer(preference.app, name="preference")


def main() -> None:
    """Run a command. An error that a user caused is one message, with no traceback."""
    try:
        app(prog_name="dab-lfd")
    except DabError as error:
        sys.exit(f"Error: {error}")
    except ModuleNotFoundError as error:
        if error.name not in _REMEDIES:
            raise
        sys.exit(f"Error: This command needs {error.name}. {_REMEDIES[error.name]}")
