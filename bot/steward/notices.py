"""Finds what an idyll's owner should be told unasked: slips, deadlines, stuck entries and what the model noticed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from bot.core import paths
from bot.core.doc import Command, Line, Strong
from bot.core.idyll import Ask, Criterion, Measure, Run
from bot.core.result import Reason, Result
from bot.core.scope import Scope
from bot.core.snapshot import Snapshot
from bot.core.text import Plain, day_name, digest, listing, one_line, plural, slug
from bot.goal.source import Source
from bot.progress.deadlines import Deadline, open_deadlines
from bot.progress.next_step import gap_step
from bot.progress.opening import deadline_name
from bot.progress.periods import is_still_under_way, last_period
from bot.progress.progress import Progress
from bot.progress.slips import ended_holds
from bot.progress.verdict_list import SENTENCE_BREAK
from bot.records.library import Library
from bot.render.report import citation_links
from bot.steward.shown_slips import Slip
from bot.threads.overview import read_overview
from bot.verify.ask import check_answer
from bot.verify.measure import measure
from bot.work.sources.state import SourceState, failure_sentences, how_to_mend
from bot.work.work_state import WorkState

WARNING_DAYS = (3, 14)
STEADY = timedelta(days=14)
"""How long a criterion must hold again before its next slip is news."""
RECENT = timedelta(days=14)
"""An older slip is no news. It was there before the steward was turned on."""
LONG_AGO = timedelta(days=90)
"""A deadline that passed before then is no news, and a criterion that flaps may be mentioned again after it."""
LONGEST_NOTICE = 600


@dataclass(frozen=True)
class Notice:
    key: str
    """Names what it is about. It is stored, and holds neither a folder nor an id, since both can change."""
    line: Line
    step: Line = ""
    """What to do about it, where that isn't the idyll's next step anyway."""
    since: date = date.min
    """It has been told if a comment of this day or a later one has its key."""
    slip: Slip | None = None
    """If it tells of a slip, which a reply may have shown already."""


def notices_of(progress: Progress, snapshot: Snapshot, library: Library) -> list[Notice]:
    """Return all that is worth telling just now, whether or not it has been told."""
    slips = _slips(progress, snapshot, library)
    return [*_deadlines(progress, snapshot, library), *slips, *_from_the_model(progress), *_stuck(progress, snapshot)]


def work_notices(state: WorkState) -> list[Notice]:
    return [Notice(_key("work", sentence), sentence) for sentence in state.trouble]


def source_notices(failing: Sequence[tuple[Source, SourceState]]) -> list[Notice]:
    """Return one notice for each source's spell of failures, however its cause changes."""
    return [
        Notice(_key("source", source.name), failure_sentences(source, state), how_to_mend(source), state.since)
        for source, state in failing
    ]


def _key(*parts: Plain) -> str:
    return digest(*parts)[:10]


def _deadlines(progress: Progress, snapshot: Snapshot, library: Library) -> Iterator[Notice]:
    """Yield the nearest warning that each deadline has reached, so that a day with no round loses none."""
    report = progress.report
    for deadline in open_deadlines(report):
        unmet = [each for each in deadline.unmet if _has_failed(each, deadline, progress, snapshot, library)]
        days = (deadline.day - report.today).days
        stage = next((limit for limit in (-1, *WARNING_DAYS) if days <= limit), None)
        if stage is None or days < -LONG_AGO.days or (deadline.unmet and not unmet):
            continue
        name = deadline_name(deadline, report).removeprefix("the")
        lead = Strong(f"The{name} {_when(deadline.day, report.today)}.")
        titles = listing([f"“{criterion.title.rstrip('.')}”" for criterion in unmet])
        why = " The goal has no criteria yet."
        if len(unmet) == 1:
            why = f" Not met: {titles}. {report.results[unmet[0].id].explanation}"
        elif unmet:
            why = f" Not met: {titles}."
        yield Notice(_key("deadline", deadline.day, stage), (lead, why))


def _has_failed(
    criterion: Criterion, deadline: Deadline, progress: Progress, snapshot: Snapshot, library: Library
) -> bool:
    """Return whether a criterion is known not to hold, and didn't on the day of a deadline that has passed."""
    if progress.report.results[criterion.id].transient:
        return False
    then = progress.history.on(criterion.id, deadline.day)
    if not then or not then.result.satisfied:
        return True

    def held_on(day: date) -> bool:
        scope = Scope(progress.idyll, snapshot, day)
        if isinstance(criterion.procedure, Measure):
            return measure(criterion, scope, library).satisfied
        return isinstance(criterion.procedure, Ask) and check_answer(criterion, scope).satisfied

    # With no round to see it, time alone may have ended that verdict. If the files have changed, it can't be told.
    return held_on(then.day) and not held_on(deadline.day)


def _when(day: date, today: date) -> str:
    name = day_name(day, today)
    if day < today:
        return f"passed on {name}"
    if day == today:
        return f"is today, {name}"
    return f"is in {plural((day - today).days, 'day')}, on {name}"


def _slips(progress: Progress, snapshot: Snapshot, library: Library) -> Iterator[Notice]:
    """Yield the criteria that held and don't now."""
    today = progress.report.today
    for criterion, result in progress.report:
        holds = ended_holds(criterion, progress)
        if result.satisfied or result.transient or not holds:
            continue
        slipped = holds[-1][1]
        held_on = max(past.day for past in progress.history.of(criterion.id) if past.result.satisfied)
        if is_still_under_way(criterion, result, held_on, today):
            yield from _missed_period(criterion, progress, snapshot, library)
            continue
        if today - slipped > RECENT:
            continue
        steady_starts = [start + timedelta(days=1) for start, end in holds if end - start >= STEADY]
        line = (Strong(f"“{criterion.title}” no longer holds."), f" {result.explanation}")
        yield Notice(
            _key("slip", criterion.fingerprint),
            (*line, *citation_links(result.citations)),
            gap_step(criterion, progress, workable=isinstance(criterion.procedure, Run)),
            since=max([slipped - LONG_AGO, *steady_starts]),
            slip=Slip.of(criterion, progress.history),
        )


def _missed_period(criterion: Criterion, progress: Progress, snapshot: Snapshot, library: Library) -> Iterator[Notice]:
    """Yield a notice if the last week, month or year ended short, and the one before it didn't.

    Both are measured anew, since their records may have come late. It has the slip's key, so only one of them is told.
    """
    assert isinstance(criterion.procedure, Measure)
    today = progress.report.today
    period, first, last = last_period(criterion.procedure, today)
    if today - last > RECENT:
        return

    def result_on(day: date) -> Result:
        return measure(criterion, Scope(progress.idyll, snapshot, day), library)

    result = result_on(last)
    if result.reason in (Reason.GAP, Reason.NO_EVIDENCE) and result_on(first - timedelta(days=1)).satisfied:
        lead = Strong(f"“{criterion.title}” didn't hold in the {period} to {day_name(last, today)}.")
        line = (lead, f" As of that day: {SENTENCE_BREAK.split(result.explanation)[0]}")
        step = gap_step(criterion, progress)
        yield Notice(_key("slip", criterion.fingerprint), (*line, *citation_links(result.citations)), step, first)


def _from_the_model(progress: Progress) -> Iterator[Notice]:
    if progress.advice:
        for sentence in filter(str.strip, progress.advice.notices):
            yield Notice(_key("advice", slug(sentence, LONGEST_NOTICE)), one_line(sentence, LONGEST_NOTICE))


def _stuck(progress: Progress, snapshot: Snapshot) -> Iterator[Notice]:
    folder = progress.idyll.folder
    today = progress.report.today
    if not paths.has_threads_or_inbox(snapshot, folder):
        return
    for entry in sorted(read_overview(snapshot, folder).entries, key=lambda entry: -entry.stuck_for(today)):
        if days := entry.stuck_for(today):
            line = (Strong(f"{entry.title} is stuck."), f" It has been at {entry.stage} for {plural(days, 'day')}.")
            step = (f"Follow up on {entry.title}, or move it on: ", Command(f"set {entry.name} stage=..."), ".")
            yield Notice(_key("stuck", entry.name, today - timedelta(days)), line, step)
