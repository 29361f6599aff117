"""The workers' steps in a round. They need GitHub: in a shell, a job is done by the verb that asks for it."""

from bot.sync.context import Context
from bot.work.hosted import hand_over
from bot.work.queue import JobQueue
from bot.work.triggers import run_schedules, send_back


def collect_jobs(context: Context) -> None:
    """Turn what the workers handed back into candidates."""
    if context.github.connected:
        JobQueue(context).collect()


def queue_unasked_jobs(context: Context) -> None:
    """Queue the jobs that a review or a worker's schedule calls for."""
    if context.github.connected:
        queue = JobQueue(context)
        send_back(queue)
        run_schedules(queue)


def report_jobs(context: Context) -> None:
    """Hand the queued jobs of hosted agents over, and say what came of each job."""
    if context.github.connected:
        queue = JobQueue(context)
        hand_over(queue)
        queue.report(context.options.last)
