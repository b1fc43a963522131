"""Errors that a user can cause. Each message names the cause and the remedy."""


class DabError(Exception):
    """The base of every error that a user can cause."""


class TaskError(DabError):
    """A task file or its URDF is missing or wrong."""


class SpecError(DabError):
    """A spec or a label cannot be understood, or the model cannot obey it."""


class DataError(DabError):
    """A bag, a data set or a table cannot be read, written or learned from."""


class ModelError(DabError):
    """A model is missing, damaged, or from a newer release."""


class SceneError(DabError):
    """The picture or the robot's posture is missing, or unlike anything demonstrated."""


class SafetyError(DabError):
    """A motion would break a limit, or was stopped."""


class SetupError(DabError):
    """Something that a feature needs is not installed or not running."""
