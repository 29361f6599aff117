"""Send a candidate back to its worker when a review requests changes, or when it fails the gate."""

from dataclasses import replace

from bot.core.effects import EnsureComment
from bot.core.errors import IdyllError
from bot.core.github import Pull, Review
from bot.core.repository import Interrupted
from bot.core.text import digest
from bot.gate.schedule import GATES_TABLE, GateRow
from bot.goal.worker import find_worker
from bot.sync.context import Context
from bot.sync.markers import trusted_marker
from bot.work import job_messages
from bot.work.brief import shortened
from bot.work.candidates import WorkersPull, read_candidate, revision_brief
from bot.work.job import Job
from bot.work.planned_files import planned_files
from bot.work.queue import REPORT_KEY_PREFIX, JobQueue
from bot.work.repair import MOST_REPAIRS, REPAIR_PREFIX, with_failure
from bot.work.rows import known_job_keys, queue_jobs

MOST_REVISIONS = 3
BATCH_PREFIX = "review-"


def queue_revisions(context: Context) -> None:
    """Queue a revision of each candidate on which a writer has requested changes."""
    busy_branches = {row.job.branch for row in JobQueue(context).rows() if row.stage != "back"}
    for pull in context.branches.pulls:
        if not pull.by_a_worker:
            continue
        if not pull.updated or pull.updated < context.cursor.since:
            continue
        if pull.branch in busy_branches:
            context.cursor.hold(pull.updated)
            continue
        with context.retrying_from(pull.updated):
            _queue_revision(context, pull)


def _queue_revision(context: Context, pull: Pull) -> None:
    reviews = _change_requests(context, pull)
    if not reviews:
        return
    key = digest(BATCH_PREFIX, reviews[-1].id)
    if key in known_job_keys(context.ledger):
        return
    batch = f"{BATCH_PREFIX}{reviews[-1].id}"
    report_key = REPORT_KEY_PREFIX + batch
    earlier = _reported_revisions(context, pull, BATCH_PREFIX)
    if report_key in earlier:
        return
    if len(earlier) >= MOST_REVISIONS:
        comment = EnsureComment(pull.number, f"{REPORT_KEY_PREFIX}enough", job_messages.TOO_MANY_REVISIONS)
        context.reconciler.apply(comment)
        return

    candidate = read_candidate(context.repository, pull, context.verified.sha)
    try:
        job = candidate and _revision(context, candidate, key, batch)
    except Interrupted:
        raise
    except IdyllError as error:
        context.reconciler.apply(EnsureComment(pull.number, report_key, job_messages.cannot_revise(error)))
        return
    if job:
        request = shortened("\n\n".join(review.body for review in reviews)) or job_messages.REVIEW_WITHOUT_DETAILS
        job = replace(job, brief=job.brief.with_part(job_messages.REVIEW_TITLE, request))
        context.ledger.stage(*queue_jobs(context.ledger, [job], pull.head, context.now))


def queue_repairs(context: Context) -> None:
    """Queue a revision of each candidate that fails the gate, with what failed. The steward sees to its own."""
    gates = context.ledger.table(GATES_TABLE, GateRow)
    busy_branches = {row.job.branch for row in JobQueue(context).rows() if row.stage != "back"}
    for pull in context.branches.pulls:
        row = gates.get(str(pull.number))
        if row and row.feedback and row.head == pull.head and pull.branch not in busy_branches:
            with context.writer.recording_failures():
                _queue_repair(context, pull, row)


def _queue_repair(context: Context, pull: Pull, row: GateRow) -> None:
    candidate = read_candidate(context.repository, pull, context.verified.sha)
    if not candidate or candidate.is_stewards or candidate.left_behind or not may_repair(context, candidate):
        return
    job = repair_job(context, candidate, row)
    if job and REPORT_KEY_PREFIX + job.batch in _reported_revisions(context, pull, REPAIR_PREFIX):
        JobQueue(context).finish(job)
    elif job:
        context.ledger.stage(*queue_jobs(context.ledger, [job], pull.head, context.now))


def may_repair(context: Context, candidate: WorkersPull) -> bool:
    """Return whether a failing candidate may go back to its worker."""
    return bool(_repair_key(context, candidate)) and not candidate.taken_over and candidate.repairs < MOST_REPAIRS


def _repair_key(context: Context, candidate: WorkersPull) -> str:
    """Return the key of a head's next repair, or '' if it has had them all.

    It has one. The steward's has a second if the first brings nothing back, since the candidate is otherwise closed.
    """
    keys = [digest(REPAIR_PREFIX, candidate.pull.head)]
    if candidate.is_stewards:
        keys.append(digest(REPAIR_PREFIX, candidate.pull.head, 2))
    known = known_job_keys(context.ledger)
    return next((key for key in keys if key not in known), "")


def repair_job(context: Context, candidate: WorkersPull, row: GateRow) -> Job | None:
    """Return the job that mends a candidate, unless its worker is a hosted one."""
    job = _revision(context, candidate, _repair_key(context, candidate), f"{REPAIR_PREFIX}{candidate.pull.head[:12]}")
    if not job or job.worker.hosted:
        return None
    return replace(job, brief=with_failure(job.brief, row.feedback, row.broke))


def _revision(context: Context, candidate: WorkersPull, key: str, batch: str) -> Job | None:
    """Return a job that adds to a candidate, unless its idyll is gone. Raise if the worker's file can't be read."""
    for progress in context.verified.progress:
        if progress.idyll.folder == candidate.folder:
            worker = find_worker(context.verified.base, candidate.folder, candidate.worker)
            brief = revision_brief(candidate, progress, planned_files(context), context.view, context.now)
            return candidate.revision(key, worker, brief, batch)
    return None


def _change_requests(context: Context, pull: Pull) -> list[Review]:
    """Return each writer's latest review, if it requests changes to the current commit. The oldest comes first."""
    if not any(post.requests_changes and post.number == pull.number for post in context.review_posts):
        return []  # this spares an idle round a request for each candidate
    reviews = context.github.reviews(pull.number)
    latest = {review.author: review for review in reviews if review.state != "COMMENTED"}
    requests = []
    for review in latest.values():
        wants_changes = review.state == "CHANGES_REQUESTED" and review.sha == pull.head
        if wants_changes and not review.author.bot and context.github.can_write(review.author):
            requests.append(review)
    return sorted(requests, key=lambda review: review.id)


def _reported_revisions(context: Context, pull: Pull, prefix: str) -> set[str]:
    """Return the keys of the bot's comments that report a revision.

    Revisions are counted by these comments, so that deleting the ledger sends nothing back again.
    """
    keys = set()
    for comment in context.github.comments(None, pull.number):
        marker = trusted_marker(comment, context.github)
        if marker and marker.key.startswith(REPORT_KEY_PREFIX + prefix):
            keys.add(marker.key)
    return keys
