"""The task issues of each idyll."""

from datetime import timedelta
from itertools import pairwise

from bot.core import paths
from bot.core.effects import EnsureIssue
from bot.core.github import Issue
from bot.core.snapshot import Snapshot
from bot.progress.aim import Aim
from bot.progress.progress import Progress
from bot.sync.context import Context
from bot.sync.issues import BotIssues
from bot.sync.markers import Marker, marker_of
from bot.sync.reconciler import Plan
from bot.work import brief_text as words
from bot.work.listed_tasks import with_listed
from bot.work.tasks import Task, tasks_of

MOST_OPEN = 3
DIP = timedelta(days=7)


def update_task_issues(context: Context) -> None:
    """Open an issue for each of the first few tasks, and close those that are no longer needed."""
    context.reconciler.apply_plan(_plan(context))


def _plan(context: Context) -> Plan:
    """Closes before it opens, in one job, so a round that is cut off never leaves too many."""
    issues = {key: issue for key, issue in context.issues.open.items() if key.startswith("task:")}
    for progress in context.verified.progress:
        if context.options.last or not progress.measuring:
            own = {key: issue for key, issue in issues.items() if Marker(key).folder == progress.idyll.folder}
            yield _topics(progress, own, context)
    for key, issue in issues.items():
        if paths.resolve(Marker(key).folder, paths.IDEAL) not in context.verified.base:
            yield [EnsureIssue(key, issue.title, ["This idyll is gone."], open=False)]


def all_tasks(progress: Progress, snapshot: Snapshot) -> list[Task]:
    """The gaps' tasks, with those from the inbox and the ideas if the idyll has any."""
    gaps = tasks_of(progress, snapshot)
    if not any(progress.idyll.path(name) in snapshot for name in (paths.INBOX, paths.IDEAS)):
        return gaps
    return with_listed(gaps, progress.checked, snapshot)


def is_dismissed(task: Task, topics: BotIssues) -> bool:
    """Whether a person closed its issue, and the gap is still the one that they saw."""
    closed = topics.closed.get(task.key)
    return task.key not in topics.open and closed is not None and task.same_gap(closed.basis)


def _dip(task: Task, progress: Progress, topics: BotIssues) -> bool:
    """Records dip under a target and come back, so a task that they closed isn't reopened at once."""
    if task.key in topics.open or task.key not in topics.closed or not task.brief.gap:
        return False
    past, since = progress.history.of(task.id), progress.report.today - DIP
    lately = any(entry.result.satisfied and following.day > since for entry, following in pairwise(past))
    return lately and task.brief.gap.method == "measure"


def _topics(progress: Progress, issues: dict[str, Issue], context: Context) -> list[EnsureIssue]:
    unknown = {Aim(progress.idyll.folder, c.id).task for c, result in progress.checked if result.transient}
    due = {task.key: task for task in all_tasks(progress, context.verified.base) if task.key not in unknown}
    held = [key for key, issue in issues.items() if key in unknown or (issue.assignees and key in due)]
    resting = [
        key for key, task in due.items() if is_dismissed(task, context.issues) or _dip(task, progress, context.issues)
    ]
    waiting = [key for key in due if key not in held and key not in resting]
    wanted = {*held, *waiting[: max(0, MOST_OPEN - len(held))]}
    closing = [
        EnsureIssue(key, issue.title, words.settled(_why(key, progress, key in due)), open=False)
        for key, issue in issues.items()
        if key not in wanted
    ]
    writing = [
        EnsureIssue(key, task.title, words.task_doc(task), task.basis)
        for key, task in due.items()
        if key in wanted and not _current(issues.get(key), task)
    ]
    return closing + writing


def _current(issue: Issue | None, task: Task) -> bool:
    marker = marker_of(issue.body) if issue else None
    return marker is not None and task.same_text(marker.basis)


def _why(key: str, progress: Progress, due: bool) -> str:
    id = key.rpartition(":")[2]
    result = progress.report.results.get(id)
    if result and result.satisfied:
        return f"Done: `{id}` is satisfied."
    return "Put aside, for gaps that come earlier in IDEAL.md." if due else "The goal no longer asks for this task."
