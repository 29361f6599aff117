"""Packs commands into `measure` jobs, and reads what those jobs bring back."""

import posixpath
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import msgspec

from bot.core.idyll import Run
from bot.core.process import Outcome
from bot.core.text import digest, one_line
from bot.sync.samples import OrderedSamples

MAX_ORDERS = 60
JOB_SECONDS = 45 * 60
"""How long a job's commands may take. The rest of its 60 minutes is left for the workflow's own set-up steps."""

JobOutcomes = dict[str, Outcome | None]
"""A job's file: each of its commands by key, with None for one that it didn't get to."""


@dataclass(frozen=True)
class OrderedCommand:
    key: str
    """The name of its outcome in the ledger."""
    folder: str
    command: str
    timeout: float
    samples: OrderedSamples | None = None
    """Set if it is to be run again and again, to tell a change from noise."""


@dataclass(frozen=True)
class MeasureOrder:
    """One element of the `measure` job's matrix: a tree, and the commands to run on it."""

    key: str
    name: str
    commits: tuple[str, ...]
    protect: tuple[str, ...] = ()
    setup: str = ""
    commands: tuple[OrderedCommand, ...] = ()
    folder: str = "."
    """The folder that holds those of all its commands. `setup` runs there."""
    command: str = ""
    """All its commands, one a line. Like `timeout`, which is their sum, it is for a workflow's own steps to read."""
    timeout: float = 0


@dataclass(frozen=True)
class WantedCommand:
    """A command, and the tree that it must run on."""

    command: OrderedCommand
    commits: tuple[str, ...]
    protect: tuple[str, ...]
    tree: str
    """A digest of the files, with the protected ones put back."""
    setup: str

    @property
    def workspace(self) -> tuple[str, ...]:
        """What commands must have in common to share a job. The patterns that they protect may differ."""
        if self.setup:
            return self.tree, self.setup, self.command.folder
        return (self.tree,)


def pack_orders(wanted: Iterable[WantedCommand]) -> list[MeasureOrder]:
    """Return the jobs that run these commands, the base's first."""
    by_workspace: dict[tuple[str, ...], list[WantedCommand]] = {}
    for command in sorted(wanted, key=lambda command: len(command.commits)):
        by_workspace.setdefault(command.workspace, []).append(command)
    orders = []
    for group in by_workspace.values():
        orders += [_order(group[0], batch) for batch in _batches(member.command for member in group)]
    return orders[:MAX_ORDERS]


def read_outcomes(files: Mapping[str, bytes]) -> dict[str, Outcome]:
    """Return the outcomes in the jobs' files, by each command's key.

    Each job ran the repository's code first, so skip a file that is malformed, or speaks for another job's commands.
    """
    outcomes: dict[str, Outcome] = {}
    for key, data in files.items():
        with suppress(msgspec.DecodeError, RecursionError, UnicodeError):
            reported = msgspec.json.decode(data, type=JobOutcomes)
            if job_key(reported) == key:
                outcomes |= {command: outcome for command, outcome in reported.items() if outcome}
    return outcomes


def job_key(command_keys: Iterable[str]) -> str:
    """Name a job after its commands. A workflow lets a job upload only the file of that name."""
    return digest(*sorted(command_keys))


def _batches(commands: Iterable[OrderedCommand]) -> Iterator[list[OrderedCommand]]:
    """Split commands into lists that should each fit in a job. The longest time limit goes first, while it fits."""
    batch: list[OrderedCommand] = []
    for command in sorted(commands, key=lambda command: -command.timeout):
        if batch and sum(map(_expected_seconds, [*batch, command])) > JOB_SECONDS:
            yield batch
            batch = []
        batch.append(command)
    yield batch


def _expected_seconds(command: OrderedCommand) -> float:
    """Take a raised time limit at its word. Other commands seldom come near theirs.

    If they all do, a job leaves some for later. A third is what the runs that the bot may start in a row can make up.
    """
    if command.timeout > Run.timeout:
        return command.timeout
    return command.timeout / 3


def _order(first: WantedCommand, commands: Sequence[OrderedCommand]) -> MeasureOrder:
    name = one_line(commands[0].command, 60)
    if len(commands) > 1:
        name = f"{name} and {len(commands) - 1} more"
    return MeasureOrder(
        key=job_key(command.key for command in commands),
        name=name,
        commits=first.commits,
        protect=first.protect,
        setup=first.setup,
        commands=tuple(commands),
        folder=posixpath.commonpath([command.folder for command in commands]) or ".",
        command="\n".join(command.command for command in commands),
        timeout=sum(command.timeout for command in commands),
    )
