"""Sets like beside like when a measure starts afresh each week, month or year."""

from datetime import date

from bot.core.idyll import STREAKS, Criterion, Measure
from bot.core.result import Reason, Result
from bot.verify.measure.outlook import ADDITIVE
from bot.verify.measure.windows import period_around


def start_of_comparison(criterion: Criterion, earlier: date, later: date) -> date:
    """Return the day, `earlier` or before it, whose value can be set beside that of `later`.

    A week or a month is compared with an earlier one at the same point. So is a year, once a new one has begun.
    """
    period = _period_of(criterion)
    if not period or (period == "year" and earlier.year == later.year):
        return earlier
    days_in = later.toordinal() - period_around(period, later.toordinal()).first
    around = period_around(period, earlier.toordinal())
    if min(around.first + days_in, around.last) > earlier.toordinal() and around.first > 1:
        around = period_around(period, around.first - 1)
    return date.fromordinal(min(around.first + days_in, around.last))


def is_of_earlier_period(criterion: Criterion, day: date, today: date) -> bool:
    period = _period_of(criterion)
    return bool(period) and day.toordinal() < period_around(period, today.toordinal()).first


def is_still_under_way(criterion: Criterion, result: Result, held_on: date, today: date) -> bool:
    """Return whether a criterion that held fails only because a new period has no records yet, or too few."""
    spec = criterion.procedure
    if not isinstance(spec, Measure):
        return False
    period, tally = _period_and_tally(spec)
    if not period or held_on.toordinal() >= period_around(period, today.toordinal()).first:
        return False
    if result.value is None:
        return result.reason is Reason.NO_EVIDENCE
    if not criterion.target or criterion.target.low is None:
        return False
    can_still_grow = tally in (*ADDITIVE, *STREAKS, "max") or spec.empty_is_zero
    return can_still_grow and result.value <= criterion.target.low


def last_period(spec: Measure, today: date) -> tuple[str, date, date]:
    """Return the name, the first day and the last day of the latest period that is over, for a measure that has one."""
    period, _ = _period_and_tally(spec)
    days = period_around(period, period_around(period, today.toordinal()).first - 1)
    return period, date.fromordinal(days.first), date.fromordinal(days.last)


def _period_and_tally(spec: Measure) -> tuple[str, str]:
    if spec.weekly and spec.statistic == "latest":
        return "week", spec.weekly
    return spec.period, spec.statistic


def _period_of(criterion: Criterion) -> str:
    if isinstance(criterion.procedure, Measure):
        return criterion.procedure.period
    return ""
