"""Hand tasks to hosted agents. An agent that is asked may never start, so a report says only what GitHub shows."""

from functools import partial

from msgspec import structs

from bot.core.doc import Code, Doc, Ref
from bot.core.effects import Dispatch, EnsureComment
from bot.core.github import Pull
from bot.core.paths import WORK_BRANCHES
from bot.core.repository import Refused
from bot.progress.aim import issues_named
from bot.sync.context import Context
from bot.work import hosted_messages
from bot.work.brief_text import hosted_text
from bot.work.job import Job, JobResult
from bot.work.queue import LONGEST_WAIT, REPORT_KEY_PREFIX, JobQueue, issue_to_report_on
from bot.work.rows import JobRow


def update_hosted_jobs(context: Context) -> None:
    """Hand each queued job to its hosted agent, and report how far each has come. The steward follows its own."""
    queue = JobQueue(context)
    for row in queue.hosted_rows():
        with context.writer.recording_failures():
            if row.stage == "asked":
                row = _hand_over(context, row)
                context.left_work |= row.job.quiet  # The steward starts one job a round, and may have more.
            if row.job.quiet:
                continue
            comment, final = _status(context, row)
            if issue := issue_to_report_on(context, row.job):
                context.reconciler.apply(EnsureComment(issue, REPORT_KEY_PREFIX + row.job.key, comment))
            if final:
                queue.finish(row.job)


def _hand_over(context: Context, row: JobRow) -> JobRow:
    """Ask the agent, and return the job's new row. Save the ledger first, so that no agent is asked twice."""
    queue = JobQueue(context)
    context.writer.check_allowance()
    row = structs.replace(row, stage="ordered", when=context.now)
    queue.save(row)
    context.reconciler.save_ledger()
    row = _ask_agent(context, row)
    queue.save(row)
    return row


def _ask_agent(context: Context, row: JobRow) -> JobRow:
    job = row.job
    failure = ""
    run_id = 0
    try:
        if job.worker.dispatch:
            run_id = _dispatch_workflow(context, job)
        else:
            failure = _assign_issue(context, job)
    except Refused as error:
        failure = str(error)
        if job.worker.dispatch:
            failure += f" {hosted_messages.NEEDS_INPUT}"
    return structs.replace(row, stage="back", result=JobResult(job.key, failure=failure), run=run_id)


def _dispatch_workflow(context: Context, job: Job) -> int:
    """Start the agent's workflow. Return the id of its run, or 0 if GitHub gives none."""
    dispatch = Dispatch(job.worker.dispatch, {"brief": hosted_text(job)}, watched=True)
    start = partial(context.github.dispatch, dispatch, context.site.default_branch)
    return context.writer.on_github(("Start ", Code(dispatch.workflow)), start) or 0


def _assign_issue(context: Context, job: Job) -> str:
    """Assign the agent to the task's issue. Return why that failed, or an empty string."""
    number = _issue_to_assign(context, job)
    if not number:
        return hosted_messages.NO_TASK
    assign = partial(context.github.assign, number, job.worker.assign)
    assigned = context.writer.on_github(("Assign ", Ref(number)), assign)
    if assigned is False:
        return hosted_messages.not_assigned(job.worker)
    return ""


def _issue_to_assign(context: Context, job: Job) -> int:
    if job.task_id != job.criterion and job.brief.topic in context.issues.open:
        return context.issues.open[job.brief.topic].number
    if not job.criterion:
        return job.issue
    if task_issue := context.issues.open.get(job.aim.task_key):
        return task_issue.number
    return 0


def _status(context: Context, row: JobRow) -> tuple[Doc, bool]:
    """Return what to say about a job, and whether that is final."""
    worker = row.job.worker
    if not row.result:
        return hosted_messages.cut_off(worker), True
    if row.result.failure:
        return hosted_messages.refused(worker, row.result.failure), True
    if pull := pull_by_agent(context, row):
        return hosted_messages.opened(worker, pull.number), True

    overdue = row.when < context.now - LONGEST_WAIT
    state = run_state(context, row)
    if state in ("", "queued"):
        return hosted_messages.not_started(worker, row.run, overdue), overdue
    return hosted_messages.run_status(worker, row.run, state), overdue or state != "in_progress"


def run_state(context: Context, row: JobRow) -> str:
    """Return the state of the agent's workflow run, or an empty string if it has none."""
    if not row.run:
        return ""
    return context.github.run_state(row.job.worker.dispatch, row.run, row.when)


def pull_by_agent(context: Context, row: JobRow) -> Pull | None:
    """Return a pull request for the job that another bot has opened since the hand-over. It may be closed by now."""
    for pull in [*context.branches.pulls, *context.closed_pulls]:
        by_another_bot = pull.author.bot and not pull.fork and not pull.branch.startswith(WORK_BRANCHES)
        is_new = pull.created and pull.created >= row.when
        if by_another_bot and is_new and _is_for(context, pull, row):
            return pull
    return None


def _is_for(context: Context, pull: Pull, row: JobRow) -> bool:
    """Return whether a pull request names a job's criterion or task, or is on the branch of its run.

    The workflow of `init --agent` names only a criterion, which a step may lack, and puts its run's id in the branch.
    """
    names_task = row.job.issue_key in map(context.issues.key_of, issues_named(pull.body))
    return names_task or row.job.aim in context.aims(pull) or f"/idyll-{row.run}-" in pull.branch
