"""`loop` starts a job in which a worker makes many tries at one criterion."""

import click

from bot.core.errors import IdyllError
from bot.goal.values import read_seconds
from bot.goal.worker import MOST_TRIES
from bot.verbs.shared.assign import (
    at_last_commit,
    choose_task_and_worker,
    for_option,
    job_key,
    start_jobs,
    worker_option,
)
from bot.verbs.shared.session import Reply, Session, Verb, pass_session
from bot.work.job import Job, LoopLimits
from bot.work.loop import why_no_loop

COUNT = click.IntRange(1, MOST_TRIES)


@click.command(cls=Verb, starts_from_head=True)
@for_option
@worker_option
@click.option("--budget", type=COUNT, metavar="N", help="The most tries. By default the worker's `budget:`, or 5.")
@click.option("--time", metavar="LIMIT", help="The longest that it may run, such as 2h. By default 45m.")
@click.option("--tokens", type=click.IntRange(1), metavar="N", help="The most of the goal's token budget to use.")
@click.option("--stall", type=COUNT, default=LoopLimits.stall, metavar="N", help="Stop after N dropped tries in a row.")
@pass_session
def command(
    session: Session,
    task_id: str | None,
    worker_name: str | None,
    budget: int | None,
    time: str | None,
    tokens: int | None,
    stall: int,
) -> Reply:
    """Let a worker try again and again, keeping only what improves its criterion and worsens none.

    It works in a scratch copy of the last commit, and ends in one candidate. Ctrl-C keeps the best so far.
    """
    seconds = LoopLimits.seconds
    if time:
        seconds = read_seconds(time)
    session = at_last_commit(session)
    task, worker = choose_task_and_worker(session, task_id, worker_name)
    if not task.brief.gap:
        raise IdyllError(
            "A loop needs a criterion to measure its tries by. Name one with `--for`, or use `idyll work`."
        )
    result = session.progress.report.results[task.id]
    if why := why_no_loop(task.brief.gap, result.explanation):
        raise IdyllError(why)
    if worker.hosted:
        raise IdyllError(f"`{worker.name}` is a hosted agent, so a loop can't verify its tries. Use `idyll work`.")

    limits = LoopLimits(budget or worker.budget, seconds, stall)
    return start_jobs(session, [Job(job_key(session), worker, task.brief, loop=limits, tokens=tokens)])
