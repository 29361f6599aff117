"""Keep an issue open for each of an idyll's first few tasks."""

from datetime import timedelta
from itertools import pairwise

from bot.core import paths
from bot.core.doc import Doc
from bot.core.effects import EnsureIssue
from bot.core.github import Issue
from bot.core.result import Reason
from bot.progress.aim import Aim
from bot.progress.progress import Progress
from bot.sync.context import Context
from bot.sync.issues import BotIssues
from bot.sync.markers import Marker, marker_of
from bot.sync.reconciler import Plan
from bot.work.brief_text import task_doc
from bot.work.order import all_tasks
from bot.work.planned_files import planned_files
from bot.work.tasks import Task

MOST_OPEN = 3
REOPEN_DELAY = timedelta(days=7)
"""How long a `measure:` criterion's task stays closed after the criterion was last satisfied."""


def update_task_issues(context: Context) -> None:
    """Open an issue for each of the first few tasks, and close those that are no longer needed."""
    context.reconciler.apply_plan(_plan(context))


def is_dismissed(task: Task, issues: BotIssues) -> bool:
    """Return whether a person closed a task's issue, and the gap is still the one that they saw."""
    closed = issues.closed.get(task.key)
    return task.key not in issues.open and closed is not None and task.same_gap(closed.basis)


def _plan(context: Context) -> Plan:
    task_issues = {key: issue for key, issue in context.issues.open.items() if key.startswith("task:")}
    for progress in context.verified.progress:
        if context.options.last or not progress.measuring:
            own = {key: issue for key, issue in task_issues.items() if Marker(key).folder == progress.idyll.folder}
            yield _idyll_effects(context, progress, own)
    for key, issue in task_issues.items():
        if paths.resolve(Marker(key).folder, paths.IDEAL) not in context.verified.base:
            yield [EnsureIssue(key, issue.title, ["This idyll is gone."], open=False)]


def _idyll_effects(context: Context, progress: Progress, open_issues: dict[str, Issue]) -> list[EnsureIssue]:
    """Update one idyll's task issues. Close first, so that a round that is cut off never leaves too many open."""
    folder = progress.idyll.folder
    transient = {Aim(folder, criterion.id).task_key for criterion, result in progress.checked if result.transient}
    tasks = {task.key: task for task in all_tasks(progress, planned_files(context)) if task.key not in transient}

    # An issue stays open while its verdict is awaited or someone is assigned. The first other tasks fill what is left.
    kept = [key for key, issue in open_issues.items() if key in transient or (issue.assignees and key in tasks)]
    passed_over = {*kept, *_repeats(tasks, progress, kept)}
    waiting = [key for key in tasks if key not in passed_over and not _stays_closed(context, progress, tasks[key])]
    room = max(0, MOST_OPEN - len(kept))
    wanted = {*kept, *waiting[:room]}

    effects = []
    for key, issue in open_issues.items():
        if key not in wanted:
            effects.append(EnsureIssue(key, issue.title, _closing_text(key, progress, key in tasks), open=False))
    for key, task in tasks.items():
        if key in wanted and not _is_up_to_date(open_issues.get(key), task):
            effects.append(EnsureIssue(key, task.title, task_doc(task), task.basis))
    return effects


def _repeats(tasks: dict[str, Task], progress: Progress, kept: list[str]) -> list[str]:
    """Return all but one of the gaps that only lack a model key. One issue says it, and closing that dismisses all."""
    unjudged = {criterion.id for criterion, result in progress.report if result.reason is Reason.NO_KEY}
    keys = [key for key, task in tasks.items() if task.id in unjudged]
    return sorted(keys, key=lambda key: key not in kept)[1:]


def _stays_closed(context: Context, progress: Progress, task: Task) -> bool:
    """Return whether a task's closed issue should be left closed.

    Records dip under a target and come back, so a task that they closed isn't reopened at once.
    """
    if is_dismissed(task, context.issues):
        return True
    is_closed = task.key in context.issues.closed and task.key not in context.issues.open
    if not is_closed or not task.brief.gap or task.brief.gap.method != "measure":
        return False
    since = progress.report.today - REOPEN_DELAY
    history = progress.history.of(task.id)
    return any(earlier.result.satisfied and later.day > since for earlier, later in pairwise(history))


def _is_up_to_date(issue: Issue | None, task: Task) -> bool:
    if not issue:
        return False
    marker = marker_of(issue.body)
    return marker is not None and task.same_text(marker.basis)


def _closing_text(key: str, progress: Progress, still_a_task: bool) -> Doc:
    criterion_id = key.rpartition(":")[2]
    result = progress.report.results.get(criterion_id)
    if result and result.satisfied and not still_a_task:
        why = f"Done: `{criterion_id}` is satisfied."
    elif still_a_task:
        why = "Put aside, for tasks that come first."
    else:
        why = "The goal no longer asks for this task."
    return [f"{why} This issue opens again if it is needed."]
