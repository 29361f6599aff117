"""The three trends. They stand side by side and are never combined."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Literal

from bot.core.errors import IdyllError
from bot.core.idyll import Criterion, Idyll, Target
from bot.core.repository import Edit
from bot.core.result import Reason, Report, Result, Verdict
from bot.core.text import decode
from bot.goal.parse import parse_idyll
from bot.progress.comparison import Comparison
from bot.progress.history import History, PastVerdict, scale
from bot.verify.question import Question, question_level, questions

WINDOW = timedelta(days=30)
GOAL_WINDOW = timedelta(days=365)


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
        found = self.new or self.old
        assert found
        return found


@dataclass(frozen=True)
class Trends:
    movement: Sequence[Comparison]
    """Each criterion over the window, with both ends held to today's wording."""
    goal: Sequence[Shift]
    question: Literal["none", "narrower", "same", "wider", "moved on", "moved back"]
    asked_since: date | None
    """Since when the next question has stood on its rung."""


def trends(report: Report, history: History, edits: Sequence[Edit]) -> Trends:
    start = report.today - WINDOW
    movement = [Comparison(c, _then(c, result, history, start), result) for c, result in report if not result.transient]
    goal = [_weigh(shift, report, history) for edit in edits for shift in _shifts(edit, report.idyll)]
    now = next(iter(questions(report)), None)
    if not now:
        return Trends(movement, goal, "none", None)
    then = next(iter(questions(replace(report, results={m.criterion.id: m.before for m in movement}))), None)
    if not then or then.criterion != now.criterion:
        later = then and then.criterion.line < now.criterion.line
        return Trends(movement, goal, "moved on" if later else "moved back", _since(now, history))
    step: Literal["same", "narrower", "wider"]
    step = "same" if now.rung == then.rung else "narrower" if now.rung > then.rung else "wider"
    return Trends(movement, goal, step, _since(now, history))


def _then(criterion: Criterion, now: Result, history: History, start: date) -> Result:
    """The result at the window's start, or the earliest since that can be held to today's wording."""
    past = list({entry.day: entry for entry in history.of(criterion.id)}.values())  # each day as it ended
    first = max((at for at, entry in enumerate(past) if entry.day <= start), default=0)
    return next(filter(None, (_restated(entry, criterion, now) for entry in past[first:])), now)


def _restated(entry: PastVerdict, criterion: Criterion, now: Result) -> Result | None:
    if entry.wording == criterion.fingerprint:
        return entry.result
    target, value = criterion.target, entry.value
    comparable = entry.scale == scale(criterion) and entry.unit == now.unit
    if not target or value is None or not comparable or entry.result.verdict is Verdict.NOT_VERIFIABLE:
        return None
    return replace(entry.result, reason=Reason.MET if target.holds(value) else Reason.GAP, gap=target.gap(value))


def _since(question: Question, history: History) -> date | None:
    since = None
    for entry in reversed(history.of(question.criterion.id)):
        if entry.result.satisfied or question_level(question.criterion, entry.result) != question.rung:
            break
        since = entry.day
    return since


def _shifts(edit: Edit, idyll: Idyll) -> Iterator[Shift]:
    if not edit.before or not edit.after:
        return
    try:
        old, new = (parse_idyll(decode(blob.read()), idyll.folder) for blob in (edit.before, edit.after))
    except IdyllError:
        return
    day, gone = edit.when.date(), [c for c in old.criteria if not new.get(c.id)]
    for criterion in new.criteria:
        # An id follows its title, and a title often holds the target, so what is measured tells a rename too.
        renamed = (c for c in gone if scale(c) and scale(c) == scale(criterion))
        was = old.get(criterion.id) or next(renamed, None)
        gone = [c for c in gone if c is not was]
        if not was or was.fingerprint != criterion.fingerprint:
            yield Shift(day, _kind(was, criterion) if was else "added", was, criterion)
    yield from (Shift(day, "removed", criterion, None) for criterion in gone)


def _kind(old: Criterion, new: Criterion) -> Literal["eased", "tightened", "reworded"]:
    if old.target and new.target and scale(old) == scale(new) and old.target.unit == new.target.unit:
        wider, narrower = _covers(new.target, old.target), _covers(old.target, new.target)
        if wider != narrower:
            return "eased" if wider else "tightened"
    return "reworded"


def _covers(outer: Target, inner: Target) -> bool:
    low = outer.low is None or (inner.low is not None and (outer.low, outer.strict) <= (inner.low, inner.strict))
    high = outer.high is None or (inner.high is not None and (outer.high, inner.strict) >= (inner.high, outer.strict))
    return low and high


def _weigh(shift: Shift, report: Report, history: History) -> Shift:
    now = report.results.get(shift.new.id) if shift.new else None
    if not (now and now.satisfied and shift.old and shift.new):
        return shift
    if shift.kind == "eased" and shift.old.target and now.value is not None:
        return replace(shift, flatters=not shift.old.target.holds(now.value))
    before = [entry for entry in history.of(shift.old.id) if entry.wording == shift.old.fingerprint]
    after = [entry for entry in history.of(shift.new.id) if entry.wording == shift.new.fingerprint]
    flipped = bool(before and after) and before[-1].reason is Reason.GAP and after[0].reason is Reason.MET
    return replace(shift, flatters=shift.kind == "reworded" and flipped)
