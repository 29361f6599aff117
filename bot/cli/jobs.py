"""The jobs that run the repository's code. They hold no token that can write."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.adapters.git import LocalRepository
from bot.adapters.runner import LocalRunner
from bot.adapters.saved_files import SavedFiles
from bot.cli import workflow
from bot.cli.output import show
from bot.cli.rounds import origin
from bot.cli.sampling import sample_in_workspace, sample_until
from bot.core.doc import Pre
from bot.core.errors import IdyllError
from bot.core.process import Order, Outcome, Runner
from bot.core.protect import restore_protected
from bot.core.snapshot import Snapshot
from bot.sync.measurements import trimmed_outcome
from bot.sync.orders import JOB_SECONDS, JobOutcomes, MeasureOrder, OrderedCommand
from bot.sync.samples import OrderedSamples, as_outcome
from bot.verify.sampling import Samples

LOCAL_ACTIONS = "/.github/actions"
"""The later steps of the job are loaded from here, so a candidate's copy must not take its place."""


def prepare() -> None:
    """Check out the files that an order is about, so that the repository's set-up steps see them."""
    order = workflow.order(MeasureOrder)
    repository = origin(workflow.workspace())
    sides = [side for command in order.commands if command.samples for side in command.samples.sides]
    repository.fetch(commits=[*order.commits, *(side.commits[0] for side in sides)])
    lay_out(repository, order.commits, order.protect)


def lay_out(repository: LocalRepository, commits: Sequence[str], protect: Sequence[str]) -> None:
    """Check out the base, or its merge with a candidate in which the protected files stay the base's."""
    base, *heads = commits
    start = _files_of(repository, commits)
    files = restore_protected(repository.snapshot(base), start, protect)
    files = restore_protected(repository.snapshot(repository.resolve("HEAD") or base), files, [LOCAL_ACTIONS])
    changes = start.changes_to(files)
    sha = base
    if heads or changes:
        sha = repository.commit(commits, changes, "Measure", datetime.now(UTC))
    repository.run("checkout", "--quiet", "--force", "--detach", sha)


def _files_of(repository: LocalRepository, commits: Sequence[str]) -> Snapshot:
    """Return the files of one commit, or of a base with a head merged into it."""
    if len(commits) == 1:
        return repository.snapshot(commits[0])
    merged = repository.merge(*commits)
    if not merged:
        raise IdyllError("The candidate conflicts with the base, so there is nothing to measure.")
    return merged


def measure() -> None:
    """Run one order's commands, and leave their outcomes for the `publish` job. That orders any others again."""
    order = workflow.order(MeasureOrder)
    deadline = time.monotonic() + JOB_SECONDS
    outcomes: JobOutcomes = dict.fromkeys(command.key for command in order.commands)
    root = workflow.workspace()
    here = Snapshot(directory=str(root))
    with LocalRunner(root, disposable=True) as runner:
        if order.setup:  # An empty command has the set-up run now, so that what it makes is saved.
            runner(Order(":", order.folder, order.timeout, here, setup=order.setup))
        for command in _in_turn(order.commands, root, deadline):
            in_workspace = Order(command.command, command.folder, command.timeout, here, setup=order.setup)
            if command.samples:
                outcomes[command.key] = as_outcome(_take_samples(command.samples, in_workspace, runner, deadline))
                continue
            outcome = runner(in_workspace)
            outcomes[command.key] = trimmed_outcome(outcome)
            _show_outcome(command, outcome)
    workflow.leave_result(f"measure-{order.key}.json", outcomes)


def _take_samples(ordered: OrderedSamples, in_workspace: Order, runner: Runner, deadline: float) -> Samples:
    """Sample one side in the workspace. Two sides each get a copy, so that neither has an advantage."""
    if len(ordered.sides) == 1:
        return sample_in_workspace(deadline, runner, ordered.plan, in_workspace)
    repository = origin(workflow.workspace())
    orders = []
    for side in ordered.sides:
        base = repository.snapshot(side.commits[0])
        files = restore_protected(base, _files_of(repository, side.commits), side.protect)
        orders.append(replace(in_workspace, snapshot=files, protect=side.protect))
    return sample_until(deadline, runner, ordered.plan, orders)


def _in_turn(commands: Sequence[OrderedCommand], root: Path, deadline: float) -> Iterator[OrderedCommand]:
    """Yield each command once the workspace is as the first one found it.

    A job that GitHub cuts off uploads nothing, so a later command is left out if it might run past the deadline.
    """
    if len(commands) < 2:
        yield from commands
        return
    with TemporaryDirectory(prefix="idyll-", ignore_cleanup_errors=True) as store:
        saved = SavedFiles(root, Path(store))
        yield commands[0]
        for command in commands[1:]:
            if time.monotonic() + command.timeout > deadline:
                show([Pre(f"$ {command.command}"), "It is left to the next run, as this job may lack the time."])
                continue
            try:
                saved.restore()
            except OSError as error:
                show([f"The other commands are left to the next run, as the files can't be put back: {error}."])
                return
            yield command


def _show_outcome(command: OrderedCommand, outcome: Outcome) -> None:
    if outcome.exit_code is None:
        ending = "It ran out of time."
    else:
        ending = f"It exited with {outcome.exit_code}."
    show([Pre(f"$ {command.command}"), Pre(outcome.stdout), Pre(outcome.stderr), ending])
