"""What a user chooses about a stack. Light to import, for the command line's help."""

from enum import StrEnum

from dab_lfd.files import CONFIG

PARAMETERS = CONFIG / "parameters.yaml"


class Teacher(StrEnum):
    """Who moves the arm while it is recorded. auto: the keyboard if simulated, else a Vive."""

    auto = "auto"
    vive = "vive"
    external = "external"
    """Another driver publishes the Vive's topics."""
    hand = "hand"
    """Someone guides the arm itself, so nothing commands it."""
    keyboard = "keyboard"
    script = "script"


class Part(StrEnum):
    """What one of several machines runs."""

    all = "all"
    generator = "generator"
    controller = "controller"
