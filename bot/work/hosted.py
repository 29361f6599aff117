"""A task handed to a hosted agent. Asking isn't starting, so the report says only what GitHub shows."""

from dataclasses import replace
from functools import partial

from bot.core.doc import Code, Doc, Ref
from bot.core.effects import Dispatch, Note
from bot.core.paths import BRANCHES
from bot.core.repository import Refused
from bot.work import hosted_messages as words
from bot.work.brief_text import hosted_text
from bot.work.job import Handed, Job
from bot.work.queue import NOTE, PATIENCE, Desk
from bot.work.rows import Row


def hand_over(desk: Desk) -> None:
    for row in (row for row in desk.rows() if row.job.worker.hosted):
        with desk.writer.job():
            if row.stage == "asked":
                desk.writer.check_allowance()
                row = desk.save(replace(row, stage="ordered", when=desk.now))
                desk.reconciler.save_ledger()
                row = desk.save(_ask(desk, row))
            said, over = _standing(desk, row)
            if issue := desk.issue_of(row.job):
                desk.reconciler.apply(Note(issue, NOTE + row.job.key, said))
            if over:
                desk.finish(row.job)


def _ask(desk: Desk, row: Row) -> Row:
    job, failure, run = row.job, "", 0
    try:
        if job.worker.dispatch:
            run = _dispatch(desk, job)
        else:
            failure = _assign(desk, job)
    except Refused as error:
        failure = f"{error} {words.NEEDS_INPUT}" if job.worker.dispatch else str(error)
    return replace(row, stage="back", handed=Handed(job.key, failure=failure), run=run)


def _dispatch(desk: Desk, job: Job) -> int:
    """The id of its run, where GitHub gives it."""
    dispatch = Dispatch(job.worker.dispatch, {"brief": hosted_text(job)}, watched=True)
    start = partial(desk.writer.hub.dispatch, dispatch, desk.reconciler.site.default_branch)
    return desk.writer.github(("Start ", Code(dispatch.workflow)), start) or 0


def _assign(desk: Desk, job: Job) -> str:
    """Why it failed, if it did."""
    number = job.issue
    if job.criterion:
        task = desk.reconciler.topics.open.get(job.aim.task)
        number = task.number if task else 0
    if not number:
        return words.NO_TASK
    took = desk.writer.github(("Assign ", Ref(number)), partial(desk.writer.hub.assign, number, job.worker.assign))
    return words.not_assigned(job.worker) if took is False else ""


def _standing(desk: Desk, row: Row) -> tuple[Doc, bool]:
    """What to say, and whether that is the last word."""
    job, worker, late = row.job, row.job.worker, row.when < desk.now - PATIENCE
    if not row.handed:
        return words.cut_off(worker), True
    if row.handed.failure:
        return words.refused(worker, row.handed.failure), True
    for pull in desk.branches.pulls:
        theirs = pull.author.bot and not pull.branch.startswith(BRANCHES) and pull.created and pull.created >= row.when
        if theirs and job.aim in desk.context.aims(pull):
            return words.opened(worker, pull.number), True
    state = desk.writer.hub.run_state(worker.dispatch, row.run, row.when) if row.run else ""
    if state in ("", "queued"):
        return words.not_started(worker, row.run, late), late
    return words.ran(worker, row.run, state), late or state != "in_progress"
