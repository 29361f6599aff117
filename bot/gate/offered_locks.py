"""Offers a lock in the standing pull request, for a merge that settled some prose and carried no lock of its own."""

from dataclasses import dataclass, replace
from datetime import datetime

from bot.core import paths
from bot.core.effects import SetRow
from bot.core.github import Pull
from bot.core.idyll import Judged
from bot.core.text import one_line
from bot.gate.change import Candidate, Change
from bot.gate.merge_grades import fetch_closed, may_wait, tip_before_merge
from bot.gate.settling import changed_prose, prose_comparisons, settled_lock
from bot.locks.flawed import without_flawed
from bot.locks.lock import Lock, free_lock_path, lock_paths, read_lock, read_locks
from bot.locks.pins import missing_pins
from bot.progress import trailers
from bot.progress.progress import Progress
from bot.sync.context import Context

TABLE = "offered-locks"


@dataclass(frozen=True)
class OfferRow:
    """A lock that a merge gave rise to. It is stored in the ledger by field name: a new field needs a default."""

    folder: str
    path: str
    text: str
    when: datetime
    open: bool = True
    """Whether it is still on offer. The row stays, so that it isn't offered twice."""


def offer_locks(context: Context) -> None:
    """Note the lock of each merge since the cursor, and end the offers that a person has answered."""
    for key, row in _rows(context).items():
        with context.writer.recording_failures():
            if row.open and _is_answered(context, row):
                context.ledger.stage(SetRow(TABLE, key, replace(row, open=False, text="")))
    for progress in context.verified.progress:
        if not any(isinstance(criterion.procedure, Judged) for criterion in progress.idyll.criteria):
            continue
        for pull in context.closed_pulls:
            if pull.merge and pull.closed and pull.base == context.site.default_branch and not _is_proposal(pull):
                with context.retrying_from(pull.closed):
                    _offer(context, progress, pull)


def offered_locks(context: Context) -> list[Lock]:
    """Return the locks on offer whose words still stand, without the sentences that a finding has since quoted."""
    base = context.verified.base
    locks = [_lock_of(context, row) for row in _rows(context).values() if row.open and row.path not in base]
    results = [result for progress in context.verified.progress for _, result in progress.checked]
    offered = []
    for lock in locks:
        sound = without_flawed(lock.passages, lock.folder, base, results)
        trimmed = replace(lock, passages=tuple(sound))
        if (sound or not lock.passages) and not missing_pins(trimmed, base):
            offered.append(trimmed)
    return offered


def _rows(context: Context) -> dict[str, OfferRow]:
    return context.ledger.table(TABLE, OfferRow)


def _lock_of(context: Context, row: OfferRow) -> Lock:
    return read_lock(context.verified.base.with_changes({row.path: row.text}), row.folder, row.path)


def _is_proposal(pull: Pull) -> bool:
    return pull.branch.startswith("idyll/") and not pull.branch.startswith(paths.WORK_BRANCHES) and not pull.fork


def _is_answered(context: Context, row: OfferRow) -> bool:
    """Return whether a person has merged or closed the pull request with this lock, or edited or deleted it there."""
    repository = context.repository
    if row.path in context.verified.base:
        return True
    for pull in context.closed_pulls:
        if pull.branch == paths.STATE_BRANCH and not pull.fork and pull.closed and pull.closed >= row.when:
            repository.fetch(commits=[pull.head])
            if row.path in repository.snapshot(pull.head):
                return True
    tip = repository.tip(paths.STATE_BRANCH)
    if not tip:
        return False
    edits = repository.log(tip, exclude=context.verified.sha, path=row.path, merges=False)
    return not all(map(repository.sealed, edits))


def _offer(context: Context, progress: Progress, pull: Pull) -> None:
    folder = progress.idyll.folder
    key = f"{folder}:{pull.merge}"
    if key in _rows(context) or not fetch_closed(context, pull, [pull.merge, pull.head]):
        return
    repository = context.repository
    before = tip_before_merge(repository, pull)
    change = Candidate(context.verifier, repository.snapshot(before), repository.snapshot(pull.merge)).change_to(folder)
    if not _may_have_settled(change, progress) or _had_a_lock(context, change, pull, before):
        return
    if pull.closed and may_wait(context, pull) and _is_undecided(change):
        context.cursor.hold(pull.closed)
    elif lock := settled_lock(change, f"{one_line(pull.title, 200)} (PR {pull.number})", progress.report.today):
        if any(kept.decision == lock.decision for kept in read_locks(context.verified.base, folder)):
            return  # It was offered and merged, and the ledger has since been deleted.
        taken = context.verified.base.with_changes({row.path: row.text for row in _rows(context).values()})
        path = free_lock_path([taken], folder, lock.name)
        context.ledger.stage(SetRow(TABLE, key, OfferRow(folder, path, lock.text, context.now)))


def _may_have_settled(change: Change, progress: Progress) -> bool:
    """Return whether a merge changed the prose of a criterion that now holds, or may. If not, no model is asked."""
    for criterion, result in progress.checked:
        if (result.satisfied or result.transient) and changed_prose(change, criterion):
            return True
    return False


def _had_a_lock(context: Context, change: Change, pull: Pull, before: str) -> bool:
    """Return whether a pull request brought a lock, or a person took off the one that the bot proposed on it."""
    candidate = change.candidate
    if any(path not in candidate.base for path in lock_paths(candidate.merged, change.folder)):
        return True
    return bool(context.repository.log(pull.head, exclude=before, grep=f"{trailers.LOCK}: ", limit=1))


def _is_undecided(change: Change) -> bool:
    return any(compared.before.transient or compared.after.transient for compared in prose_comparisons(change))
