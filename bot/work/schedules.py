"""Queue the jobs that workers' `schedule:` lines call for."""

from collections.abc import Callable
from datetime import date, timedelta

from bot.core.effects import SetRow
from bot.core.errors import IdyllError
from bot.core.paths import WORK_BRANCHES
from bot.core.repository import Interrupted
from bot.core.text import digest
from bot.goal.worker import Worker, read_worker, worker_names
from bot.progress.progress import Progress
from bot.sync.context import Context
from bot.sync.markers import Marker, marker_of, trusted_marker
from bot.work import job_messages
from bot.work.order import due_tasks
from bot.work.planned_files import planned_files
from bot.work.queue import REPORT_KEY_PREFIX
from bot.work.rows import queue_jobs
from bot.work.task_issues import is_dismissed
from bot.work.tasks import Task
from bot.work.unasked import awaits_verdict, keys_in, keys_of, queued_keys, unasked_job

SCHEDULED_TABLE = "scheduled"
"""The ledger's table of the day on which each worker's or source's last scheduled job was queued."""


def queue_scheduled_jobs(context: Context) -> None:
    """Queue a job for each worker that is due.

    A worker's file that can't be read is named in the status issue, whether or not it has a schedule.
    """
    base = context.verified.base
    for progress in context.verified.progress:
        folder = progress.idyll.folder
        for name in worker_names(base, folder):
            with context.writer.recording_failures():
                _consider_worker(context, progress, name)


def _consider_worker(context: Context, progress: Progress, name: str) -> None:
    try:
        _queue_if_due(context, progress, read_worker(context.verified.base, progress.idyll.folder, name))
    except Interrupted:
        raise
    except IdyllError as error:
        context.writer.refuse(job_messages.worker_cannot_run(name, error))


def _queue_if_due(context: Context, progress: Progress, worker: Worker) -> None:
    today = progress.report.today
    if not worker.schedule or not is_due(context, worker.path, worker.schedule, today, _left_a_trace):
        return
    task = _first_free_task(context, progress, worker)
    if not task:
        return
    job = unasked_job(context, progress, task, worker, scheduled_key(worker.path, today))
    context.ledger.stage(*queue_jobs(context.ledger, [job], context.verified.sha, context.now))
    context.ledger.stage(SetRow(SCHEDULED_TABLE, worker.path, today))


def scheduled_key(path: str, day: date) -> str:
    """Return the key of a day's job for the worker or the source that a file describes."""
    return digest(SCHEDULED_TABLE, path, day)


def is_due(context: Context, path: str, period: int, today: date, left_a_trace: Callable[[Context, str], bool]) -> bool:
    """Return whether `period` days have passed since the last scheduled job of the worker or the source at `path`.

    If the ledger doesn't know its day, look for a job of each day of the period, and note the one that is found.
    """
    if known := context.ledger.table(SCHEDULED_TABLE, date).get(path):
        return (today - known).days >= period
    for days_ago in range(period):
        day = today - timedelta(days=days_ago)
        if left_a_trace(context, scheduled_key(path, day)):
            context.ledger.stage(SetRow(SCHEDULED_TABLE, path, day))
            return False
    return True


def _left_a_trace(context: Context, job_key: str) -> bool:
    """Return whether a job has a candidate's branch, or a closed pull request or a report that this round reads."""
    closed_branches = [pull.branch for pull in context.closed_pulls if not pull.fork]
    branches = [*context.repository.branches(WORK_BRANCHES), *closed_branches]
    if any(branch.endswith(f"-{job_key[:8]}") for branch in branches):
        return True
    report = Marker(REPORT_KEY_PREFIX + job_key)
    return any(
        marker_of(comment.body) == report and trusted_marker(comment, context.github) for comment in context.comments
    )


def _first_free_task(context: Context, progress: Progress, worker: Worker) -> Task | None:
    """Return the task that the worker's `for:` line names, or without one the first that a worker can do.

    A task that already has a candidate or a job is passed over, so that unread work never piles up.
    """
    tasks = due_tasks(progress, planned_files(context))
    if worker.criterion:
        criterion = progress.idyll.find(worker.criterion)
        tasks = [task for task in tasks if task.id == criterion.id]
    else:
        tasks = [task for task in tasks if not task.personal and task.worker.lower() in ("", worker.name.lower())]
    under_way = queued_keys(context).union(*(keys_in(context, pull) for pull in context.branches.pulls))
    for task in tasks:
        waits = task.paused or is_dismissed(task, context.issues) or awaits_verdict(task, progress)
        if not waits and not keys_of(task) & under_way:
            return task
    return None
