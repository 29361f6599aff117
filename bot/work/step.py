"""The jobs' steps of a round. They need GitHub: in a shell, a job is done by the verb that asks for it."""

from dataclasses import replace

from bot.progress.attempts import with_pending
from bot.progress.progress import Progress
from bot.sync.context import Context
from bot.sync.verified import pending_attempts
from bot.work.collect import collect_results
from bot.work.hosted_agents import update_hosted_jobs
from bot.work.hosted_turns import follow_hosted_turns
from bot.work.report import report_batches
from bot.work.revisions import queue_repairs, queue_revisions
from bot.work.schedules import queue_scheduled_jobs
from bot.work.turns import take_turns


def collect_jobs(context: Context) -> None:
    """Turn what the workers handed back into candidates."""
    if context.github.connected:
        collect_results(context)


def queue_unasked_jobs(context: Context) -> None:
    """Queue the jobs that a review or a worker's schedule calls for."""
    if context.github.connected:
        queue_revisions(context)
        queue_scheduled_jobs(context)


def work_unattended(context: Context) -> None:
    """End the steward's jobs that are back, and start its next."""
    if not context.github.connected:
        return
    followed = follow_hosted_turns(context)
    if report_batches(context, quiet=True) or followed:
        verified = context.verified
        context.verified = replace(verified, progress=[_with_new_attempts(context, each) for each in verified.progress])
    take_turns(context)


def _with_new_attempts(context: Context, progress: Progress) -> Progress:
    """Add the attempts that this round has recorded since the verdicts, so that the next brief has them."""
    known = {attempt.key for attempt in progress.record}
    rows = pending_attempts(context.ledger, context.lineage).values()
    new = [row.attempt for row in rows if row.idyll == progress.idyll.folder and row.attempt.key not in known]
    return replace(progress, attempts=with_pending(progress.attempts, new), record=with_pending(progress.record, new))


def report_jobs(context: Context) -> None:
    """Hand hosted agents their jobs, say what came of each job, and send back the candidates that fail the gate."""
    if context.github.connected:
        update_hosted_jobs(context)
        report_batches(context)
        queue_repairs(context)
