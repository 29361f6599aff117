"""Commit a patch that kept its contract. If it settles some prose, a second commit proposes the lock on that."""

from dataclasses import replace
from datetime import datetime

from bot.core import paths
from bot.core.errors import IdyllError
from bot.core.repository import Repository, reaches
from bot.core.text import listing
from bot.gate.change import Candidate
from bot.gate.settling import settled_lock
from bot.locks.lock import lock_paths
from bot.progress import trailers
from bot.progress.attempts import Attempt
from bot.progress.state_file import attempt_lines
from bot.render import escape
from bot.verify.verifier import Verifier
from bot.work import loop_messages, messages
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
    """Commit a job's patch, and return the commit.

    `start` is the commit that the worker was given, and `base` is the default branch's tip now.
    """
    title = escape.title(messages.candidate_title(job, result), 100)
    message = _commit_message(title, job, result, graded)
    sha = repository.commit([start], result.changes, message, now)
    if not job.revises and start != base:
        return _moved_onto_base(repository, start, sha, base, message, now)
    return sha


def commit_lock(repository: Repository, verifier: Verifier, sha: str, base: str, job: Job, result: JobResult) -> str:
    """Judge a candidate's prose, add a commit with the lock on what it settles, and return its last commit.

    A revision renews or withdraws the candidate's lock, unless a person has taken it off or edited it.
    """
    folder = job.brief.folder
    merged = repository.merge(base, sha)
    lock_edits = repository.log(sha, exclude=base, path=paths.resolve(folder, paths.LOCKS), limit=1)
    if not merged or any(not trailers.read_trailer(edit, trailers.LOCK) for edit in lock_edits):
        return sha
    base_files = repository.snapshot(base)
    changes: dict[str, str | None] = {path: None for path in lock_paths(merged, folder) if path not in base_files}
    message = f"Withdraw the proposed lock\n\n{trailers.LOCK}: none"
    how = messages.candidate_title(job, result)
    if job.revises:
        how = job.title.replace(WORD_JOINER, "")  # A file needs no escaping.
    if lock := settled_lock(Candidate(verifier, base_files, merged).change_to(folder), how, job.brief.day):
        changes[lock.path] = lock.text
        message = f"Propose a lock on what this settles\n\n{trailers.LOCK}: {lock.name}"
    if not merged.changes_to(merged.with_changes(changes)):
        return sha
    return repository.commit([sha], changes, message, verifier.clock.now)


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
    rewritten = not reaches(repository, base, start)
    other_side = base
    if rewritten:
        # With the base's files as a child of `start`, the merge takes nothing from `sha` but the worker's own change.
        other_side = repository.commit([start], repository.snapshot(start).changes_to(base_files), message, now)
    if merged := repository.merge(other_side, sha):
        return repository.commit([base], base_files.changes_to(merged), message, now)
    if rewritten:
        raise IdyllError(HISTORY_REWRITTEN)
    return sha


def _what_it_does(job: Job, result: JobResult) -> str:
    """Return the name of the attempt, if the candidate's title won't do: a loop's kept changes, or a revision."""
    if job.loop:
        kept = dict.fromkeys(try_.what.rstrip(".") for try_ in result.tries if try_.kept and try_.what)
        return listing(list(kept), most=4)
    if job.revises or job.turn is not None:
        return result.headline
    return ""


def _commit_message(title: str, job: Job, result: JobResult, graded: Attempt | None) -> str:
    tries = "\n".join(escape.title(loop_messages.try_line(try_), 400) for try_ in result.tries)
    trailer_lines = [f"{trailers.WORKER}: {job.worker.path}", f"{trailers.JOB}: {job.key}"]
    if job.turn is not None or job.task_id != job.criterion:
        trailer_lines.append(f"{trailers.FOR}: {job.task_id}")
    if job.turn is not None:
        trailer_lines.append(f"{trailers.TURN}: {job.turn}")
    if job.batch:
        trailer_lines.append(f"{trailers.BATCH}: {job.batch}")
    if dropped := messages.dropped(result):
        trailer_lines.append(f"{trailers.DROPPED}: {escape.title(dropped, 600)}")
    did = _what_it_does(job, result)
    if did:
        trailer_lines.append(f"{trailers.DID}: {job.branch} {escape.title(did)}")
    if graded:
        graded = replace(graded, what=did or graded.what)
        trailer_lines.append(f"{trailers.ATTEMPT}: {attempt_lines([graded]).removeprefix('- ')}")
    paragraphs = [title, tries, "\n".join(trailer_lines)]
    return "\n\n".join(filter(None, paragraphs))
