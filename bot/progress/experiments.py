"""Experiments are attempts in the world. `try` opens one, and on its date its first and last results grade it."""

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
from bot.core.times import as_difference
from bot.progress.attempts import Attempt, Grade, grade_attempt
from bot.progress.comparison import Comparison
from bot.progress.history import History
from bot.progress.periods import start_of_comparison
from bot.records.library import Library
from bot.verify.measure import measure

UNKNOWN = Result(Reason.NO_EVIDENCE, "")
FEWEST_MOVES = 3


@dataclass(frozen=True)
class Experiment:
    what: str
    criterion: str
    wording: str
    start: date
    until: date
    key: str


def read_experiments(scope: Scope) -> list[Experiment]:
    """Return the experiments that have started. A decision with a missing or malformed field is skipped."""
    experiments = []
    for decision in read_decisions(scope.snapshot, scope.idyll.folder, "try"):
        file_name = decision.path.rpartition("/")[2]
        with suppress(KeyError, ValueError):
            experiment = Experiment(
                what=decision.note,
                criterion=decision.fields["for"],
                wording=decision.fields.get("wording", ""),
                start=decision.day,
                until=date.fromisoformat(decision.fields["until"]),
                key=digest(file_name)[:8],
            )
            experiments.append(experiment)
    return [experiment for experiment in experiments if experiment.start <= scope.today]


def experiment_attempts(
    experiments: Sequence[Experiment], written: Sequence[Attempt], scope: Scope, history: History, library: Library
) -> Iterator[Attempt]:
    """Yield the attempt that opens each experiment and, once its date has come, the graded one if it isn't written."""
    written_keys = {attempt.key for attempt in written}
    for experiment in experiments:
        note = f"Open until {day_name(experiment.until)}."
        opening_key = f"try-{experiment.key}"
        yield Attempt(experiment.start, experiment.what, Grade.UNCLEAR, note, experiment.criterion, opening_key)
        result_key = f"result-{experiment.key}"
        if experiment.until <= scope.today and result_key not in written_keys:
            grade, note = _grade(experiment, experiments, scope, history, library)
            yield Attempt(experiment.until, experiment.what, grade, note, experiment.criterion, result_key)


def _grade(
    experiment: Experiment, experiments: Sequence[Experiment], scope: Scope, history: History, library: Library
) -> tuple[Grade, str]:
    criterion = scope.idyll.get(experiment.criterion)
    if not criterion or experiment.wording not in ("", criterion.fingerprint):
        return Grade.UNCLEAR, "The criterion changed meanwhile."
    before = _result_on(
        start_of_comparison(criterion, experiment.start, experiment.until), criterion, scope, history, library
    )
    after = _result_on(experiment.until, criterion, scope, history, library)
    comparison = Comparison(criterion, before, after)
    if any(_overlap(experiment, other) for other in experiments if other != experiment):
        return grade_attempt(comparison, doubt="another attempt overlapped it")
    days = (experiment.until - experiment.start).days
    return grade_attempt(comparison, doubt=_doubt_from_swing(comparison, days))


def _overlap(first: Experiment, second: Experiment) -> bool:
    return first.criterion == second.criterion and second.start < first.until and first.start < second.until


def _doubt_from_swing(comparison: Comparison, days: int) -> str:
    """Return a doubt if the value moved no more than it usually does, and otherwise nothing."""
    before = comparison.before
    after = comparison.after
    swing = usual_swing(before.series, days)
    if not swing or before.value is None or after.value is None or abs(after.value - before.value) > swing:
        return ""
    amount = show(*as_difference(swing, after.unit, comparison.criterion.target))
    return f"that is within the usual swing of {amount} over {plural(days, 'day')}"


def _result_on(day: date, criterion: Criterion, scope: Scope, history: History, library: Library) -> Result:
    """Return a past day's result. Dated records are measured again, so that what was logged late counts."""
    if isinstance(criterion.procedure, Measure):
        result = measure(criterion, replace(scope, today=day), library)
        if result.series or criterion.procedure.period:
            return result
    if past := history.on(criterion.id, day):
        return past.result
    return UNKNOWN


def usual_swing(series: Sequence[Reading], days: int) -> Decimal | None:
    """Return the median size of the series' moves over so many days, or between readings if it is too short."""
    by_day = {reading.day: reading.value for reading in series}
    period = timedelta(days)
    moves = [abs(by_day[day + period] - value) for day, value in by_day.items() if day + period in by_day]
    if len(moves) < FEWEST_MOVES:
        moves = [abs(later.value - earlier.value) for earlier, later in pairwise(series)]
    if len(moves) < FEWEST_MOVES:
        return None
    return median(moves)
