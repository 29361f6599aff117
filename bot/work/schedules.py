"""Queue the jobs that workers' `schedule:` lines call for."""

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
from bot.work.job import Job, LoopLimits
from bot.work.loop import why_no_loop
from bot.work.queue import REPORT_KEY_PREFIX, JobQueue
from bot.work.rows import queue_jobs
from bot.work.task_issues import is_dismissed
from bot.work.tasks import Task, tasks_of

SCHEDULED_TABLE = "scheduled"
"""The ledger's table of the day on which each worker's last scheduled job was queued."""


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
    if not worker.schedule or (today - _last_queued(context, worker, today)).days < worker.schedule:
        return
    task = _first_free_task(context, progress, worker)
    if not task:
        return
    limits = None
    if task.brief.gap and not worker.hosted and not why_no_loop(task.brief.gap):
        limits = LoopLimits(worker.budget)
    job = Job(_job_key(worker, today), worker, task.brief, loop=limits, scheduled=True)
    context.ledger.stage(*queue_jobs(context.ledger, [job], context.verified.sha, context.now))
    context.ledger.stage(SetRow(SCHEDULED_TABLE, worker.path, today))


def _job_key(worker: Worker, day: date) -> str:
    return digest(SCHEDULED_TABLE, worker.path, day)


def _last_queued(context: Context, worker: Worker, today: date) -> date:
    """Return the day of the worker's last scheduled job.

    If the ledger doesn't know it, look for a job of each day of the schedule's period, and note the one that is found.
    """
    if known := context.ledger.table(SCHEDULED_TABLE, date).get(worker.path):
        return known
    for days_ago in range(worker.schedule):
        day = today - timedelta(days=days_ago)
        if _left_a_trace(context, _job_key(worker, day)):
            context.ledger.stage(SetRow(SCHEDULED_TABLE, worker.path, day))
            return day
    return date.min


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
    tasks = tasks_of(progress, context.verified.base)
    if worker.criterion:
        criterion = progress.idyll.find(worker.criterion)
        tasks = [task for task in tasks if task.id == criterion.id]
    else:
        tasks = [task for task in tasks if not task.personal]
    under_way = _tasks_under_way(context)
    for task in tasks:
        if task.paused or task.key in under_way or is_dismissed(task, context.issues):
            continue
        result = progress.checked.results.get(task.id)
        if result is not None and not result.transient:
            return task
    return None


def _tasks_under_way(context: Context) -> set[str]:
    """Return the keys of the tasks that have a queued job, or an open pull request that isn't from a fork."""
    keys = {row.job.aim.task_key for row in JobQueue(context).rows()}
    for pull in context.branches.pulls:
        if not pull.fork:
            keys.update(aim.task_key for aim in context.aims(pull))
    return keys
