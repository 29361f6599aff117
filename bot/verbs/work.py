"""`work` starts one job on a task."""

from dataclasses import replace

import click

from bot.core.said import said_paths
from bot.core.snapshot import Snapshot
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
from bot.work.brief import Brief
from bot.work.contact import with_contact
from bot.work.job import Job
from bot.work.worker_copy import copy_for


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
    brief = _with_waiting_words(job, session).with_part(title, free_text(note))
    return start_jobs(session, [replace(job, brief=brief)])


def _with_waiting_words(job: Job, session: Session) -> Brief:
    """Return a job's brief with the kept words that wait in the inbox's pull request, and so aren't in its copy."""
    if not session.request:
        return job.brief
    files = session.request.with_inbox()
    merged = session.repository.snapshot(session.request.base)
    waiting = [path for path in said_paths(files, job.brief.folder) if path not in merged]
    if not waiting:
        return job.brief
    scope = replace(session, here=job.brief.folder, snapshot=files).scope
    copy = copy_for(job.worker, scope, session.verifier.library)
    return with_contact(job.brief, Snapshot({path: copy.files[path] for path in waiting if path in copy}), scope.idyll)
