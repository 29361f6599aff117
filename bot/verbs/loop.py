import click

from bot.core.errors import IdyllError
from bot.goal.values import read_seconds
from bot.goal.worker import MOST_TRIES
from bot.verbs.shared.assign import FOR, WORKER, assignment, committed, key_of, start_jobs
from bot.verbs.shared.session import Reply, Session, Verb, pass_session
from bot.work.job import Job, LoopLimits
from bot.work.loop import why_no_loop

COUNT = click.IntRange(1, MOST_TRIES)


@click.command(cls=Verb, starts_from_head=True)
@FOR
@WORKER
@click.option("--budget", type=COUNT, metavar="N", help="The most tries. By default the worker's `budget:`, or 5.")
@click.option("--time", metavar="LIMIT", help="The longest that it may run, such as 2h. By default 45m.")
@click.option("--tokens", type=click.IntRange(1), metavar="N", help="The most of the goal's token budget to use.")
@click.option("--stall", type=COUNT, default=LoopLimits.stall, metavar="N", help="Stop after N dropped tries in a row.")
@pass_session
def command(
    session: Session,
    id: str | None,
    name: str | None,
    budget: int | None,
    time: str | None,
    tokens: int | None,
    stall: int,
) -> Reply:
    """Let a worker try again and again, keeping only what improves its criterion and worsens none.

    It works in a scratch copy of the last commit, and ends in one candidate. Ctrl-C keeps the best so far.
    """
    seconds = read_seconds(time) if time else LoopLimits.seconds
    session = committed(session)
    task, worker = assignment(session, id, name)
    if not task.brief.gap:
        raise IdyllError(
            "A loop needs a criterion to measure its tries by. Name one with `--for`, or use `idyll work`."
        )
    if why := why_no_loop(task.brief.gap, session.progress.report.results[task.id].explanation):
        raise IdyllError(why)
    if worker.hosted:
        raise IdyllError(f"`{worker.name}` is a hosted agent, so a loop can't verify its tries. Use `idyll work`.")
    limits = LoopLimits(budget or worker.budget, seconds, stall)
    return start_jobs(session, [Job(key_of(session), worker, task.brief, loop=limits, tokens=tokens)])
