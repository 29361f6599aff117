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
from bot.progress import state_file as words
from bot.progress.attempts import Attempt, read_attempts
from bot.progress.progress import Progress
from bot.sync.context import Context
from bot.sync.reconciler import Plan
from bot.sync.verified import PendingAttempt

REFRESH = timedelta(days=7)
_START, _END = "<!-- idyll:state:1 ", "<!-- /idyll:state -->"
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
    start, changes, basis, added = context.verified.state.start, dict[str, bytes](), list[Plain](), list[Attempt]()
    for progress in context.verified.progress:
        state, log = progress.idyll.path(paths.STATE), progress.idyll.path(paths.ATTEMPTS)
        merged = _region(context.verified.base, state)
        if region := _wanted(progress, merged, _region(context.verified.state.pending, state)):
            changes[state] = _with_region(start, state, region)
        if new := _missing(progress, start):
            changes[log] = _appended(start, log, words.attempt_lines(new))
        added += (unmerged := _missing(progress, context.verified.base))
        verdicts = [one.verdicts if one else None for one in (merged, region)]
        basis.append((*verdicts, tuple(a.key for a in unmerged)))
    waiting = any(progress.measuring for progress in context.verified.progress)
    if (changes or context.verified.state.pending) and (context.options.last or not waiting):
        body = words.proposal_body(context.verified.progress, added)
        yield [Proposal(paths.STATE_BRANCH, words.TITLE, changes, body, digest(*basis))]
    yield list(_arrived(context))


def _wanted(progress: Progress, *written: Region | None) -> Region | None:
    """The first written region that will still do, else a new one. Values alone are refreshed once a week."""
    report = progress.report
    if not report.results or any(result.transient for _, result in report):  # nothing, or not all, is known yet
        return next(filter(None, reversed(written)), None)
    verdicts = digest(*((c.id, c.fingerprint, str(r.verdict)) for c, r in report), *(a.key for a in progress.attempts))
    facts = digest(*(str(result.value) for _, result in report))
    for region in written:
        if (
            region
            and region.verdicts == verdicts
            and (region.facts == facts or region.day > str(report.today - REFRESH))
        ):
            return region
    opening = f"{_START}date={report.today} verdicts={verdicts} facts={facts} -->"
    return Region(f"{opening}\n{words.state_text(progress)}\n{_END}", str(report.today), verdicts, facts)


def _region(snapshot: Snapshot | None, path: str) -> Region | None:
    found = _REGION.search(snapshot.text(path)) if snapshot else None
    return Region(found[0], *found.groups()) if found else None


def _with_region(snapshot: Snapshot, path: str, region: Region) -> bytes:
    text = snapshot.text(path)
    if old := _region(snapshot, path):
        return saved_as_before(snapshot, path, text.replace(old.text, region.text, 1), references=True)
    return saved_as_before(snapshot, path, f"{text.rstrip() or '# State'}\n\n{region.text}\n", references=True)


def _missing(progress: Progress, snapshot: Snapshot) -> list[Attempt]:
    written = {attempt.key for attempt in read_attempts(snapshot.text(progress.idyll.path(paths.ATTEMPTS)))}
    return [attempt for attempt in progress.attempts if attempt.key and attempt.key not in written]


def _appended(snapshot: Snapshot, path: str, lines: str) -> bytes:
    text = snapshot.text(path) or "# Attempts\n\n"
    return saved_as_before(snapshot, path, text.removesuffix("\n") + f"\n{lines}\n", references=True)


def _arrived(context: Context) -> Iterator[SetRow]:
    """The ledger can forget the attempts that have reached the default branch."""
    rows = context.ledger.table("attempts", PendingAttempt)
    for progress in context.verified.progress:
        missing = {attempt.key for attempt in _missing(progress, context.verified.base)}
        for key, row in rows.items():
            if row.idyll == progress.idyll.folder and row.attempt.key not in missing:
                yield SetRow("attempts", key, None, lazy=True)
