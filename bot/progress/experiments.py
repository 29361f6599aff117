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
from bot.progress.attempts import Attempt, Grade, grade_attempt
from bot.progress.comparison import Comparison
from bot.progress.history import History
from bot.records.library import Library
from bot.verify.measure import measure

UNKNOWN = Result(Reason.NO_EVIDENCE, "")


@dataclass(frozen=True)
class Experiment:
    what: str
    criterion: str
    wording: str
    start: date
    until: date
    key: str


def read_experiments(scope: Scope) -> list[Experiment]:
    found = []
    for d in read_decisions(scope.snapshot, scope.idyll.folder, "try"):
        with suppress(KeyError, ValueError):
            until, key = date.fromisoformat(d.fields["until"]), digest(d.path.rpartition("/")[2])[:8]
            found.append(Experiment(d.note, d.fields["for"], d.fields.get("wording", ""), d.day, until, key))
    return [experiment for experiment in found if experiment.start <= scope.today]


def entries(
    experiments: Sequence[Experiment], written: Sequence[Attempt], scope: Scope, history: History, library: Library
) -> Iterator[Attempt]:
    """Each experiment's opening entry and, once its date has come, its result, unless that is written already."""
    known = {attempt.key for attempt in written}
    for experiment in experiments:
        note = f"Open until {day_name(experiment.until)}."
        yield Attempt(
            experiment.start, experiment.what, Grade.UNCLEAR, note, experiment.criterion, f"try-{experiment.key}"
        )
        if experiment.until <= scope.today and f"result-{experiment.key}" not in known:
            outcome, note = _result(experiment, experiments, scope, history, library)
            yield Attempt(
                experiment.until, experiment.what, outcome, note, experiment.criterion, f"result-{experiment.key}"
            )


def _result(
    experiment: Experiment, experiments: Sequence[Experiment], scope: Scope, history: History, library: Library
) -> tuple[Grade, str]:
    criterion = scope.idyll.get(experiment.criterion)
    if not criterion or experiment.wording not in ("", criterion.fingerprint):
        return Grade.UNCLEAR, "The criterion changed meanwhile."
    aim = Comparison(
        criterion, *(_on(day, criterion, scope, history, library) for day in (experiment.start, experiment.until))
    )
    rivals = (t for t in experiments if t != experiment and t.criterion == experiment.criterion)
    if any(rival.start < experiment.until and experiment.start < rival.until for rival in rivals):
        return grade_attempt(aim, doubt="another attempt overlapped it")
    days = (experiment.until - experiment.start).days
    swing = usual_swing(aim.before.series, days)
    if swing and aim.before.value is not None and aim.after.value is not None:
        within = f"that is within the usual swing of {show(swing, aim.after.unit)} over {plural(days, 'day')}"
        return grade_attempt(aim, doubt=within * (abs(aim.after.value - aim.before.value) <= swing))
    return grade_attempt(aim)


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
