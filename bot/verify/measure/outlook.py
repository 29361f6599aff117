"""Follows a measure over time: where it has been, where it is heading, and how long its verdict stands."""

from datetime import date
from decimal import Decimal
from math import ceil

from bot.core.idyll import Measure, Target
from bot.core.result import Pace, Reading
from bot.verify.measure.statistics import ZERO, Days

MIN_PACE_READINGS = 8
MIN_PACE_DAYS = 21
RECENT_DAYS = 28
MAX_HISTORY_DAYS = 366
"""The most days that a history or a pace looks back."""
MAX_FORECAST_DAYS = 3_653
"""A date more than ten years off is no forecast."""
ADDITIVE = ("count", "sum", "days")
"""The statistics that add readings up."""


def history(by_day: Days, spec: Measure, today: int) -> tuple[Reading, ...]:
    """Return the measure as it stood on each day with a reading. A sum starts once its first window is full."""
    start = by_day.span(today, MAX_HISTORY_DAYS).start
    days = [day for day in by_day.days[start:] if day > 0]
    if days and spec.window and spec.statistic in ADDITIVE:
        first_full_day = by_day.days[0] + spec.window - 1
        days = [day for day in days if day >= first_full_day] or days[-1:]
    readings = []
    for day in days:
        value = by_day.value(spec.statistic, day, spec.window)
        if value is not None:
            readings.append(Reading(date.fromordinal(day), value))
    return tuple(readings)


def pace(
    by_day: Days,
    past: tuple[Reading, ...],
    spec: Measure,
    value: Decimal,
    target: Target | None,
    today: int,
    deadline: date | None,
) -> Pace | None:
    """Return the weekly change and the day on which it reaches the target, or None if there is no recent trend.

    `past` is the measure's `history`.
    """
    if spec.statistic in ("rate", "change", "streak"):
        return None
    if not past or today - past[-1].day.toordinal() >= RECENT_DAYS:
        return None
    if spec.statistic == "latest" or (spec.statistic == "mean" and spec.window):
        trend = by_day
    else:
        trend = Days([reading.day.toordinal() for reading in past], [reading.value for reading in past])
    rate = _recent_slope(trend)
    if rate is None:
        return None
    if not target or not approaches(rate, value, target):
        return Pace(rate, None, deadline)
    if is_windowed_tally(spec) and not _gap_shrinks_steadily(by_day, spec, target, today):
        return Pace(rate, None, deadline)
    return Pace(rate, _arrival(target.gap(value), rate, trend.days[-1], today), deadline)


def _arrival(gap: Decimal, weekly_rate: Decimal, newest_day: int, today: int) -> date | None:
    """Return the date on which the gap closes, tomorrow at the soonest, or None if that is too far off."""
    days_needed = ceil(round(gap / abs(weekly_rate) * 7, 6))
    day = max(newest_day + days_needed, today + 1)
    if days_needed > MAX_FORECAST_DAYS or day > date.max.toordinal():
        return None
    return date.fromordinal(day)


def _recent_slope(by_day: Days) -> Decimal | None:
    """Return the slope of the last four weeks. Look further back to get eight days' readings over three weeks."""
    newest_day = by_day.days[-1]
    stop = len(by_day.days)
    start = min(
        by_day.span(newest_day, RECENT_DAYS).start,
        stop - MIN_PACE_READINGS,
        by_day.span(newest_day, MIN_PACE_DAYS - 1).start - 1,
    )
    if start < 0 or newest_day - by_day.days[start] > MAX_HISTORY_DAYS:
        return None
    return by_day.slope(start, stop)


def approaches(rate: Decimal, value: Decimal, target: Target) -> bool:
    """Return whether the value is outside the target and moving towards it."""
    if target.low is not None and value < target.low:
        return rate > 0
    return rate < 0 and target.gap(value) > 0


def is_windowed_tally(spec: Measure) -> bool:
    """Return whether the measure adds up a window, such as runs in a week. Its slope is then mostly chance."""
    return bool(spec.window) and spec.statistic in ADDITIVE


def _gap_shrinks_steadily(by_day: Days, spec: Measure, target: Target, today: int) -> bool:
    """Return whether the gap shrank in two of the last three weeks, and grew in none."""
    values = [by_day.value(spec.statistic, today - days_ago, spec.window) for days_ago in (21, 14, 7, 0)]
    gaps = [target.gap(value or ZERO) for value in values]
    return gaps == sorted(gaps, reverse=True) and len(set(gaps)) >= 3


def stands_until(by_day: Days, spec: Measure, value: Decimal, target: Target, today: int) -> int | None:
    """Return the last day before the verdict changes if nothing more is recorded, or None if it never does."""
    holds_now = target.holds(value)
    last_days = []
    if spec.fresh is not None and by_day.days:
        last_days.append(by_day.days[-1] + spec.fresh)
    if spec.statistic == "streak":
        streak = by_day.streak(today, spec.window)
        if streak and target.holds(ZERO) != holds_now:
            last_days.append(by_day.days[streak[-1]] + 1)
    elif spec.window:
        for index in by_day.span(today, spec.window):
            leaves_window_on = by_day.days[index] + spec.window
            later_value = by_day.value(spec.statistic, leaves_window_on, spec.window)
            if later_value is None and spec.empty_is_zero:
                later_value = ZERO
            if later_value is None or target.holds(later_value) != holds_now:
                last_days.append(leaves_window_on - 1)
                break
    return min(last_days, default=None)
