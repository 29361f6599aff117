"""What a worker's schedule and the steward share: which tasks are free, and the job for one that nobody asked for."""

from bot.core.github import Pull
from bot.goal.worker import Worker
from bot.progress.aim import Aim, issues_named
from bot.progress.progress import Progress
from bot.sync.context import Context
from bot.work.candidates import read_candidate
from bot.work.conversation import informed
from bot.work.job import Job, LoopLimits
from bot.work.loop import why_no_loop
from bot.work.queue import JobQueue
from bot.work.tasks import Task


def unasked_job(context: Context, progress: Progress, task: Task, worker: Worker, key: str) -> Job:
    """Return a loop where one can measure its tries, and otherwise a single try."""
    limits = None
    if can_loop(task, worker):
        limits = LoopLimits(worker.budget)
    return Job(key, worker, informed(task, progress, context.view, context.now), loop=limits, scheduled=True)


def can_loop(task: Task, worker: Worker) -> bool:
    """Return whether a task is worked on in a loop. A step isn't, since it may be done and move no verdict."""
    gap = task.brief.gap
    return bool(gap and not task.brief.topic and worker.may_edit and not worker.hosted and not why_no_loop(gap))


def keys_of(task: Task) -> set[str]:
    """Return the key of a task, and that of the gap which it serves."""
    return {task.key, Aim(task.brief.folder, task.criterion or task.id).task_key}


def queued_keys(context: Context) -> set[str]:
    """Return the keys of the tasks that have a job."""
    jobs = [row.job for row in JobQueue(context).rows()]
    return {Aim(job.brief.folder, name).task_key for job in jobs for name in (job.task_id, job.criterion)}


def keys_in(context: Context, pull: Pull) -> set[str]:
    """Return the keys of the tasks that an open pull request works on. A fork's holds up none."""
    if pull.fork:
        return set()
    keys = {aim.task_key for aim in context.aims(pull)}
    keys.update(map(context.issues.key_of, issues_named(pull.body)))
    if candidate := read_candidate(context.repository, pull, context.verified.sha):
        keys.update(Aim(candidate.folder, task_id).task_key for task_id in candidate.task_ids)
    return keys


def awaits_verdict(task: Task, progress: Progress) -> bool:
    result = progress.checked.results.get(task.criterion)
    return result is not None and result.transient
