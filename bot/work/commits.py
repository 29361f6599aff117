"""A patch that kept its contract, as a candidate's commits: the worker's, then the bot's proposed lock."""

from datetime import datetime

from bot.core.repository import Repository
from bot.locks.proposed import proposed_lock
from bot.progress import trailers
from bot.progress.attempts import Attempt
from bot.progress.state_file import attempt_lines
from bot.render import escape
from bot.work import messages as words
from bot.work.job import Job, JobResult


def commit_candidate(
    repository: Repository,
    start: str,
    base: str,
    job: Job,
    handed: JobResult,
    now: datetime,
    graded: Attempt | None = None,
) -> str:
    """Gives its last commit. `start` is what the worker was given, and `base` the default branch's tip now."""
    title = escape.title(words.title(job, handed), 100)
    message = _message(title, job, handed, graded)
    sha = repository.commit([start], handed.changes, message, now)
    # The workflow's token can't push a branch whose workflows differ from the tip's.
    if not job.revises and start != base and (merged := repository.merge(base, sha)):
        sha = repository.commit([base], repository.snapshot(base).changes_to(merged), message, now)
    return sha if job.loop else _with_lock(repository, sha, base, job, title, now)


def already_pushed(repository: Repository, job: Job, base: str) -> bool:
    tip = repository.tip(job.branch)
    return bool(tip and repository.log(tip, exclude=base, grep=f"{trailers.JOB}: {job.key}", limit=1))


def _message(title: str, job: Job, handed: JobResult, graded: Attempt | None) -> str:
    log = "\n".join(escape.title(words.try_text(one), 400) for one in handed.tries)
    signed = [f"{trailers.WORKER}: {job.worker.path}", f"{trailers.JOB}: {job.key}"]
    if dropped := words.dropped(handed):
        signed.append(f"{trailers.DROPPED}: {escape.title(dropped, 600)}")
    if graded:
        signed.append(f"{trailers.ATTEMPT}: {attempt_lines([graded]).removeprefix('- ')}")
    return "\n\n".join(filter(None, [title, log, "\n".join(signed)]))


def _with_lock(repository: Repository, sha: str, base: str, job: Job, title: str, now: datetime) -> str:
    """A revision renews the lock, unless a person has deleted or edited it."""
    if not job.brief.gap:
        return sha
    before, after = repository.snapshot(repository.merge_base(base, sha) or base), repository.snapshot(sha)
    decision = words.decision(job.brief.gap.title, title.replace("\u2060", ""))  # a file needs no escaping
    lock = proposed_lock(job.aim, decision, before, after, job.brief.day)
    if job.revises:
        last_edit = repository.log(sha, exclude=base, path=lock.path, limit=1)
        if not (last_edit and trailers.read_trailer(last_edit[0], trailers.LOCK)):
            return sha
    message = f"Propose a lock on this\n\n{trailers.LOCK}: {lock.name}"
    return repository.commit([sha], {lock.path: lock.text}, message, now)
