"""Attempts in the world: opened with `try`, and graded on their date from the verdicts then and now."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from itertools import pairwise
from statistics import median

from bot.core.decisions import read_decisions
from bot.core.idyll import Criterion, Measure
from bot.core.quantity import show
from bot.core.result import Reading, Reason, Result
from bot.core.scope import Scope
from bot.core.text import day_name, digest, plural
from bot.progress.attempts import Attempt, Yield, grade
from bot.progress.comparison import Comparison
from bot.progress.history import History
from bot.records.library import Library
from bot.verify.measure import measure

UNKNOWN = Result(Reason.NO_EVIDENCE, "")


@dataclass(frozen=True)
class Trial:
    what: str
    criterion: str
    wording: str
    start: date
    until: date
    key: str


def read_trials(scope: Scope) -> list[Trial]:
    found = []
    for d in read_decisions(scope.snapshot, scope.idyll.folder, "try"):
        with suppress(KeyError, ValueError):
            until, key = date.fromisoformat(d.fields["until"]), digest(d.path.rpartition("/")[2])[:8]
            found.append(Trial(d.note, d.fields["for"], d.fields.get("wording", ""), d.day, until, key))
    return [trial for trial in found if trial.start <= scope.today]


def entries(
    trials: Sequence[Trial], written: Sequence[Attempt], scope: Scope, history: History, library: Library
) -> Iterator[Attempt]:
    """Each trial's opening entry and, once its date has come, its result, unless that is written already."""
    known = {attempt.key for attempt in written}
    for trial in trials:
        note = f"Open until {day_name(trial.until)}."
        yield Attempt(trial.start, trial.what, Yield.UNCLEAR, note, trial.criterion, f"try-{trial.key}")
        if trial.until <= scope.today and f"result-{trial.key}" not in known:
            outcome, note = _result(trial, trials, scope, history, library)
            yield Attempt(trial.until, trial.what, outcome, note, trial.criterion, f"result-{trial.key}")


def _result(
    trial: Trial, trials: Sequence[Trial], scope: Scope, history: History, library: Library
) -> tuple[Yield, str]:
    criterion = scope.idyll.get(trial.criterion)
    if not criterion or trial.wording not in ("", criterion.fingerprint):
        return Yield.UNCLEAR, "The criterion changed meanwhile."
    aim = Comparison(criterion, *(_on(day, criterion, scope, history, library) for day in (trial.start, trial.until)))
    rivals = (t for t in trials if t != trial and t.criterion == trial.criterion)
    if any(rival.start < trial.until and trial.start < rival.until for rival in rivals):
        return grade(aim, doubt="another attempt overlapped it")
    days = (trial.until - trial.start).days
    swing = usual_swing(aim.before.series, days)
    if swing and aim.before.value is not None and aim.after.value is not None:
        within = f"that is within the usual swing of {show(swing, aim.after.unit)} over {plural(days, 'day')}"
        return grade(aim, doubt=within * (abs(aim.after.value - aim.before.value) <= swing))
    return grade(aim)


def _on(day: date, criterion: Criterion, scope: Scope, history: History, library: Library) -> Result:
    if isinstance(criterion.procedure, Measure):
        result = measure(criterion, replace(scope, today=day), library)
        if result.series:  # dated records tell it again, and count what was logged late
            return result
    entry = history.on(criterion.id, day)
    return entry.result if entry else UNKNOWN


def usual_swing(series: Sequence[Reading], days: int) -> Decimal | None:
    """The median size of the series' moves over so many days. One too short for that gives its day-to-day moves."""
    by_day = {reading.day: reading.value for reading in series}
    later = ((value, by_day.get(day + timedelta(days))) for day, value in by_day.items())
    moves = [abs(then - value) for value, then in later if then is not None]
    if len(moves) < 3:
        moves = [abs(b.value - a.value) for a, b in pairwise(series)]
    return median(moves) if len(moves) >= 3 else None
