"""A task handed to a hosted agent. Asking isn't starting, so the report says only what GitHub shows."""

from dataclasses import replace
from functools import partial

from bot.core.doc import Code, Doc, Ref
from bot.core.effects import Dispatch, EnsureComment
from bot.core.paths import WORK_BRANCHES
from bot.core.repository import Refused
from bot.work import hosted_messages as words
from bot.work.brief_text import hosted_text
from bot.work.job import Job, JobResult
from bot.work.queue import NOTE, PATIENCE, JobQueue
from bot.work.rows import JobRow


def hand_over(queue: JobQueue) -> None:
    for row in (row for row in queue.rows() if row.job.worker.hosted):
        with queue.writer.recording_failures():
            if row.stage == "asked":
                queue.writer.check_allowance()
                row = queue.save(replace(row, stage="ordered", when=queue.now))
                queue.reconciler.save_ledger()
                row = queue.save(_ask(queue, row))
            said, over = _standing(queue, row)
            if issue := queue.issue_of(row.job):
                queue.reconciler.apply(EnsureComment(issue, NOTE + row.job.key, said))
            if over:
                queue.finish(row.job)


def _ask(queue: JobQueue, row: JobRow) -> JobRow:
    job, failure, run = row.job, "", 0
    try:
        if job.worker.dispatch:
            run = _dispatch(queue, job)
        else:
            failure = _assign(queue, job)
    except Refused as error:
        failure = f"{error} {words.NEEDS_INPUT}" if job.worker.dispatch else str(error)
    return replace(row, stage="back", handed=JobResult(job.key, failure=failure), run=run)


def _dispatch(queue: JobQueue, job: Job) -> int:
    """The id of its run, where GitHub gives it."""
    dispatch = Dispatch(job.worker.dispatch, {"brief": hosted_text(job)}, watched=True)
    start = partial(queue.writer.github.dispatch, dispatch, queue.reconciler.site.default_branch)
    return queue.writer.on_github(("Start ", Code(dispatch.workflow)), start) or 0


def _assign(queue: JobQueue, job: Job) -> str:
    """Why it failed, if it did."""
    number = job.issue
    if job.criterion:
        task = queue.reconciler.issues.open.get(job.aim.task)
        number = task.number if task else 0
    if not number:
        return words.NO_TASK
    took = queue.writer.on_github(
        ("Assign ", Ref(number)), partial(queue.writer.github.assign, number, job.worker.assign)
    )
    return words.not_assigned(job.worker) if took is False else ""


def _standing(queue: JobQueue, row: JobRow) -> tuple[Doc, bool]:
    """What to say, and whether that is the last word."""
    job, worker, late = row.job, row.job.worker, row.when < queue.now - PATIENCE
    if not row.handed:
        return words.cut_off(worker), True
    if row.handed.failure:
        return words.refused(worker, row.handed.failure), True
    for pull in queue.branches.pulls:
        theirs = (
            pull.author.bot and not pull.branch.startswith(WORK_BRANCHES) and pull.created and pull.created >= row.when
        )
        if theirs and job.aim in queue.context.aims(pull):
            return words.opened(worker, pull.number), True
    state = queue.writer.github.run_state(worker.dispatch, row.run, row.when) if row.run else ""
    if state in ("", "queued"):
        return words.not_started(worker, row.run, late), late
    return words.ran(worker, row.run, state), late or state != "in_progress"
