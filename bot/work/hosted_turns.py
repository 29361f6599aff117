"""Follow the tasks that the steward has handed to hosted agents.

Such a job stays in the queue while its pull request is open, since nothing else marks that as the steward's. A workflow
always starts from the default branch, so what fails is closed, and goes back to its agent as an attempt in a new brief.
An assigned agent heeds only people, so its pull request is never closed.
"""

from msgspec import structs

from bot.core.doc import Ref
from bot.core.effects import EnsureComment
from bot.core.github import Pull
from bot.gate import pull_messages
from bot.gate.closed_pulls import why_closed
from bot.gate.findings import GateState
from bot.progress.aim import Aim, issues_named
from bot.sync.context import Context
from bot.work import hosted_messages, turn_messages
from bot.work.fruitless import record_fruitless
from bot.work.hosted_agents import pull_by_agent, run_state
from bot.work.job import Job, JobResult
from bot.work.own_pulls import final_gate, give_up, why_useless
from bot.work.queue import LONGEST_WAIT, JobQueue
from bot.work.rows import JobRow
from bot.work.turn_messages import Obstacle

NOT_FAILED = ("", "queued", "in_progress", "success")
"""The states of a run after which a pull request may yet show."""


def follow_hosted_turns(context: Context) -> bool:
    """Note each agent's pull request, and end the jobs that are over. Return whether there were any to follow."""
    queue = JobQueue(context)
    at_work = {idyll.folder for idyll in context.idylls if idyll.settings.steward == "work"}
    rows = [row for row in queue.hosted_rows() if row.job.quiet and row.stage != "asked"]
    for row in rows:
        with context.writer.recording_failures():
            if row.refusal:
                if row.when.date() < context.now.date():
                    queue.drop(row.job)
            elif row.pull:
                _follow_pull(context, row, may_close=row.job.brief.folder in at_work)
            else:
                _look_for_pull(context, row, may_close=row.job.brief.folder in at_work)
    return bool(rows)


def obstacle_of(context: Context, row: JobRow) -> Obstacle | None:
    """Return what one of these jobs waits for, or None if it is under way or is no such job."""
    worker = row.job.worker
    if not worker.hosted or not row.job.quiet:
        return None
    if row.refusal:
        return turn_messages.not_handed_over(worker, row.refusal)
    pull = _open_pull_of(context, row)
    gate = pull and final_gate(context, pull)
    if not pull or not gate:
        return None
    if gate.unmeasured_since:
        return turn_messages.unmeasured(pull)
    if gate.state == GateState.FAIL:
        return turn_messages.agents_pull_fails(worker, pull)
    return turn_messages.FOR_REVIEW


def _open_pull_of(context: Context, row: JobRow) -> Pull | None:
    return next((pull for pull in context.branches.pulls if pull.number == row.pull), None)


def _look_for_pull(context: Context, row: JobRow, may_close: bool) -> None:
    if pull := pull_by_agent(context, row):
        _name_the_step(context, row.job, pull)
        row = structs.replace(row, pull=pull.number, head=pull.head)
        JobQueue(context).save(row)
        _follow_pull(context, row, may_close)
    elif (state := run_state(context, row)) not in NOT_FAILED:
        _end_as_failed(context, row.job, hosted_messages.run_failed(row.job.worker, state))
    elif row.when < context.now - LONGEST_WAIT:
        _end_as_failed(context, row.job, hosted_messages.SILENT)


def _name_the_step(context: Context, job: Job, pull: Pull) -> None:
    """Have the merge of a step's or an item's pull request close its task, by which it is ticked."""
    issue = context.issues.open.get(job.brief.topic)
    if issue and issue.number not in issues_named(pull.body):
        note = [("Closes ", Ref(issue.number))]
        context.reconciler.apply(EnsureComment(pull.number, f"turn:{job.task_id}", note, quiet=True))


def _follow_pull(context: Context, row: JobRow, may_close: bool) -> None:
    job = row.job
    pull = _open_pull_of(context, row)
    if not pull:
        _end_closed(context, row)
    elif not may_close or (job.worker.dispatch and pull.head != row.head):  # It is a person's from now on.
        JobQueue(context).finish(job)
    elif job.worker.dispatch and (why := _why_hopeless(context, job, pull)):
        give_up(context, pull.number, why)
        context.left_work = True  # The next round puts it on record, and so into the brief.
        _end_closed(context, row)


def _why_hopeless(context: Context, job: Job, pull: Pull) -> str:
    """Return the key of the reason, or an empty string."""
    context.repository.fetch(commits=[pull.head])
    if not context.repository.merge(context.verified.sha, pull.head):
        return pull_messages.CONFLICTS
    gate = final_gate(context, pull)
    if gate and gate.state == GateState.FAIL:
        return pull_messages.STILL_FAILS
    return why_useless(context, gate, [Aim(job.brief.folder, job.task_id)])


def _end_closed(context: Context, row: JobRow) -> None:
    """End a job whose pull request is closed. The gate records an attempt at a criterion, but none at a step."""
    job = row.job
    pull = job.brief.topic and context.github.pull(row.pull)
    if pull and not pull.merge:
        _end_as_failed(context, job, f"It opened PR {pull.number}. {why_closed(context, pull)}")
    else:
        JobQueue(context).finish(job)


def _end_as_failed(context: Context, job: Job, why: str) -> None:
    record_fruitless(context, job, JobResult(job.key, failure=why))
    JobQueue(context).finish(job)
