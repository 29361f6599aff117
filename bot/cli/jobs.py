"""The jobs that run the repository's code. They hold no token that can write."""

from collections.abc import Sequence
from datetime import UTC, datetime

from bot.adapters.git import LocalRepository
from bot.adapters.runner import LocalRunner
from bot.cli import workflow
from bot.cli.output import show
from bot.cli.rounds import origin
from bot.core.doc import Pre
from bot.core.errors import IdyllError
from bot.core.process import Order
from bot.core.protect import restore_protected
from bot.core.snapshot import Snapshot
from bot.sync.measurements import MeasureOrder, trimmed_outcome

LOCAL_ACTIONS = "/.github/actions"
"""The later steps of the job are loaded from here, so a candidate's copy must not take its place."""


def prepare() -> None:
    """Check out the files that an order is about, so that the repository's set-up steps see them."""
    order = workflow.order(MeasureOrder)
    repository = origin(workflow.workspace())
    repository.fetch(commits=order.commits)
    lay_out(repository, order.commits, order.protect)


def lay_out(repository: LocalRepository, commits: Sequence[str], protect: Sequence[str]) -> None:
    """Check out the base, or its merge with a candidate in which the protected files stay the base's."""
    base, *heads = commits
    if heads:
        start = repository.merge(base, heads[0])
    else:
        start = repository.snapshot(base)
    if not start:
        raise IdyllError("The candidate conflicts with the base, so there is nothing to measure.")
    files = restore_protected(repository.snapshot(base), start, protect)
    files = restore_protected(repository.snapshot(repository.resolve("HEAD") or base), files, [LOCAL_ACTIONS])
    changes = start.changes_to(files)
    sha = base
    if heads or changes:
        sha = repository.commit(commits, changes, "Measure", datetime.now(UTC))
    repository.run("checkout", "--quiet", "--force", "--detach", sha)


def measure() -> None:
    """Run one order's command, and leave its outcome for the `publish` job."""
    order = workflow.order(MeasureOrder)
    here = Snapshot(directory=str(workflow.workspace()))
    with LocalRunner(workflow.workspace(), disposable=True) as runner:
        outcome = runner(Order(order.command, order.folder, order.timeout, here, setup=order.setup))
    workflow.leave_result(f"measure-{order.key}.json", trimmed_outcome(outcome))
    if outcome.exit_code is None:
        ending = "It ran out of time."
    else:
        ending = f"It exited with {outcome.exit_code}."
    show([Pre(f"$ {order.command}"), Pre(outcome.stdout), Pre(outcome.stderr), ending])
