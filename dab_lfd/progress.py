"""How long work tells its caller where it stands."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Called with the stage's name and its finished share, 0 to 1. It may raise, to cancel."""


def silent(stage: str, share: float) -> None:
    """Report to nobody."""
