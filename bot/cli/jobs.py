"""The jobs that run the repository's code. They hold no token that can write."""

from collections.abc import Sequence
from datetime import UTC, datetime

from bot.adapters import shell
from bot.adapters.git import LocalRepository
from bot.cli import workflow
from bot.cli.output import show
from bot.cli.rounds import origin
from bot.core.doc import Pre
from bot.core.errors import IdyllError
from bot.core.process import Order
from bot.core.protect import protected
from bot.core.snapshot import Snapshot
from bot.sync.measurements import MeasureOrder, trimmed_outcome

LOCAL_ACTIONS = "/.github/actions"
"""The later steps of the job are loaded from here, so a candidate's copy must not take its place."""


def prepare() -> None:
    """Checks out the files that an order is about, so that the repository's set-up steps see them."""
    ticket, repository = workflow.order(MeasureOrder), origin(workflow.workspace())
    repository.fetch(commits=ticket.commits)
    lay_out(repository, ticket.commits, ticket.protect)


def lay_out(repository: LocalRepository, commits: Sequence[str], protect: Sequence[str]) -> None:
    base, *heads = commits
    start = repository.merge(base, heads[0]) if heads else repository.snapshot(base)
    if not start:
        raise IdyllError("The candidate conflicts with the base, so there is nothing to measure.")
    files = protected(repository.snapshot(base), start, protect)
    files = protected(repository.snapshot(repository.resolve("HEAD") or base), files, [LOCAL_ACTIONS])
    changes = start.changes_to(files)
    sha = repository.commit(commits, changes, "Measure", datetime.now(UTC)) if heads or changes else base
    repository.run("checkout", "--quiet", "--force", "--detach", sha)


def measure() -> None:
    ticket = workflow.order(MeasureOrder)
    here = Snapshot(directory=str(workflow.workspace()))
    outcome = shell.run(Order(ticket.command, ticket.folder, ticket.timeout, here))
    workflow.leave_result(f"measure-{ticket.key}.json", trimmed_outcome(outcome))
    ending = "It ran out of time." if outcome.exit_code is None else f"It exited with {outcome.exit_code}."
    show([Pre(f"$ {ticket.command}"), Pre(outcome.stdout), Pre(outcome.stderr), ending])
