"""A job that ends in no candidate is an attempt too, so that the next brief has its tries and a stall is seen."""

from bot.core import paths
from bot.core.effects import Proposal, SetRow
from bot.core.saving import saved_as_before
from bot.core.snapshot import Snapshot
from bot.core.text import one_line
from bot.progress.attempts import Attempt, Grade, read_attempts
from bot.progress.state_file import attempt_lines
from bot.sync.context import Context
from bot.sync.verified import ATTEMPTS_TABLE, PendingAttempt
from bot.work.job import Job, JobResult
from bot.work.job_messages import NO_CHANGE
from bot.work.loop_messages import count_tries

LONGEST_NOTE = 1000


def fruitless_attempt(job: Job, result: JobResult) -> Attempt | None:
    """Return the attempt of a job that made no candidate, if it is worth a line.

    A worker that never got to work tried nothing, and whoever asked for it has seen that. Nobody watches one that
    wasn't asked for, so its failures count towards a stall.
    """
    tries = [try_ for try_ in result.tries if try_.what]
    if not job.task_id or not (tries or job.scheduled):
        return None
    key = f"job-{job.key[:8]}"
    if not tries:
        what = f"A scheduled job of {job.worker.name}"
        if job.turn is not None:
            what = f"A job of {job.worker.name}"
        why = result.failure or next((try_.why for try_ in result.tries), NO_CHANGE)
        if said := result.message.strip():
            why += f" It said: “{one_line(said[-300:])}”"
        return Attempt(job.brief.day, _with_approach(job, what), Grade.FAILED, why, job.task_id, key)
    room = max(LONGEST_NOTE // len(tries), 60)
    notes = dict.fromkeys(one_line(f"{try_.what.rstrip('.')}: {try_.why}", room - 1) for try_ in tries)
    what = f"A loop of {job.worker.name} that kept none of its {count_tries(len(result.tries))}"
    if len(result.tries) == 1:
        what = f"A loop of {job.worker.name} that dropped its one try"
    return Attempt(job.brief.day, _with_approach(job, what), Grade.FAILED, " ".join(notes), job.task_id, key)


def record_fruitless(context: Context, job: Job, result: JobResult) -> None:
    """On GitHub, note the attempt for the standing pull request."""
    if attempt := fruitless_attempt(job, result):
        folder = job.brief.folder
        context.ledger.stage(SetRow(ATTEMPTS_TABLE, f"{folder}:{attempt.key}", PendingAttempt(folder, attempt)))


def _with_approach(job: Job, what: str) -> str:
    if job.title and not job.revises:
        return f"{job.title}: {what}"
    return what


def propose_attempt(attempt: Attempt, folder: str, head: Snapshot, earlier: Snapshot | None) -> Proposal:
    """In a shell, propose the attempt on a branch, after those that are `earlier` there and haven't been merged."""
    path = paths.resolve(folder, paths.ATTEMPTS)
    text = head.text(path) or "# Attempts\n\n"
    written = {each.key for each in read_attempts(text)}
    waiting = []
    if earlier:
        waiting = [each for each in read_attempts(earlier.text(path)) if each.key and each.key not in written]
    text = text.removesuffix("\n") + f"\n{attempt_lines([*waiting, attempt])}\n"
    changes = {path: saved_as_before(head, path, text, references=True)}
    return Proposal(paths.tries_branch(folder), "Record tries that were dropped", changes)
