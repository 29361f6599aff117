"""Under `steward: work`, a candidate from a thread that has come to conflict is made again.

It serves no task, so closing it wouldn't bring its work round again, as it does for the steward's other candidates.
"""

from bot.core.scope import Scope
from bot.core.text import digest
from bot.gate import pull_messages
from bot.goal.worker import find_worker
from bot.progress import trailers
from bot.progress.aim import issues_named
from bot.progress.progress import Progress
from bot.sync.context import Context
from bot.sync.descriptions import note_keys
from bot.threads.entries import entry_name_of
from bot.work.brief import brief_of, shortened, without_hidden_ids
from bot.work.candidates import WorkersPull, read_candidate
from bot.work.daily_jobs import why_no_job_today
from bot.work.job import Job
from bot.work.own_pulls import give_up
from bot.work.queue import JobQueue
from bot.work.rows import queue_jobs
from bot.work.thread_brief import with_entry

MAKE_IT_AGAIN = "Your earlier change conflicts with what was merged since. Make it again in this copy. It was"


def redo_conflicting(context: Context, progress: Progress) -> None:
    base = context.verified.sha
    busy_branches = {row.job.branch for row in JobQueue(context).rows()}
    for pull in context.branches.pulls:
        entries = [entry_name_of(context.issues.key_of(number)) for number in issues_named(pull.body)]
        entry = next(filter(None, entries), "")
        if not entry or pull.branch in busy_branches or pull_messages.why_given_up(note_keys(pull.body)):
            continue
        candidate = read_candidate(context.repository, pull, base)
        if not candidate or candidate.folder != progress.idyll.folder or not _stands_alone(candidate):
            continue
        if context.repository.merge(base, pull.head):
            continue
        if why_no_job_today(context.ledger, progress.idyll, context.now.date()):
            return
        job = _job(context, progress, candidate, entry)
        context.ledger.stage(*queue_jobs(context.ledger, [job], base, context.now))
        context.reconciler.save_ledger()  # before it is closed, so that no crash loses the work
        give_up(context, pull.number, pull_messages.CONFLICTS)


def _stands_alone(candidate: WorkersPull) -> bool:
    """Return whether it is neither a person's now, nor one of the steward's turns, nor one of several rivals."""
    is_a_rival = bool(trailers.read_trailer(candidate.commits[-1], trailers.BATCH))
    return not (candidate.taken_over or candidate.is_stewards or is_a_rival)


def _job(context: Context, progress: Progress, candidate: WorkersPull, entry: str) -> Job:
    scope = Scope(progress.idyll, context.verified.base, progress.report.today)
    brief = with_entry(brief_of(scope), entry, scope, context.view, context.now)
    earlier = without_hidden_ids(progress.idyll, shortened(candidate.pull.body.partition("\n")[2]))
    worker = find_worker(scope.snapshot, candidate.folder, candidate.worker)
    return Job(digest("redo", candidate.pull.head), worker, brief.with_part(MAKE_IT_AGAIN, earlier))
