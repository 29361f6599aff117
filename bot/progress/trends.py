"""Works out the trends of the results, of the goal itself and of the next question. They are never combined."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import pairwise
from typing import Literal

from bot.core.idyll import Criterion, Idyll, Target
from bot.core.repository import Edit
from bot.core.result import Flaw, Reason, Report, Result, Verdict
from bot.progress.comparison import Comparison
from bot.progress.history import History, PastVerdict, scale_of
from bot.progress.periods import is_of_earlier_period, start_of_comparison
from bot.progress.renames import read_version, retitled
from bot.verify.question import Question, is_finished, judges_question, question_level, questions

WINDOW = timedelta(days=30)

QuestionTrend = Literal["none", "narrower", "same", "wider", "moved on", "moved back"]


@dataclass(frozen=True)
class Shift:
    """A change to the criteria themselves."""

    day: date
    kind: Literal["added", "removed", "eased", "tightened", "reworded"]
    old: Criterion | None
    new: Criterion | None
    flatters: bool = False
    """The criterion is satisfied now, and wouldn't be without this change."""

    @property
    def criterion(self) -> Criterion:
        criterion = self.new or self.old
        assert criterion
        return criterion


@dataclass(frozen=True)
class Trends:
    movement: Sequence[Comparison]
    """Each criterion over the window, with both ends held to today's wording."""
    goal: Sequence[Shift]
    question: QuestionTrend
    asked_since: date | None
    """The day since which this has been the next question."""


def trends(report: Report, history: History, edits: Sequence[Edit]) -> Trends:
    """Return an idyll's trends. `edits` are those of its IDEAL.md."""
    movement = [
        Comparison(criterion, _result_at_start(criterion, result, history, report.today), result)
        for criterion, result in report
        if not result.transient
    ]
    shifts = [shift for edit in edits for shift in _shifts(edit, report.idyll)]
    goal = [replace(shift, flatters=_flatters(shift, report, history)) for shift in shifts]
    question = _next_question(report)
    if not question:
        return Trends(movement, goal, "none", None)
    results_at_start = {comparison.criterion.id: comparison.before for comparison in movement}
    question_at_start = _next_question(replace(report, results=results_at_start))
    trend = _question_trend(question_at_start, question)
    return Trends(movement, goal, trend, _asked_since(question, report, history))


def _next_question(report: Report) -> Question | None:
    return next(iter(questions(report)), None)


def _question_trend(then: Question | None, now: Question) -> QuestionTrend:
    if not then:
        return "moved back"
    if then.criterion != now.criterion:
        if then.criterion.line < now.criterion.line:
            return "moved on"
        return "moved back"
    if then.result.findings and now.result.findings:
        return _trend_of_findings(then.result.findings, now.result.findings)
    if now.level == then.level:
        return "same"
    if now.level > then.level:
        return "narrower"
    return "wider"


def _trend_of_findings(then: Sequence[Flaw], now: Sequence[Flaw]) -> QuestionTrend:
    """A question is narrower when fewer findings remain, or when one of as many asks for less than it did."""
    if len(now) < len(then):
        return "narrower"
    if len(now) > len(then):
        return "wider"
    narrowed_then = {flaw.id: flaw.narrowed for flaw in then}
    if any(flaw.narrowed > narrowed_then.get(flaw.id, 0) for flaw in now):
        return "narrower"
    return "same"


def _result_at_start(criterion: Criterion, now: Result, history: History, today: date) -> Result:
    """Return the result at the window's start, or the earliest since that can be held to today's wording."""
    start = start_of_comparison(criterion, today - WINDOW, today)
    last_of_each_day = list({past.day: past for past in history.of(criterion.id)}.values())
    first = max((index for index, past in enumerate(last_of_each_day) if past.day <= start), default=0)
    for past in last_of_each_day[first:]:
        if past.day > start and is_of_earlier_period(criterion, past.day, today):
            continue
        if result := _restated(past, criterion, now):
            return result
    return now


def _restated(past: PastVerdict, criterion: Criterion, now: Result) -> Result | None:
    """Return a past result as today's wording would have given it, or None if that can't be told."""
    if past.wording == criterion.fingerprint:
        return past.result
    target = criterion.target
    comparable = past.scale == scale_of(criterion) and past.unit == now.unit
    if not target or past.value is None or not comparable or past.result.verdict is Verdict.NOT_VERIFIABLE:
        return None
    reason = Reason.GAP
    if target.holds(past.value):
        reason = Reason.MET
    return replace(past.result, reason=reason, gap=target.gap(past.value))


def _asked_since(question: Question, report: Report, history: History) -> date | None:
    """Return the day on which the question arose, or on which the criteria before it made way, if that was later."""
    since = None
    for past in reversed(history.of(question.criterion.id)):
        if not _asks_the_same(question, past.result):
            break
        since = past.day
    if not since:
        return None
    for criterion, result in report:
        if criterion.line < question.criterion.line and is_finished(criterion, result):
            since = max(since, _last_turned_satisfied(history.of(criterion.id)))
    return since


def _asks_the_same(question: Question, past: Result) -> bool:
    if past.satisfied or question_level(question.criterion, past) != question.level:
        return False
    own_words = judges_question(question.result)
    return not own_words or not past.judgement or past.next == own_words


def _last_turned_satisfied(verdicts: Sequence[PastVerdict]) -> date:
    turns = [later.day for earlier, later in pairwise(verdicts) if not earlier.result.satisfied]
    return max(turns, default=date.min)


def _shifts(edit: Edit, idyll: Idyll) -> Iterator[Shift]:
    """Yield what one edit of IDEAL.md did to the criteria."""
    old = read_version(edit.before, idyll.folder)
    new = read_version(edit.after, idyll.folder)
    if not old or not new:
        return
    day = edit.when.date()
    new_ids = retitled(old, new)
    earlier = {new_ids.get(criterion.id, criterion.id): criterion for criterion in old.criteria}
    for criterion in new.criteria:
        previous = earlier.pop(criterion.id, None)
        if not previous:
            yield Shift(day, "added", None, criterion)
        elif previous.fingerprint != criterion.fingerprint:
            yield Shift(day, _kind_of_change(previous, criterion), previous, criterion)
    for criterion in earlier.values():
        yield Shift(day, "removed", criterion, None)


def _kind_of_change(old: Criterion, new: Criterion) -> Literal["eased", "tightened", "reworded"]:
    if old.target and new.target and scale_of(old) == scale_of(new) and old.target.unit == new.target.unit:
        wider = _covers(new.target, old.target)
        narrower = _covers(old.target, new.target)
        if wider and not narrower:
            return "eased"
        if narrower and not wider:
            return "tightened"
    return "reworded"


def _covers(outer: Target, inner: Target) -> bool:
    """Return whether every value that satisfies `inner` satisfies `outer`. At equal bounds, strictness decides."""
    low = outer.low is None or (inner.low is not None and (outer.low, outer.strict) <= (inner.low, inner.strict))
    high = outer.high is None or (inner.high is not None and (outer.high, inner.strict) >= (inner.high, outer.strict))
    return low and high


def _flatters(shift: Shift, report: Report, history: History) -> bool:
    """Return whether the criterion is satisfied now, and wouldn't be without this change."""
    if not shift.old or not shift.new:
        return False
    now = report.results.get(shift.new.id)
    if not now or not now.satisfied:
        return False
    if shift.kind == "eased" and shift.old.target and now.value is not None:
        return not shift.old.target.holds(now.value)
    before = [past for past in history.of(shift.new.id) if past.wording == shift.old.fingerprint]
    after = [past for past in history.of(shift.new.id) if past.wording == shift.new.fingerprint]
    if shift.kind != "reworded" or not before or not after:
        return False
    return before[-1].reason is Reason.GAP and after[0].reason is Reason.MET
