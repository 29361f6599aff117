"""Take back what workers made, and turn each patch into a candidate."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

import msgspec
from msgspec import structs

from bot.core.effects import EnsureComment, Offer
from bot.core.errors import IdyllError
from bot.core.github import Pull
from bot.core.repository import Interrupted
from bot.core.secrets import redacted
from bot.core.text import one_line
from bot.gate.checks.contract import contract_breaches, rejection_message
from bot.goal.worker import MOST_TRIES
from bot.locks.lock import read_locks
from bot.sync.context import Context
from bot.work import job_messages, messages, turn_messages
from bot.work.commits import already_pushed, commit_candidate, commit_lock
from bot.work.issue_brief import TOPIC_PREFIX
from bot.work.job import LONGEST_MESSAGE, Job, JobResult
from bot.work.loop_messages import STOP_REASONS
from bot.work.queue import LONGEST_WAIT, JobQueue
from bot.work.rows import JOBS_TABLE, PULL_REFUSED, JobRow
from bot.work.uploads import uploaded_file

LONGEST_JOB = timedelta(hours=7)
"""A job that isn't back after this long is lost, because GitHub ends one after six hours."""


def read_job_results(files: Mapping[str, bytes]) -> dict[str, JobResult]:
    """Parse the files that the `work` jobs uploaded. A worker could have written them, so skip the malformed ones."""
    results = {}
    for key, data in files.items():
        with suppress(msgspec.DecodeError, RecursionError, UnicodeError):
            results[key] = replace(msgspec.json.decode(data, type=JobResult), key=key)
    return results


def collect_results(context: Context) -> None:
    """Take back the jobs that are done or lost, and open a pull request for each candidate."""
    queue = JobQueue(context)
    _report_unreadable_rows(context)
    for row in queue.unhosted_rows():
        with context.writer.recording_failures():
            if row.stage == "ordered":
                row = _take_back(context, row)
            if row.pushed and not row.pull and row.result:
                number = _open_pull(context, row.job, row.result)
                queue.save(structs.replace(row, pull=number))


def _report_unreadable_rows(context: Context) -> None:
    stored = context.ledger.table(JOBS_TABLE, object).keys()
    readable = context.ledger.table(JOBS_TABLE, JobRow).keys()
    if unreadable := stored - readable:
        context.writer.mistakes.append(job_messages.unreadable_jobs(len(unreadable)))


def _take_back(context: Context, row: JobRow) -> JobRow:
    """Push a job's patch, and save and return its new row. Leave the row as it is while the job may still come back."""
    row = _apart_from_merged(context, row)
    job = row.job
    pushed = already_pushed(context.repository, job, context.branches.base)
    result = row.result or handed_back(context, row, pushed)
    if not result:
        return row

    if result.patch and not pushed:
        try:
            pushed = _push_candidate(context, row, result)
        except Interrupted as error:
            if not row.result or row.when >= context.now - LONGEST_WAIT:
                keep_patch(context, row, result)
                raise
            result = replace(result, failure=str(error))
        except IdyllError as error:
            result = replace(result, failure=str(error))

    tokens = max(0, min(result.tokens, job.tokens or 0))
    context.ledger.spend(context.now.date(), tokens)
    row = structs.replace(row, stage="back", when=context.now, result=replace(result, patch=()), pushed=pushed)
    JobQueue(context).save(row)
    # Save at once: only this run has the worker's message, and a later write may be cut off.
    with context.writer.recording_failures():
        context.reconciler.save_ledger()
    return row


def _apart_from_merged(context: Context, row: JobRow) -> JobRow:
    """Give a turn a candidate of its own if the one that it adds to was merged meanwhile, so that no gain is lost."""
    job = row.job
    if job.turn is None or not job.revises or context.branches.pull_of(job.revises):
        return row
    if not any(pull.merge and pull.head == row.start for pull in context.github.closed_pulls(branch=job.revises)):
        return row
    return structs.replace(row, job=replace(job, revises="", issue=0, title=""))


def handed_back(context: Context, row: JobRow, pushed: bool) -> JobResult | None:
    """Return a job's result, or None if it may still come. After the `publish` job, a missing result is lost."""
    key = row.job.key
    if result := read_job_results({key: uploaded_file(context, row)}).get(key):
        return _sanitized(result, context.options.secrets)
    if pushed:
        return JobResult(key)
    if context.options.job_results is not None or row.when < context.now - LONGEST_JOB:
        return JobResult(key, failure=job_messages.LOST)
    return None


def keep_patch(context: Context, row: JobRow, result: JobResult) -> None:
    """Put a patch that couldn't be pushed into the ledger, from where the next round pushes it."""
    JobQueue(context).save(structs.replace(row, result=result))
    with context.writer.recording_failures():
        context.reconciler.save_ledger()


def _push_candidate(context: Context, row: JobRow, result: JobResult) -> bool:
    """Commit a patch to its job's branch. Return False if it changes nothing, and raise IdyllError if it is refused."""
    job = row.job
    repository = context.repository
    if breaches := contract_breaches(job.worker, context.base, result.changes, context.options.secrets):
        raise IdyllError(rejection_message(breaches))
    repository.fetch(commits=[row.start])
    start = repository.snapshot(row.start)
    if not start.changes_to(start.with_changes(result.changes)):
        return False
    if job.revises and (repository.tip(job.revises) != row.start or not context.branches.pull_of(job.revises)):
        raise IdyllError(job_messages.OVERTAKEN)
    base = context.branches.base
    sha = commit_candidate(repository, row.start, base, job, result, context.now)
    # The lock goes in before the push, so that the commands are measured once and the pull request opens complete.
    sha = commit_lock(repository, context.verifier, sha, base, job, result)
    context.branches.put(job.branch, sha)
    return True


def _open_pull(context: Context, job: Job, result: JobResult) -> int:
    """Return the number of the candidate's pull request. Open one unless its branch has, or once had, one."""
    pull = context.branches.pull_of(job.branch)
    if pull and job.revises and job.turn is not None:
        note = turn_messages.added_to_candidate(job, result, _task_number(context, job))
        context.reconciler.apply(EnsureComment(pull.number, f"turn:{job.task_id}", note, quiet=True))
    if not pull:
        pull = next(iter(context.github.closed_pulls(branch=job.branch)), None)
    if not pull:
        pull = _offer(context, job, result)
    if not pull:
        return PULL_REFUSED
    return pull.number


def _offer(context: Context, job: Job, result: JobResult) -> Pull | None:
    tip = context.repository.tip(job.branch)
    if not tip:
        return None
    files = context.repository.snapshot(tip)
    start = context.repository.snapshot(context.repository.merge_base(context.branches.base, tip) or tip)
    locks = [lock for lock in read_locks(files, job.brief.folder) if lock.path not in start]
    description = job_messages.candidate_description(job, result, _task_number(context, job), locks)
    context.reconciler.apply(Offer(job.branch, tip, messages.candidate_title(job, result), description))
    return context.branches.pull_of(job.branch)


def _task_number(context: Context, job: Job) -> int:
    """Return the number of the issue that a job works on, or 0."""
    if task_issue := context.issues.open.get(job.issue_key):
        return task_issue.number
    if job.brief.topic.startswith(TOPIC_PREFIX):
        return job.issue
    return 0


def _sanitized(result: JobResult, secrets: Mapping[str, str]) -> JobResult:
    """Return an untrusted result with its secrets redacted and its texts cut short. A failed job keeps no patch."""

    def safe_line(text: str) -> str:
        return one_line(redacted(text[:LONGEST_MESSAGE], secrets), 600)

    tries = [replace(try_, what=safe_line(try_.what), why=safe_line(try_.why)) for try_ in result.tries[:MOST_TRIES]]
    message = redacted(result.message[-2 * LONGEST_MESSAGE :], secrets)[-LONGEST_MESSAGE:]
    if result.failure:
        result = replace(result, patch=())
    if result.stopped not in STOP_REASONS:
        result = replace(result, stopped="")
    return replace(result, message=message, failure=safe_line(result.failure), tries=tuple(tries))
