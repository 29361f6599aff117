"""A command to run, and what came of it. Both are data, so that one job can run it and another can replay it."""

from collections.abc import Callable
from dataclasses import dataclass

from bot.core.snapshot import Snapshot


@dataclass(frozen=True)
class Order:
    command: str
    folder: str
    timeout: float
    snapshot: Snapshot
    protect: tuple[str, ...] = ()
    """Patterns whose files in `snapshot` are the base's, not the candidate's."""
    rerun: bool = False
    """Whether this asks for a second opinion, for which the first outcome must not be reused."""


@dataclass(frozen=True)
class Outcome:
    exit_code: int | None
    """None if it ran out of time."""
    stdout: str = ""
    stderr: str = ""


Runner = Callable[[Order], Outcome | None]
"""A function that runs an order. It returns None if the measurement isn't back yet."""
