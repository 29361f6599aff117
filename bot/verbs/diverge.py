import click

from bot.core.errors import IdyllError
from bot.core.text import listing
from bot.progress.attempts import Grade
from bot.steward.approaches import STANCES, approaches
from bot.verbs.shared.assign import FOR, WORKER, assignment, committed, key_of, start_jobs
from bot.verbs.shared.session import Reply, Session, Verb, pass_session
from bot.work.brief_text import worker_text
from bot.work.job import Job


@click.command(cls=Verb, starts_from_head=True)
@click.argument("count", metavar="N", type=click.IntRange(2, len(STANCES)), default=3)
@FOR
@WORKER
@pass_session
def command(session: Session, count: int, id: str | None, name: str | None) -> Reply:
    """Try N different approaches to one gap, each its own candidate, and compare them."""
    session = committed(session)
    task, worker = assignment(session, id, name, stalled_too=True)
    if worker.assign:
        raise IdyllError(f"`{worker.name}` is assigned to an issue, which can be done only once. Use `idyll work`.")
    failures = [attempt.what for attempt in task.brief.attempts if attempt.outcome is not Grade.WORKED]
    model_client, settings = session.verifier.judge.model_client, session.idyll.settings
    ways = approaches(count, worker_text(task.brief, worker), failures, model_client, settings)
    jobs = []
    for number, way in enumerate(ways, 1):
        others = listing([f"“{other.title}”" for other in ways if other is not way], most=len(ways))
        apart = f"Others are trying {others}. Keep clear of those, and of what was tried and did not work."
        brief = task.brief.with_part(f"Your approach: {way.title}", f"{way.text}\n{apart}")
        jobs.append(Job(key_of(session, number), worker, brief, title=way.title, batch=key_of(session), number=number))
    return start_jobs(session, jobs)
