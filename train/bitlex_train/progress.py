"""How long work tells its caller where it stands."""

from collections.abc import Callable

Progress = Callable[[str, float], None]  # the stage's name, and the share of it done, 0 to 1


def silent(stage: str, done: float) -> None:
    """The progress of a caller that does not want to know."""
