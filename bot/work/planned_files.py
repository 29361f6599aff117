"""PLANS.md, INBOX.md and IDEAS.md as they will be once what is on its way has been merged.

Plans take effect while they wait in the standing pull request, and what is done is no work while its tick waits.
"""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.repository import Repository
from bot.core.snapshot import Snapshot, same_file
from bot.sync.branch_state import BranchState
from bot.sync.context import Context
from bot.sync.drafts import carried_drafts
from bot.sync.ledger import Ledger
from bot.threads.inbox import DONE, read_items, with_state
from bot.threads.plans import read_steps, with_tick
from bot.work.listed_tasks import task_id_of

TICKS_TABLE = "ticks"


@dataclass(frozen=True)
class Tick:
    """A row of the ledger's `ticks` table: a step or an item that is done, and not yet marked on the default branch."""

    path: str
    task: str
    """The id of its task."""
    day: date
    by: str
    """What settled it, as in "closing issue 3"."""
    trailer: str
    """By this line, a later round finds the commit that marks it."""

    def marked_in(self, snapshot: Snapshot) -> dict[str, bytes]:
        """Return the change that marks it as done. There is none if the list doesn't have it open."""
        if not self.path.endswith(paths.PLANS):
            for item in read_items(snapshot, self.path):
                if task_id_of(item) == self.task and item.state != DONE:
                    return {self.path: with_state(snapshot, item, DONE, self.day, self.by)}
            return {}
        changes: dict[str, bytes] = {}
        for step in read_steps(snapshot, self.path):
            if task_id_of(step) == self.task and not step.done:
                changes[self.path] = with_tick(snapshot.with_changes(changes), self.path, step)
        return changes


def planned_files(context: Context) -> Snapshot:
    """Return the default branch's files, with the lists that the standing pull request would leave."""
    verified = context.verified
    return with_ticks(_with_lists(verified.base, verified.base, verified.drafted), context.ledger)


def with_drafted_lists(files: Snapshot, base: str, state: BranchState, repository: Repository) -> Snapshot:
    """Return the files with the standing branch's lists, where the default branch hasn't been verified."""
    if not state.pending:
        return files
    return _with_lists(files, repository.snapshot(base), state.start.with_changes(carried_drafts(repository, state)))


def _with_lists(files: Snapshot, base: Snapshot, drafted: Snapshot) -> Snapshot:
    """Take each list that the drafts change, unless a person has edited it in `files`."""
    changes = {}
    for path in [path for path in drafted.files if path.endswith(paths.LISTS)]:
        committed = base.files.get(path)
        if not same_file(committed, drafted.files[path]) and same_file(committed, files.files.get(path)):
            changes[path] = drafted.files[path]
    if not changes:
        return files
    return files.with_changes(changes)


def with_ticks(files: Snapshot, ledger: Ledger) -> Snapshot:
    """Return the files with each step and item marked that is known to be done."""
    for tick in ledger.table(TICKS_TABLE, Tick).values():
        with suppress(IdyllError):  # The status names a list that can't be read.
            files = files.with_changes(tick.marked_in(files))
    return files
