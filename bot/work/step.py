"""The jobs' steps of a round. They need GitHub: in a shell, a job is done by the verb that asks for it."""

from bot.sync.context import Context
from bot.work.collect import collect_results
from bot.work.hosted_agents import update_hosted_jobs
from bot.work.report import report_batches
from bot.work.revisions import queue_repairs, queue_revisions
from bot.work.schedules import queue_scheduled_jobs


def collect_jobs(context: Context) -> None:
    """Turn what the workers handed back into candidates."""
    if context.github.connected:
        collect_results(context)


def queue_unasked_jobs(context: Context) -> None:
    """Queue the jobs that a review or a worker's schedule calls for."""
    if context.github.connected:
        queue_revisions(context)
        queue_scheduled_jobs(context)


def report_jobs(context: Context) -> None:
    """Hand hosted agents their jobs, say what came of each job, and send back the candidates that fail the gate."""
    if context.github.connected:
        update_hosted_jobs(context)
        report_batches(context)
        queue_repairs(context)
