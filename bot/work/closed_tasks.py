"""Mark an item as done in its list when a person closes its task's issue."""

from datetime import date

from bot.core import paths
from bot.core.effects import Commit
from bot.core.idyll import Idyll
from bot.core.paths import INBOX_BRANCH
from bot.core.repository import RECORDER
from bot.sync.branches import CommitSignature
from bot.sync.context import Context
from bot.sync.recording import record
from bot.threads.inbox import DONE, Item, read_items, with_state
from bot.threads.overview import read_overview
from bot.work.listed_tasks import task_for_item
from bot.work.task_issues import is_dismissed
from bot.work.tasks import Task


def mark_closed_tasks_done(context: Context) -> None:
    """Mark as done each inbox item or idea whose task issue a person has closed."""
    for idyll in context.idylls:
        if context.github.connected and paths.has_threads_or_inbox(context.base, idyll.folder):
            with context.writer.recording_failures():
                _mark_closed_items(context, idyll)


def _mark_closed_items(context: Context, idyll: Idyll) -> None:
    overview = read_overview(context.base, idyll.folder)
    scope = context.verifier.scope(idyll, context.base)
    for item in (*overview.planned, *overview.open_ideas[:1]):
        task = task_for_item(item, scope)
        if is_dismissed(task, context.issues):
            _mark_done(context, item, task, scope.today)


def _mark_done(context: Context, item: Item, task: Task, today: date) -> None:
    branches = context.branches
    number = context.issues.closed[task.key].number
    # A fork's history may hold the same number for another issue, so the trailer names the item too.
    signature = CommitSignature(RECORDER, trailer=f"Idyll-Task: {number} ({task.kind}) {item.id}")
    if branches.commit_with(signature.trailer, INBOX_BRANCH):
        return
    # A record builds on those that still wait on the inbox branch, so look the item up there.
    files = branches.state_of(INBOX_BRANCH).start
    for current in read_items(files, item.path):
        if current.id == item.id and current.state != DONE:
            content = with_state(files, current, DONE, today, f"closing issue {number}")
            record(branches, Commit(f"Settle item {item.number} of {item.path}", {item.path: content}), signature)
            return
