"""Commit a patch that kept its contract. A candidate has the worker's commit, and then one that proposes a lock."""

from datetime import datetime

from bot.core.errors import IdyllError
from bot.core.repository import Repository
from bot.locks.proposed import proposed_lock
from bot.progress import trailers
from bot.progress.attempts import Attempt
from bot.progress.state_file import attempt_lines
from bot.render import escape
from bot.work import job_messages, loop_messages, messages
from bot.work.job import Job, JobResult

WORD_JOINER = "\u2060"
"""The invisible character with which a title is escaped for GitHub."""
HISTORY_REWRITTEN = (
    "The default branch's history was rewritten while it worked, and its patch conflicts with the new one. "
    "The patch was left out, so that nothing that was removed comes back."
)


def commit_candidate(
    repository: Repository,
    start: str,
    base: str,
    job: Job,
    result: JobResult,
    now: datetime,
    graded: Attempt | None = None,
) -> str:
    """Commit a job's patch, and return the candidate's last commit.

    `start` is the commit that the worker was given, and `base` is the default branch's tip now.
    """
    title = escape.title(messages.candidate_title(job, result), 100)
    message = _commit_message(title, job, result, graded)
    sha = repository.commit([start], result.changes, message, now)
    if not job.revises and start != base:
        sha = _moved_onto_base(repository, start, sha, base, message, now)
    if job.loop:
        return sha
    return _commit_lock(repository, sha, base, job, title, now)


def already_pushed(repository: Repository, job: Job, base: str) -> bool:
    """Return whether the job's branch holds a commit of this job."""
    tip = repository.tip(job.branch)
    if not tip:
        return False
    return bool(repository.log(tip, exclude=base, grep=f"{trailers.JOB}: {job.key}", limit=1))


def _moved_onto_base(repository: Repository, start: str, sha: str, base: str, message: str, now: datetime) -> str:
    """Return a commit on `base` that makes the change from `start` to `sha`, or `sha` if that conflicts.

    The workflow's token can't push a branch whose workflows differ from the tip's. If `start` is no longer in the
    base's history, it may hold what a person purged, so a conflict raises IdyllError.
    """
    base_files = repository.snapshot(base)
    rewritten = repository.merge_base(base, start) != start
    other_side = base
    if rewritten:
        # With the base's files as a child of `start`, the merge takes nothing from `sha` but the worker's own change.
        other_side = repository.commit([start], repository.snapshot(start).changes_to(base_files), message, now)
    if merged := repository.merge(other_side, sha):
        return repository.commit([base], base_files.changes_to(merged), message, now)
    if rewritten:
        raise IdyllError(HISTORY_REWRITTEN)
    return sha


def _commit_message(title: str, job: Job, result: JobResult, graded: Attempt | None) -> str:
    tries = "\n".join(escape.title(loop_messages.try_line(try_), 400) for try_ in result.tries)
    trailer_lines = [f"{trailers.WORKER}: {job.worker.path}", f"{trailers.JOB}: {job.key}"]
    if job.batch:
        trailer_lines.append(f"{trailers.BATCH}: {job.batch}")
    if dropped := messages.dropped(result):
        trailer_lines.append(f"{trailers.DROPPED}: {escape.title(dropped, 600)}")
    if graded:
        trailer_lines.append(f"{trailers.ATTEMPT}: {attempt_lines([graded]).removeprefix('- ')}")
    paragraphs = [title, tries, "\n".join(trailer_lines)]
    return "\n\n".join(filter(None, paragraphs))


def _commit_lock(repository: Repository, sha: str, base: str, job: Job, title: str, now: datetime) -> str:
    """Add a commit that proposes a lock, and return the candidate's last commit.

    A job with no gap gets no lock. A revision renews its lock, unless a person has deleted or edited it.
    """
    if not job.brief.gap:
        return sha
    before = repository.snapshot(repository.merge_base(base, sha) or base)
    after = repository.snapshot(sha)
    plain_title = title.replace(WORD_JOINER, "")  # A file needs no escaping.
    decision = job_messages.lock_decision(job.brief.gap.title, plain_title)
    lock = proposed_lock(job.aim, decision, before, after, job.brief.day)
    if job.revises:
        last_edit = repository.log(sha, exclude=base, path=lock.path, limit=1)
        last_edited_by_bot = last_edit and trailers.read_trailer(last_edit[0], trailers.LOCK)
        if not last_edited_by_bot:
            return sha
    message = f"Propose a lock on this\n\n{trailers.LOCK}: {lock.name}"
    return repository.commit([sha], {lock.path: lock.text}, message, now)
