"""Send a candidate back to its worker when a review requests changes, or when it fails the gate."""

from contextlib import suppress
from dataclasses import replace

from bot.core.effects import EnsureComment
from bot.core.errors import IdyllError
from bot.core.github import Pull, Review
from bot.core.paths import WORK_BRANCHES, has_threads_or_inbox
from bot.core.repository import Interrupted
from bot.core.scope import Scope
from bot.core.text import digest
from bot.gate.schedule import GATES_TABLE, GateRow
from bot.goal.worker import find_worker
from bot.progress.progress import Progress
from bot.progress.trailers import author_of
from bot.sync.context import Context
from bot.sync.markers import trusted_marker
from bot.work import job_messages
from bot.work.brief import Brief, brief_of, shortened
from bot.work.job import Job
from bot.work.queue import REPORT_KEY_PREFIX, JobQueue
from bot.work.repair import MOST_REPAIRS, REPAIR_PREFIX, with_failure
from bot.work.rows import known_job_keys, queue_jobs
from bot.work.tasks import task_for
from bot.work.thread_brief import with_source_thread

MOST_REVISIONS = 3
BATCH_PREFIX = "review-"


def queue_revisions(context: Context) -> None:
    """Queue a revision of each candidate on which a writer has requested changes."""
    busy_branches = {row.job.branch for row in JobQueue(context).rows() if row.stage != "back"}
    for pull in context.branches.pulls:
        if not pull.branch.startswith(WORK_BRANCHES) or pull.fork:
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

    try:
        job = _revision(context, pull, key, batch, len(earlier) + 2)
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
    """Queue a revision of each worker's candidate that fails the gate, with what failed."""
    gates = context.ledger.table(GATES_TABLE, GateRow)
    busy_branches = {row.job.branch for row in JobQueue(context).rows() if row.stage != "back"}
    for pull in context.branches.pulls:
        row = gates.get(str(pull.number))
        if row and row.feedback and row.head == pull.head and pull.branch not in busy_branches:
            with context.writer.recording_failures():
                _queue_repair(context, pull, row)


def _queue_repair(context: Context, pull: Pull, row: GateRow) -> None:
    """Queue one repair for one head. The branch's commits count the repairs, so deleting the ledger adds none."""
    key = digest(REPAIR_PREFIX, pull.head)
    if key in known_job_keys(context.ledger):
        return
    context.repository.fetch(commits=[pull.head])
    commits = context.repository.log(pull.head, exclude=context.verified.sha)
    made = sum(bool(author_of(commit)) for commit in commits)
    if made > MOST_REPAIRS or not all(map(context.repository.sealed, commits)):  # a person has taken it over
        return
    batch = f"{REPAIR_PREFIX}{pull.head[:12]}"
    job = _revision(context, pull, key, batch, made + 1)
    if not job or job.worker.hosted:
        return
    job = replace(job, brief=with_failure(job.brief, row.feedback, row.broke))
    if REPORT_KEY_PREFIX + batch in _reported_revisions(context, pull, REPAIR_PREFIX):
        JobQueue(context).finish(job)
    else:
        context.ledger.stage(*queue_jobs(context.ledger, [job], pull.head, context.now))


def _revision(context: Context, pull: Pull, key: str, batch: str, number: int) -> Job | None:
    """Return a job that adds to a candidate, if a worker made that. Raise if the worker's file can't be read."""
    author = _find_author(context, pull)
    if not author:
        return None
    progress, worker_name = author
    worker = find_worker(context.verified.base, progress.idyll.folder, worker_name)
    brief = _brief_for(context, progress, pull)
    return Job(key, worker, brief, pull.number, pull.title, batch, number, revises=pull.branch)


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


def _find_author(context: Context, pull: Pull) -> tuple[Progress, str] | None:
    """Return the idyll's progress and the worker's name, from the first of a candidate's commits that names one."""
    context.repository.fetch(commits=[pull.head])
    commits = context.repository.log(pull.head, exclude=context.verified.sha)
    author = next(filter(None, map(author_of, commits)), None)
    if not author:
        return None
    folder, worker_name = author
    for progress in context.verified.progress:
        if progress.idyll.folder == folder:
            return progress, worker_name
    return None


def _brief_for(context: Context, progress: Progress, pull: Pull) -> Brief:
    """Return the brief of the task that a candidate names, or one with no gap if that task is gone."""
    base = context.verified.base
    scope = Scope(progress.idyll, base, progress.report.today)
    brief = brief_of(scope)
    aims = context.aims(pull)
    if aims and aims[0].folder == brief.folder:
        with suppress(IdyllError):
            brief = task_for(progress.idyll.find(aims[0].id), progress, base).brief
    if not has_threads_or_inbox(base, brief.folder):
        return brief
    return with_source_thread(brief, pull, scope, context.view, context.now)
