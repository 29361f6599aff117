from dataclasses import replace

import click

from bot.verbs.shared.assign import FOR, WORKER, assignment, committed, key_of, start_jobs
from bot.verbs.shared.session import Reply, Session, Verb, pass_session
from bot.work.job import Job


@click.command(cls=Verb, starts_from_head=True)
@click.argument("note", nargs=-1)
@FOR
@WORKER
@click.option("--entry", metavar="SET/NAME", help="Work on this entry, as in its thread.")
@pass_session
def command(session: Session, note: tuple[str, ...], id: str | None, name: str | None, entry: str | None) -> Reply:
    """Hand a task to a worker. What it makes is verified, and proposed as a candidate.

    NOTE is added to its brief. In a shell it starts from the last commit, and ends in a branch.
    """
    session = committed(replace(session, entry=entry or session.entry))
    task, worker = assignment(session, id, name)
    return start_jobs(session, [Job(key_of(session), worker, task.brief.with_part("The owner adds", " ".join(note)))])
