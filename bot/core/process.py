"""A command to run, and what came of it. Both are data, so that one job can run it and another can replay it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from bot.core.snapshot import Snapshot

SETUP_SECONDS = 20 * 60
MISSING_FILE = re.compile(
    r"No such file|No module named|ImportError|NotFoundError|Cannot find |ENOENT|: (?:\w+ )?not found"
)
"""How programs say that a file isn't there, as in `No module named 'app._version'` or `rg: command not found`."""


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
    setup: str = ""
    """The base's `setup:` setting. It runs in `folder`, once in each copy, before the first command."""
    setup_timeout: float = SETUP_SECONDS
    reads: tuple[str, ...] = ()
    """The only files in `snapshot` that the outcome depends on, where that is known."""


class Fault(StrEnum):
    """Why an outcome says nothing about the files that were to be measured. The values are stored."""

    SETUP = "setup"
    """The set-up failed. The outcome is the set-up's, and the command didn't run."""
    READS_CHECKOUT = "reads_checkout"
    """The command reached from its copy into the working tree."""
    NEEDS_CHECKOUT = "needs_checkout"
    """The command fails in a copy for want of a file that only the working tree has."""


@dataclass(frozen=True)
class Outcome:
    exit_code: int | None
    """None if it ran out of time."""
    stdout: str = ""
    stderr: str = ""
    fault: Fault | None = None


Runner = Callable[[Order], Outcome | None]
"""A function that runs an order. It returns None if the measurement isn't back yet."""
