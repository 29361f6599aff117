"""An item whose task a person has closed is done, and its list says so."""

from bot.core import paths
from bot.core.effects import Commit
from bot.core.idyll import Idyll
from bot.core.paths import INBOX_BRANCH
from bot.core.repository import RECORDER
from bot.sync.branches import CommitSignature
from bot.sync.context import Context
from bot.threads.inbox import DONE, read_items, with_state
from bot.threads.overview import read_overview
from bot.work.listed_tasks import task_of
from bot.work.task_issues import is_dismissed


def mark_closed_tasks_done(context: Context) -> None:
    """Mark as done each inbox item or idea whose task issue a person has closed."""
    for idyll in context.idylls:
        if context.github.connected and paths.has_threads_or_inbox(context.base, idyll.folder):
            with context.writer.recording_failures():
                _mark_done(context, idyll)


def _mark_done(context: Context, idyll: Idyll) -> None:
    grown, branches = read_overview(context.base, idyll.folder), context.branches
    scope = context.verifier.scope(idyll, context.base)
    for item in (*grown.planned, *grown.open_ideas[:1]):
        if not is_dismissed(task := task_of(item, scope), context.issues):
            continue
        number = context.issues.closed[task.key].number
        by = CommitSignature(RECORDER, trailer=f"Idyll-Task: {number} ({task.kind})")
        if not branches.commit_with(by.trailer, INBOX_BRANCH):
            files = branches.state_of(INBOX_BRANCH).start  # a record builds on those that are still waiting
            if same := next((other for other in read_items(files, item.path) if other.id == item.id), None):
                done = with_state(files, same, DONE, scope.today, f"closing issue {number}")
                branches.record(Commit(f"Settle item {item.number} of {item.path}", {item.path: done}), by)
