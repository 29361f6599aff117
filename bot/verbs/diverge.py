"""`diverge` starts several jobs on one task, each with its own approach."""

import click

from bot.core.errors import IdyllError
from bot.core.text import listing
from bot.progress.attempts import Grade
from bot.steward.approaches import approaches
from bot.verbs.shared.assign import (
    at_last_commit,
    choose_task_and_worker,
    for_option,
    job_key,
    start_jobs,
    worker_option,
)
from bot.verbs.shared.session import Reply, Session, Verb, pass_session
from bot.work.brief_text import worker_text
from bot.work.job import Job
from bot.work.stances import STANCES, with_approach
from bot.work.worker_copy import brief_for_worker, copy_for


@click.command(cls=Verb, starts_from_head=True)
@click.argument("count", metavar="N", type=click.IntRange(2, len(STANCES)), default=3)
@for_option
@worker_option
@pass_session
def command(session: Session, count: int, task_id: str | None, worker_name: str | None) -> Reply:
    """Try N different approaches to one gap, each its own candidate, and compare them."""
    session = at_last_commit(session)
    task, worker = choose_task_and_worker(session, task_id, worker_name, stalled_too=True)
    if worker.assign:
        raise IdyllError(f"`{worker.name}` is assigned to an issue, which can be done only once. Use `idyll work`.")

    failures = [attempt.what for attempt in task.brief.attempts if attempt.outcome is not Grade.WORKED]
    model_client = session.verifier.judge.model_client
    # The approaches reach the worker, so they are drawn only from what it may see.
    shown = brief_for_worker(task.brief, session.scope, copy_for(worker, session.scope, session.verifier.library))
    chosen = approaches(count, worker_text(shown, worker), failures, model_client, session.idyll.settings)

    batch = job_key(session)
    jobs = []
    for number, approach in enumerate(chosen, 1):
        others = listing([f"“{other.title}”" for other in chosen if other is not approach], most=len(chosen))
        warning = f"Others are trying {others}. Keep clear of those, and of what was tried and did not work."
        brief = with_approach(task.brief, approach, warning)
        jobs.append(Job(job_key(session, number), worker, brief, title=approach.title, batch=batch, number=number))
    return start_jobs(session, jobs)
