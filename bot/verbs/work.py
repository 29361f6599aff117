"""`work` starts one job on a task."""

from dataclasses import replace

import click

from bot.core.words import free_text
from bot.verbs.shared.assign import (
    at_last_commit,
    choose_task_and_worker,
    for_option,
    job_key,
    revision_here,
    start_jobs,
    worker_option,
)
from bot.verbs.shared.session import Reply, Session, Verb, pass_session
from bot.work.job import Job


@click.command(cls=Verb, takes_text_below=True, starts_from_head=True)
@click.argument("note", nargs=-1)
@for_option
@worker_option
@click.option("--entry", metavar="SET/NAME", help="Work on this entry, as in its thread.")
@pass_session
def command(
    session: Session, note: tuple[str, ...], task_id: str | None, worker_name: str | None, entry: str | None
) -> Reply:
    """Hand a task to a worker. What it makes is verified, and proposed as a candidate.

    NOTE is added to its brief. In a shell it starts from the last commit, and ends in a branch.
    """
    if entry:
        session = replace(session, entry=entry)
    session = at_last_commit(session)
    job = revision_here(session, task_id, worker_name)
    if not job:
        task, worker = choose_task_and_worker(session, task_id, worker_name)
        job = Job(job_key(session), worker, task.brief)
    title = "The owner adds"
    if session.request and session.request.by_steward:
        title = "The steward adds"
    return start_jobs(session, [replace(job, brief=job.brief.with_part(title, free_text(note)))])
