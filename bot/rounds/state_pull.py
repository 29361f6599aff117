"""The standing pull request, which proposes STATE.md and ATTEMPTS.md."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from bot.core import paths
from bot.core.effects import Proposal, SetRow
from bot.core.saving import saved_as_before
from bot.core.snapshot import Snapshot
from bot.core.text import Plain, digest
from bot.gate.offered_locks import offered_locks
from bot.locks.messages import carried_lock
from bot.progress import state_file
from bot.progress.attempts import Attempt, read_attempts
from bot.progress.progress import Progress
from bot.steward.agenda import agenda_of
from bot.steward.unasked import drafts_proposed
from bot.sync.context import Context
from bot.sync.reconciler import Plan
from bot.sync.verified import ATTEMPTS_TABLE, pending_attempts
from bot.work.planned_files import planned_files

REFRESH = timedelta(days=7)
_START = "<!-- idyll:state:1 "
_END = "<!-- /idyll:state -->"
# From a line like `<!-- idyll:state:1 date=2026-01-10 verdicts=ab12 facts=cd34 -->` to the closing line,
# with no other opening line between them.
_REGION = re.compile(rf"(?ms)^{_START}date=(\S+) verdicts=(\w+) facts=(\w+) -->$(?:(?!^{_START}).)*?^{_END}$")


@dataclass(frozen=True)
class Region:
    """The part of STATE.md that the bot owns. Its two marker lines are a stored format."""

    text: str
    day: str
    verdicts: str
    facts: str


def propose_state(context: Context) -> None:
    """Bring the standing pull request up to date."""
    context.reconciler.apply_plan(_plan(context))


def _plan(context: Context) -> Plan:
    verified = context.verified
    start = verified.state.start
    changes = dict(verified.drafts)
    basis: list[Plain] = []
    added: list[Attempt] = []
    for progress in verified.progress:
        state_path = progress.idyll.path(paths.STATE)
        merged = _read_region(verified.base, state_path)
        wanted = _wanted_region(context, progress, merged, _read_region(verified.state.pending, state_path))
        if wanted:
            changes[state_path] = _with_region(start, state_path, wanted)

        attempts_path = progress.idyll.path(paths.ATTEMPTS)
        if unwritten := _attempts_missing_from(progress, start):
            changes[attempts_path] = _appended(start, attempts_path, state_file.attempt_lines(unwritten))
        unmerged = _attempts_missing_from(progress, verified.base)
        added += unmerged
        basis.append((_verdicts_of(merged), _verdicts_of(wanted), tuple(attempt.key for attempt in unmerged)))

    locks = offered_locks(context)
    changes |= {lock.path: lock.text.encode() for lock in locks}
    basis += [lock.fingerprint for lock in locks]

    waiting = not context.options.last and any(progress.measuring for progress in verified.progress)
    if (changes or verified.state.pending) and not waiting:
        body = list(state_file.proposal_body(verified.progress, added))
        if verified.drafts:
            body += state_file.drafts_section(start, verified.drafted, list(verified.drafts))
        for lock in locks:
            body += carried_lock(lock)
        yield [Proposal(paths.STATE_BRANCH, state_file.TITLE, changes, body, digest(*basis)), *drafts_proposed(context)]
    yield list(_forget_merged_attempts(context))


def _verdicts_of(region: Region | None) -> str | None:
    if region:
        return region.verdicts
    return None


def _wanted_region(
    context: Context, progress: Progress, merged: Region | None, proposed: Region | None
) -> Region | None:
    """Return a written region that will still do, or else a new one. Values alone are refreshed once a week."""
    report = progress.report
    if not report.results or any(result.transient for _, result in report):  # nothing, or not all, is known yet
        return proposed or merged
    criteria = [(criterion.id, criterion.fingerprint, str(result.verdict)) for criterion, result in report]
    verdicts = digest(*criteria, *(attempt.key for attempt in progress.record))
    if progress.advice:
        verdicts = digest(verdicts, progress.advice.edition)
    facts = digest(*(str(result.value) for _, result in report))
    for region in (merged, proposed):
        if not region or region.verdicts != verdicts:
            continue
        if region.facts == facts or region.day > str(report.today - REFRESH):
            return region
    opening = f"{_START}date={report.today} verdicts={verdicts} facts={facts} -->"
    text = state_file.state_text(progress, agenda_of(progress, planned_files(context)))
    return Region(f"{opening}\n{text}\n{_END}", str(report.today), verdicts, facts)


def _read_region(snapshot: Snapshot | None, path: str) -> Region | None:
    if not snapshot:
        return None
    if match := _REGION.search(snapshot.text(path)):
        return Region(match[0], *match.groups())
    return None


def _with_region(snapshot: Snapshot, path: str, region: Region) -> bytes:
    text = snapshot.text(path)
    if old := _read_region(snapshot, path):
        return saved_as_before(snapshot, path, text.replace(old.text, region.text, 1), references=True)
    return saved_as_before(snapshot, path, f"{text.rstrip() or '# State'}\n\n{region.text}\n", references=True)


def _attempts_missing_from(progress: Progress, snapshot: Snapshot) -> list[Attempt]:
    written = {attempt.key for attempt in read_attempts(snapshot.text(progress.idyll.path(paths.ATTEMPTS)))}
    return [attempt for attempt in progress.record if attempt.key and attempt.key not in written]


def _appended(snapshot: Snapshot, path: str, lines: str) -> bytes:
    text = snapshot.text(path) or "# Attempts\n\n"
    return saved_as_before(snapshot, path, text.removesuffix("\n") + f"\n{lines}\n", references=True)


def _forget_merged_attempts(context: Context) -> Iterator[SetRow]:
    """Remove from the ledger the attempts that have reached the default branch."""
    rows = pending_attempts(context.ledger, context.lineage)
    for progress in context.verified.progress:
        missing = {attempt.key for attempt in _attempts_missing_from(progress, context.verified.base)}
        for key, row in rows.items():
            if row.idyll == progress.idyll.folder and row.attempt.key not in missing:
                yield SetRow(ATTEMPTS_TABLE, key, None, lazy=True)
